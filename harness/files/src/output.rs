//! A file that the user names for a command to write, and that must not cost them another.

use std::path::{Path, PathBuf};

use anyhow::ensure;

/// Refuses an `output` that is one of `others`, whether or not it exists yet. `flag` is the option that named it.
pub fn check_apart<'a>(flag: &str, output: &Path, others: impl IntoIterator<Item = &'a Path>) -> anyhow::Result<()> {
    let Some(place) = resolved(output) else { return Ok(()) };
    for other in others {
        ensure!(
            resolved(other).as_ref() != Some(&place),
            "{flag} {} would share its file with {}, and one would replace the other: choose another name",
            output.display(),
            other.display()
        );
    }
    Ok(())
}

/// The path without links, if it or its folder exists.
fn resolved(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.canonicalize().ok().or_else(|| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
}
