//! Loading the DLL under test, and no other in its place.

use std::ffi::OsString;
use std::fs::OpenOptions;
use std::os::windows::ffi::OsStringExt;
use std::os::windows::fs::OpenOptionsExt;
use std::path::{self, Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs, mem, process, slice};

use anyhow::{Context, Result, anyhow};
use fogcheck_protocol::{TEMP_VARIABLE, sha256};
use windows::Win32::Foundation::{FreeLibrary, HMODULE};
use windows::Win32::Graphics::Direct3D9::{D3D_SDK_VERSION, IDirect3D9, IDirect3D9Ex};
use windows::Win32::System::LibraryLoader::{
    GetModuleFileNameW, GetProcAddress, LOAD_WITH_ALTERED_SEARCH_PATH, LoadLibraryExW, LoadLibraryW, SetDllDirectoryW,
};
use windows::core::{HRESULT, HSTRING, s, w};

/// Wine's own DLLs have this text just after their DOS header.
const BUILTIN_MARK: &[u8] = b"Wine builtin DLL";
const MARK_PLACE: std::ops::Range<usize> = 64..64 + BUILTIN_MARK.len();

const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;

/// A loaded d3d9.dll.
pub struct Library {
    pub direct3d: IDirect3D9,
    /// If the DLL has it.
    pub extended: Option<IDirect3D9Ex>,
    pub path: PathBuf,
    pub sha256: String,
}

/// Loads `dll`, or else the d3d9.dll that any program in this folder would get.
pub fn load(dll: Option<&Path>) -> Result<Library> {
    let name = dll.unwrap_or(Path::new("d3d9.dll")).display();
    let (module, path) = dll.map_or_else(load_default, load_exactly).with_context(|| format!("can't load {name}"))?;
    // SAFETY: this is the documented signature of Direct3DCreate9, and the module is never unloaded.
    let direct3d = unsafe {
        let address = GetProcAddress(module, s!("Direct3DCreate9"))
            .with_context(|| format!("{name} is not a Direct3D 9 DLL: it exports no Direct3DCreate9"))?;
        let create: unsafe extern "system" fn(u32) -> Option<IDirect3D9> = mem::transmute(address);
        create(D3D_SDK_VERSION)
    };
    let direct3d = direct3d.with_context(|| format!("Direct3DCreate9 of {name} failed: it found no usable display"))?;
    let mut extended = None;
    // SAFETY: as above, for Direct3DCreate9Ex.
    unsafe {
        if let Some(address) = GetProcAddress(module, s!("Direct3DCreate9Ex")) {
            let create: unsafe extern "system" fn(u32, &mut Option<IDirect3D9Ex>) -> HRESULT = mem::transmute(address);
            _ = create(D3D_SDK_VERSION, &mut extended);
        }
    }
    Ok(Library { direct3d, extended, sha256: sha256(&fs::read(&path)?), path })
}

fn load_default() -> Result<(HMODULE, PathBuf)> {
    let mut path = vec![0; 1 << 15];
    // SAFETY: running the DLL's code is this program's purpose.
    let module = unsafe { LoadLibraryW(w!("d3d9.dll")) }.map_err(explain)?;
    // SAFETY: the module is loaded.
    let length = unsafe { GetModuleFileNameW(Some(module), &mut path) };
    Ok((module, OsString::from_wide(&path[..length as usize]).into()))
}

/// Wine swaps a DLL for its own of the same name, unless told otherwise, and always if the file is a build of Wine's.
/// A copy with another name and without the mark is never swapped.
fn load_exactly(dll: &Path) -> Result<(HMODULE, PathBuf)> {
    let dll = path::absolute(dll)?;
    let image = fs::read(&dll)?;
    if image.get(MARK_PLACE) != Some(BUILTIN_MARK) {
        let module = load_file(&dll)?;
        if !is_builtin(module) {
            return Ok((module, dll));
        }
        // SAFETY: nothing of the module is in use.
        unsafe { FreeLibrary(module) }?;
    }
    let copy = unmarked_copy(image).context("can't copy it to the temporary folder")?;
    // SAFETY: it only adds the folder in which the DLL's own dependencies lie to the search.
    unsafe { SetDllDirectoryW(&HSTRING::from(dll.parent().unwrap_or(&dll))) }?;
    let module = load_file(&copy)?;
    anyhow::ensure!(!is_builtin(module), "Wine loads its own DLL in its place");
    Ok((module, dll))
}

fn load_file(path: &Path) -> Result<HMODULE> {
    let mut path = path.to_owned();
    if path.extension().is_none() {
        // Without a final dot, Windows would add ".dll".
        path.as_mut_os_string().push(".");
    }
    // SAFETY: running the DLL's code is this program's purpose.
    unsafe { LoadLibraryExW(&HSTRING::from(path.as_path()), None, LOAD_WITH_ALTERED_SEARCH_PATH) }.map_err(explain)
}

fn is_builtin(module: HMODULE) -> bool {
    // SAFETY: a module's handle is the address of its headers, which fill at least a page.
    let headers = unsafe { slice::from_raw_parts(module.0.cast::<u8>(), MARK_PLACE.end) };
    &headers[MARK_PLACE] == BUILTIN_MARK
}

/// The copy goes when the process ends, even by a crash.
fn unmarked_copy(mut image: Vec<u8>) -> Result<PathBuf> {
    let folder = env::var_os(TEMP_VARIABLE).map_or_else(env::temp_dir, PathBuf::from);
    let path = folder.join(format!("fogcheck-{}-{}.dll", process::id(), SystemTime::UNIX_EPOCH.elapsed()?.as_nanos()));
    if let Some(mark) = image.get_mut(MARK_PLACE).filter(|mark| *mark == BUILTIN_MARK) {
        mark.fill(0);
    }
    fs::write(&path, image)?;
    mem::forget(OpenOptions::new().read(true).custom_flags(FILE_FLAG_DELETE_ON_CLOSE).open(&path)?);
    Ok(path)
}

fn explain(error: windows::core::Error) -> anyhow::Error {
    match error.code().0 & 0xffff {
        126 | 127 => anyhow!("a DLL or a function that it needs is missing"),
        193 => anyhow!("it is not a {}-bit Windows DLL", usize::BITS),
        1114 => anyhow!("its DllMain failed"),
        _ => error.into(),
    }
}
