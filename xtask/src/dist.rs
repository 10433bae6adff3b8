//! The release archives. Each unpacks to one folder, from which fogcheck runs with no further building.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::shell::{self, is_installed, root, run, target_dir};
use crate::windows::{Bits, Toolchain};

/// What goes beside the programs.
const DOCUMENTS: [&str; 6] = ["README.md", "CHANGELOG.md", "LICENSE-APACHE", "LICENSE-MIT", "docs", "harness/examples"];

/// Builds fogcheck with these cargo options, and returns the Linux archive and the Windows one.
pub fn build(options: &[&str]) -> Result<[PathBuf; 2]> {
    ensure!(cfg!(target_os = "linux"), "the archives are built on Linux");
    for program in ["tar", "zip"] {
        ensure!(is_installed(program), "{program} is missing: install it (on Debian, the package of that name)");
    }
    let (wide, narrow) = (Toolchain::find(Bits::B64)?, Toolchain::find(Bits::B32)?);
    let probes = [wide.build_probe()?, narrow.build_probe()?];

    run(shell::cargo("build").args(["--release", "--package", "fogcheck"]).args(options))?;
    let linux = gather(&format!("linux-{}", env::consts::ARCH), &target_dir().join("release/fogcheck"), &probes)?;
    let windows = gather("windows-x86_64", &wide.build("fogcheck", options)?, &probes)?;
    Ok([
        pack(&linux, "tar.gz", Command::new("tar").args(["--owner=0", "--group=0", "--numeric-owner", "-czf"]))?,
        pack(&windows, "zip", Command::new("zip").args(["--quiet", "--recurse-paths", "--filesync"]))?,
    ])
}

/// Fills a new folder with what the archive for `system` holds.
fn gather(system: &str, program: &Path, probes: &[PathBuf]) -> Result<PathBuf> {
    let folder = target_dir().join("dist").join(format!("fogcheck-{}-{system}", env!("CARGO_PKG_VERSION")));
    if folder.exists() {
        fs::remove_dir_all(&folder).with_context(|| format!("can't remove {}", folder.display()))?;
    }
    fs::create_dir_all(&folder).with_context(|| format!("can't create {}", folder.display()))?;
    let documents = DOCUMENTS.map(|name| root().join(name));
    run(Command::new("cp").arg("-R").arg(program).args(probes).args(documents).arg(&folder))?;
    Ok(folder)
}

/// Runs `packer` with an archive's name and the folder's, then removes the folder.
fn pack(folder: &Path, extension: &str, packer: &mut Command) -> Result<PathBuf> {
    let archive = folder.with_added_extension(extension);
    run(packer.current_dir(target_dir().join("dist")).arg(&archive).args(folder.file_name()))?;
    fs::remove_dir_all(folder).with_context(|| format!("can't remove {}", folder.display()))?;
    Ok(archive)
}
