//! Reading files, and errors that name them.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// A failed file operation, with the file's name.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {}: {cause}", path.display())]
pub(crate) struct FileError {
    action: &'static str,
    path: PathBuf,
    cause: io::Error,
}

impl FileError {
    /// For `map_err`: `action` completes "cannot ...".
    pub fn on(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> FileError {
        move |cause| FileError { action, path: path.to_owned(), cause }
    }
}

/// The first `limit` bytes of a file. `action` completes "cannot ...".
pub(crate) fn read_at_most(
    path: &Path,
    limit: u64,
    action: &'static str,
) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(FileError::on(action, path))
}
