//! What the binary formats share: a header with a version, and a reader that cannot overrun.

use std::path::Path;

use super::FileError;

/// Why bytes are not a sound file of their format.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum FormatError {
    #[error("it is not a hein {0} file")]
    Foreign(&'static str),
    #[error("it has format version {found}, and this hein reads up to version {known}")]
    Version { found: u32, known: u32 },
    #[error("it is cut off")]
    CutOff,
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    /// The file is sound, but for another purpose.
    #[error("{0}")]
    Mismatch(String),
}

impl FormatError {
    /// Names the file. `action` completes "cannot ...".
    pub fn in_file(self, action: &'static str, path: &Path) -> FileError {
        FileError::on(action, path)(std::io::Error::other(self))
    }
}

/// A file format that starts with eight bytes of its own and a version.
pub(crate) struct Format {
    pub name: &'static str,
    pub magic: [u8; 8],
    /// The one that is written. Those before it are read too.
    pub version: u32,
}

impl Format {
    pub fn header(&self) -> Vec<u8> {
        [&self.magic[..], &self.version.to_le_bytes()].concat()
    }

    /// Checks the header, and returns the version and a reader of what follows it.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<(u32, ByteReader<'a>), FormatError> {
        let mut reader =
            ByteReader(bytes.strip_prefix(&self.magic).ok_or(FormatError::Foreign(self.name))?);
        match reader.number(u32::from_le_bytes)? {
            found if (1..=self.version).contains(&found) => Ok((found, reader)),
            found => Err(FormatError::Version { found, known: self.version }),
        }
    }
}

/// The bytes that are still to be read.
pub(crate) struct ByteReader<'a>(pub &'a [u8]);

impl<'a> ByteReader<'a> {
    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8], FormatError> {
        self.0.split_off(..count).ok_or(FormatError::CutOff)
    }

    /// Reads one number with a decoder such as `u32::from_le_bytes`.
    pub fn number<T, const WIDTH: usize>(
        &mut self,
        decode: fn([u8; WIDTH]) -> T,
    ) -> Result<T, FormatError> {
        let (bytes, rest) = self.0.split_first_chunk().ok_or(FormatError::CutOff)?;
        self.0 = rest;
        Ok(decode(*bytes))
    }

    pub fn numbers<T, const WIDTH: usize>(
        &mut self,
        count: usize,
        decode: fn([u8; WIDTH]) -> T,
    ) -> Result<Vec<T>, FormatError> {
        Ok(self.bytes(count * WIDTH)?.as_chunks().0.iter().map(|&bytes| decode(bytes)).collect())
    }
}
