//! What the header of a Windows DLL or program says.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};

/// Linkers put the PE header within the first few hundred bytes.
const HEADER_BYTES: u64 = 64 << 10;

const PE_HEADER_POINTER: usize = 0x3c;
const IMAGE_FILE_MACHINE_I386: u16 = 0x014c;
const IMAGE_FILE_MACHINE_AMD64: u16 = 0x8664;
const IMAGE_FILE_DLL: u16 = 0x2000;

#[derive(Clone, Copy, Debug, derive_more::Display, PartialEq, Eq)]
#[display("{}", *self as u8)]
pub enum Bits {
    ThirtyTwo = 32,
    SixtyFour = 64,
}

/// A DLL for x86 or x86-64.
pub struct Dll {
    /// Absolute, so that Windows looks nowhere else for it.
    pub path: PathBuf,
    pub bits: Bits,
}

impl Dll {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let bits = read_header(path)
            .and_then(|(bits, is_dll)| is_dll.then_some(bits).context("it is a program, not a DLL"))
            .map_err(|cause| anyhow!("can't test {}: {cause}; give --dll a d3d9.dll for Windows", path.display()))?;
        Ok(Self { path: std::path::absolute(path)?, bits })
    }
}

pub fn program_bits(path: &Path) -> anyhow::Result<Bits> {
    read_header(path)
        .and_then(|(bits, is_dll)| (!is_dll).then_some(bits).context("it is a DLL, not a program"))
        .map_err(|cause| anyhow!("{} is not the probe: {cause}; build it with `cargo xtask probe`", path.display()))
}

/// The file's width, and whether it is a DLL.
fn read_header(path: &Path) -> anyhow::Result<(Bits, bool)> {
    ensure!(path.metadata()?.is_file(), "it is not a file");
    let mut start = Vec::new();
    File::open(path)?.take(HEADER_BYTES).read_to_end(&mut start)?;
    let (machine, flags) = pe_fields(&start).context("it is not a Windows DLL or program")?;
    let bits = match machine {
        IMAGE_FILE_MACHINE_I386 => Bits::ThirtyTwo,
        IMAGE_FILE_MACHINE_AMD64 => Bits::SixtyFour,
        _ => bail!("it is built for machine type {machine:#06x}, and there are probes only for x86 and x86-64"),
    };
    Ok((bits, flags & IMAGE_FILE_DLL != 0))
}

/// `Machine` and `Characteristics` of the COFF header.
fn pe_fields(file: &[u8]) -> Option<(u16, u16)> {
    let pointer = u32::from_le_bytes(*file.get(PE_HEADER_POINTER..)?.first_chunk()?);
    let header: &[u8; 20] = file.get(pointer as usize..)?.strip_prefix(b"PE\0\0")?.first_chunk()?;
    let field = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
    file.starts_with(b"MZ").then(|| (field(0), field(18)))
}
