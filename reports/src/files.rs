//! Writes files so that a kill or a full disk never leaves half of one in place of an earlier one.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// Creates the output folder and proves that it can be written, so that a run does not find out at its end.
pub fn prepare_output(dir: &Path) -> Result<()> {
    fs::create_dir_all(dir)
        .and_then(|()| temporary_in(dir)?.as_file().write_all(b"\n"))
        .map_err(|cause| Error::OutputFolder { path: dir.to_owned(), cause })
}

/// Replaces the file at `path` with `contents`, wholly or not at all.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    write_together(&[(path.to_owned(), contents)])
}

/// Replaces no file until all of them are safely on the disk.
pub(crate) fn write_together(files: &[(PathBuf, &[u8])]) -> Result<()> {
    let mut staged = Vec::new();
    for (path, contents) in files {
        staged.extend(stage(path, contents).map_err(Error::writing(path))?);
    }
    for (temporary, target) in staged {
        temporary.persist(&target).map_err(|failure| Error::writing(&target)(failure.error))?;
    }
    Ok(())
}

/// A finished copy beside the file that it will replace, and that file's path. A device or pipe is written at once.
fn stage(path: &Path, contents: &[u8]) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    let earlier = fs::metadata(path).ok();
    if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
        return fs::write(path, contents).map(|()| None);
    }
    // Resolving links replaces the file that a link names, and leaves the link.
    let target = if earlier.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let temporary = temporary_in(target.parent().unwrap_or(&target))?;
    let mut file = temporary.as_file();
    file.write_all(contents)?;
    if let Some(earlier) = earlier {
        file.set_permissions(earlier.permissions())?;
    }
    // Some file systems admit to being full only here.
    file.sync_all()?;
    Ok(Some((temporary, target)))
}

/// Made like any other new file: `tempfile`'s own would be readable by its owner alone.
fn temporary_in(dir: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(".fogcheck-").make_in(dir, |path| fs::File::create_new(path))
}
