//! Reads files within a limit, and writes them so that neither a kill, a full disk nor a slip costs
//! an earlier one.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::{Error, Result};

/// Each file that fogcheck writes shows within this many bytes that it is fogcheck's.
const MARK_REACH: u64 = 8 << 10;
const MAX_FILE_BYTES: u64 = 1 << 30;

/// Creates the output folder and proves that it can be written, so that a run does not find out at its end.
pub fn prepare_output(dir: &Path) -> Result<()> {
    fs::create_dir_all(dir)
        .and_then(|()| tempfile::tempfile_in(dir)?.write_all(b"\n"))
        .map_err(|cause| Error::OutputFolder { path: dir.to_owned(), cause })
}

/// Refuses to replace a file that does not have `mark` near its start, as all those do that the caller writes.
pub fn check_replaceable(path: &Path, mark: &str) -> Result<()> {
    if !holds_data(path) {
        return Ok(());
    }
    let mut start = Vec::new();
    File::open(path).and_then(|file| file.take(MARK_REACH).read_to_end(&mut start)).map_err(Error::reading(path))?;
    if String::from_utf8_lossy(&start).contains(mark) { Ok(()) } else { Err(Error::NotOurs { path: path.to_owned() }) }
}

/// Whether writing to `path` would destroy something. A device, a pipe or an empty file has nothing to lose.
pub(crate) fn holds_data(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
}

/// Replaces the file at `path` with `contents`, wholly or not at all.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    write_together(&[(path.to_owned(), contents)])
}

/// Replaces no file until all of them are safely on the disk.
pub(crate) fn write_together(files: &[(PathBuf, &[u8])]) -> Result<()> {
    let mut staged = Vec::new();
    for (path, contents) in files {
        staged.extend(stage(path, contents).map_err(Error::writing(path))?.map(|file| (path, file)));
    }
    for (path, file) in staged {
        file.commit().map_err(Error::writing(path))?;
    }
    Ok(())
}

/// A finished file that can take the place of `path`. On Linux it has no name until then, so a kill leaves nothing of
/// it. A device or pipe is written at once.
fn stage(path: &Path, contents: &[u8]) -> io::Result<Option<AtomicWriteFile>> {
    let target = match fs::metadata(path) {
        Ok(earlier) if !earlier.is_file() => return fs::write(path, contents).map(|()| None),
        // Resolving links replaces the file that a link names, and leaves the link.
        Ok(_) => fs::canonicalize(path)?,
        Err(_) => path.to_owned(),
    };
    let mut file = AtomicWriteFile::open(target)?;
    file.write_all(contents)?;
    // Some file systems admit to being full only here.
    file.sync_all()?;
    Ok(Some(file))
}

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(Error::reading(path))?;
    let too_large = || Error::Invalid(format!("{} is larger than {} GiB", path.display(), MAX_FILE_BYTES >> 30));
    if file.metadata().is_ok_and(|metadata| metadata.len() > MAX_FILE_BYTES) {
        return Err(too_large());
    }
    // A pipe has no length to go by.
    let mut contents = Vec::new();
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut contents).map_err(Error::reading(path))?;
    if contents.len() as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(contents) }
}
