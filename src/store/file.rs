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

/// A file of lines that a person has typed, with every line end as a line feed.
#[cfg(feature = "cli")]
pub(crate) fn read_typed(path: &Path) -> Result<String, FileError> {
    const MOST_MIB: u64 = 16;
    let bytes = read_at_most(path, (MOST_MIB << 20) + 1, "read")?;
    if bytes.len() as u64 > MOST_MIB << 20 {
        let cause = io::Error::other(format!("it is over the limit of {MOST_MIB} MiB"));
        return Err(FileError::on("read", path)(cause));
    }
    // A byte-order mark makes this read UTF-16 too.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
