//! Why a file could not be read or written.

use std::io;
use std::path::{Path, PathBuf};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Each message is complete in itself: it names the file, the cause and, where there is one, the remedy.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("can't read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("can't write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("can't write to the output folder {}: {cause}. Choose another with --out DIR", path.display())]
    OutputFolder { path: PathBuf, cause: io::Error },
    #[error(
        "{} is not as this command wrote it, and would be replaced: move it away, or choose another place",
        path.display()
    )]
    NotOurs { path: PathBuf },
    #[error(
        "the last run into {} did not finish, so the results there are an earlier run's. Run again, or delete {} to \
         read those",
        marker.with_file_name("").display(),
        marker.display()
    )]
    Unfinished { marker: PathBuf },
    #[error("{}", crate::plain(.0))]
    Invalid(String),
}

impl Error {
    pub(crate) fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Read { path: path.to_owned(), cause }
    }

    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Write { path: path.to_owned(), cause }
    }
}
