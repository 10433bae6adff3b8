//! Compiling for Windows.
//!
//! Rust's ready-made Windows targets need Windows 10, or a Wine newer than 8.0. The Windows 7 targets have no
//! ready-made standard library, so it is built from source where the source can be had.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::shell::{self, ask_rustc, is_installed, run, target_dir};

/// Where a sysroot keeps the standard library's source.
const LIBRARY: &str = "lib/rustlib/src/rust/library";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Bits {
    #[value(name = "64")]
    B64 = 64,
    #[value(name = "32")]
    B32 = 32,
}

impl Bits {
    pub const BOTH: [Self; 2] = [Self::B64, Self::B32];

    fn arch(self) -> &'static str {
        match self {
            Self::B64 => "x86_64",
            Self::B32 => "i686",
        }
    }

    fn linker(self) -> String {
        format!("{}-w64-mingw32-gcc", self.arch())
    }
}

/// The folder in which fogcheck looks for the probes.
fn probe_dir() -> PathBuf {
    target_dir().join("probe")
}

/// A way to compile for Windows.
pub struct Toolchain {
    bits: Bits,
    target: String,
    /// The standard library's source, unless the target is ready-made.
    library: Option<PathBuf>,
}

impl Toolchain {
    pub fn find(bits: Bits) -> Result<Self> {
        let sysroot = PathBuf::from(ask_rustc(&["--print", "sysroot"])?);
        let arch = bits.arch();
        let has_mingw = is_installed(&bits.linker());
        if !has_mingw && !cfg!(windows) {
            let package = format!("gcc-mingw-w64-{}", arch.replace('_', "-"));
            bail!(
                "{} is missing: install mingw-w64 (on Debian, {package}), or build one probe only with --bits",
                bits.linker()
            );
        }
        if has_mingw && let Some(library) = library_source(&sysroot)? {
            return Ok(Self { bits, target: format!("{arch}-win7-windows-gnu"), library: Some(library) });
        }
        let target = format!("{arch}-pc-windows-{}", if cfg!(target_env = "msvc") { "msvc" } else { "gnu" });
        if !sysroot.join("lib/rustlib").join(&target).is_dir() {
            let advice = if has_mingw { "component add rust-src".into() } else { format!("target add {target}") };
            bail!("Rust's standard library for Windows is missing: run `rustup {advice}`");
        }
        eprintln!("Building for {target}. For Windows 7, install mingw-w64 and run `rustup component add rust-src`.");
        Ok(Self { bits, target, library: None })
    }

    /// Builds the probe, and returns its place in [`probe_dir`].
    pub fn build_probe(&self) -> Result<PathBuf> {
        let name = format!("fogcheck-probe{}.exe", self.bits as u32);
        shell::copy(&self.build("fogcheck-probe", &[])?, &probe_dir().join(name))
    }

    /// Builds a package's program, and returns its path.
    pub fn build(&self, package: &str, options: &[&str]) -> Result<PathBuf> {
        run(self.cargo("build")?.args(["--package", package]).args(options))?;
        Ok(target_dir().join(&self.target).join("windows").join(package).with_extension("exe"))
    }

    pub fn clippy(&self) -> Result<()> {
        let packages =
            ["fogcheck", "fogcheck-backends", "fogcheck-exec", "fogcheck-probe"].map(|it| format!("--package={it}"));
        run(self.cargo("clippy")?.args(packages).args(["--no-default-features", "--no-deps", "--", "-D", "warnings"]))
    }

    fn cargo(&self, subcommand: &str) -> Result<Command> {
        let mut cargo = shell::cargo(subcommand);
        cargo.args(["--profile", "windows", "--target", &self.target]);
        // The `windows` crate's full errors import WinRT functions, which Windows 7 lacks.
        let mut flags = vec!["--cfg=windows_slim_errors".to_owned()];
        if let Some(library) = &self.library {
            // Cargo has no other way to take the source from outside the sysroot.
            cargo.env("__CARGO_TESTS_ONLY_SRC_ROOT", library);
            cargo.env("RUSTC_BOOTSTRAP", "1").arg("-Zbuild-std=std,panic_abort");
            flags.push(format!("-Clinker={}", self.bits.linker()));
            if self.bits == Bits::B32 {
                flags.push(format!("-L{}", self.startup_objects(library)?.display()));
            }
        }
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
        Ok(cargo)
    }

    /// Compiles the two objects that every 32-bit program links and cargo doesn't build. Returns their folder.
    fn startup_objects(&self, library: &Path) -> Result<PathBuf> {
        let folder = target_dir().join(&self.target).join("startup");
        fs::create_dir_all(&folder).with_context(|| format!("can't create {}", folder.display()))?;
        for name in ["rsbegin", "rsend"] {
            run(Command::new("rustc")
                .env("RUSTC_BOOTSTRAP", "1")
                .args(["--emit=obj", "--cap-lints=allow", "--target", &self.target, "-o"])
                .arg(folder.join(name).with_extension("o"))
                .arg(library.join("rtstartup").join(name).with_extension("rs")))?;
        }
        Ok(folder)
    }
}

/// The standard library's source: the toolchain's own, or else conda-forge's, fetched into the target folder.
fn library_source(sysroot: &Path) -> Result<Option<PathBuf>> {
    let banner = ask_rustc(&["--version"])?;
    let version = banner.split(' ').nth(1).context("rustc printed no version")?;
    let fetched = target_dir().join(format!("rust-src-{version}"));
    let find = || [sysroot, &fetched].map(|root| root.join(LIBRARY)).into_iter().find(|library| library.is_dir());
    if find().is_none() && is_installed("micromamba") {
        eprintln!("Fetching rust-src {version} from conda-forge into {}", fetched.display());
        let mut fetch = Command::new("micromamba");
        fetch.args(["create", "--yes", "--quiet", "--no-deps", "--override-channels", "--channel", "conda-forge"]);
        if let Err(error) = run(fetch.arg("--prefix").arg(&fetched).arg(format!("rust-src={version}"))) {
            eprintln!("{error:#}");
        }
    }
    Ok(find())
}
