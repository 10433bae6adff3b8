//! Wine prefixes in the user's cache folder.
//!
//! The programs of one prefix share a server and a desktop, so one probe's crash or exit would hit the others. Each probe
//! therefore claims a small prefix of its own, which borrows drive C: from a template that Wine has set up once.

use std::env;
use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::dll::Bits;

const REGISTRY_FILES: [&str; 3] = ["system.reg", "user.reg", "userdef.reg"];

/// A complete prefix for one version of Wine, which no program runs in.
pub struct Template(PathBuf);

impl Template {
    /// Opens the template. If need be, `create` first runs wineboot in a folder, and is given the folder's lock.
    pub fn open(version: &str, bits: Bits, create: impl FnOnce(&Path, &File) -> Result<()>) -> Result<Self> {
        let words: Vec<_> = version.split(|c: char| !c.is_ascii_alphanumeric() && c != '.').collect();
        let template = Self(cache_folder()?.join(words.join("-").trim_end_matches('-')).join("template"));
        template.complete(bits, create).with_context(|| {
            format!("can't set up a Wine prefix in {} (XDG_CACHE_HOME chooses the place)", template.0.display())
        })?;
        ensure!(
            template.runs(bits),
            "{version} can't run 32-bit programs: install its 32-bit part (on Debian, \
             `dpkg --add-architecture i386 && apt update && apt install wine32:i386`)"
        );
        Ok(template)
    }

    fn complete(&self, bits: Bits, create: impl FnOnce(&Path, &File) -> Result<()>) -> Result<()> {
        fs::create_dir_all(&self.0)?;
        let lock = File::create(self.0.with_extension("lock"))?;
        lock.lock()?;
        let mark = self.0.join("complete");
        if !mark.exists() {
            // An interrupted wineboot leaves a prefix that Wine itself takes for a good one.
            fs::remove_dir_all(&self.0)?;
            fs::create_dir(&self.0)?;
        } else if self.runs(bits) {
            return Ok(());
        }
        create(&self.0, &lock)?;
        ensure!(REGISTRY_FILES.iter().all(|name| self.0.join(name).exists()), "wineboot wrote no registry");
        Ok(fs::write(mark, "")?)
    }

    /// Wine's 32-bit part is often installed later, and then the template needs an update.
    fn runs(&self, bits: Bits) -> bool {
        let wow64 = self.0.join("drive_c/windows/syswow64");
        bits == Bits::SixtyFour || !wow64.exists() || wow64.join("kernel32.dll").exists()
    }
}

/// A prefix that one probe alone uses, for as long as `lock` is held.
pub struct Prefix {
    pub folder: PathBuf,
    pub lock: File,
    template: PathBuf,
}

impl Prefix {
    pub fn claim(Template(template): &Template) -> Result<Self> {
        let mut number = 0;
        loop {
            number += 1;
            let folder = template.with_file_name(format!("run-{number}"));
            let failed = || format!("can't use the Wine prefix {}", folder.display());
            let lock = File::create(folder.with_extension("lock")).with_context(failed)?;
            match lock.try_lock() {
                Err(TryLockError::WouldBlock) => continue,
                locked => locked.with_context(failed)?,
            }
            fs::create_dir_all(folder.join("dosdevices")).with_context(failed)?;
            return Ok(Self { folder, lock, template: template.clone() });
        }
    }

    /// The folder for the probe's temporary files. Wine's server is killed with the probe, and can't delete them.
    pub fn temp(&self) -> PathBuf {
        self.folder.join("temp")
    }

    /// Makes the prefix as good as new, so that nothing carries over from an earlier run or a crash.
    pub fn reset(&self) -> io::Result<()> {
        for (target, link) in
            [("../template/drive_c", "drive_c"), ("../drive_c", "dosdevices/c:"), ("/", "dosdevices/z:")]
        {
            if !self.folder.join(link).is_symlink() {
                symlink(target, self.folder.join(link))?;
            }
        }
        _ = fs::remove_dir_all(self.temp());
        fs::create_dir(self.temp())?;
        for name in REGISTRY_FILES {
            fs::copy(self.template.join(name), self.folder.join(name))?;
        }
        // Another build of the same version would otherwise update the shared drive under the other runs.
        fs::write(self.folder.join(".update-timestamp"), "disable\n")
    }
}

impl Drop for Prefix {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(self.temp());
    }
}

fn cache_folder() -> Result<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let cache = chosen.or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(cache.context("there is no home folder for Wine's prefix: set XDG_CACHE_HOME")?.join("fogcheck"))
}
