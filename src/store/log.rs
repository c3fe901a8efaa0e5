//! Files that only grow. Each record is framed by its length and a checksum, so that a kill or a
//! power cut costs at most the records that were being written.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::{ByteReader, FileError, Format, FormatError};

/// Is given each record in turn.
pub(crate) type Take<'a> = dyn FnMut(ByteReader) -> Result<(), FormatError> + 'a;

/// A sound record may end in this many zeros. More are blocks that never reached the disk.
const MOST_ZEROS: usize = 8;

/// A file that is open for more records.
pub(crate) struct Log {
    file: File,
    path: PathBuf,
    length: u64,
}

impl Log {
    /// Opens or starts a file, and drops a torn end. If `take` refuses a record, nothing changes.
    pub fn open(path: &Path, format: &Format, take: &mut Take) -> Result<Log, FileError> {
        let failed = || FileError::on("write", path);
        let mut file =
            File::options().read(true).append(true).create(true).open(path).map_err(failed())?;
        if !file.metadata().map_err(failed())?.is_file() {
            return Err(failed()(io::Error::other("it is not a plain file")));
        }
        // Some network file systems cannot lock, which is no reason to stop.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(failed()(io::Error::other("another process is writing it")));
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(failed())?;
        let whole = format.read_log(&bytes, take).map_err(|cause| cause.in_file("add to", path))?;
        if whole < bytes.len() {
            file.set_len(whole as u64).map_err(failed())?;
        }
        let mut log = Log { file, path: path.to_owned(), length: whole as u64 };
        if whole == 0 {
            log.write(&format.header())?;
        }
        Ok(log)
    }

    pub fn append(&mut self, record: &[u8]) -> Result<(), FileError> {
        self.write(&frame(record))
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        if let Err(cause) = self.file.write_all(bytes) {
            // Readers skip a torn record, so nothing is lost if this fails as well.
            let _ = self.file.set_len(self.length);
            return Err(FileError::on("write", &self.path)(cause));
        }
        self.length += bytes.len() as u64;
        Ok(())
    }
}

impl Format {
    /// Reads a file that is written whole and may be too large to hold: records of up to 1 MiB, and
    /// then an empty one.
    pub fn read_stream(&self, mut source: impl Read, take: &mut Take) -> io::Result<()> {
        let mut next = |count: u32| {
            let mut bytes = Vec::new();
            source.by_ref().take(count.min(1 << 20).into()).read_to_end(&mut bytes).map(|_| bytes)
        };
        self.open(&next(12)?).map_err(io::Error::other)?;
        loop {
            let mut framed = next(12)?;
            framed.extend(next(
                framed.first_chunk().map_or(0, |&length| u32::from_le_bytes(length)),
            )?);
            match next_record(&mut ByteReader(&framed)).map_err(io::Error::other)? {
                ByteReader([]) => return Ok(()),
                record => take(record).map_err(io::Error::other)?,
            }
        }
    }

    /// Returns the length of the whole part: a torn end is left out.
    pub fn read_log(&self, bytes: &[u8], take: &mut Take) -> Result<usize, FormatError> {
        let written = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        if written == 0 {
            return Ok(0);
        }
        let (_, mut reader) = self.open(bytes)?;
        loop {
            let whole = bytes.len() - reader.0.len();
            match next_record(&mut reader) {
                Ok(record) => take(record)?,
                Err(FormatError::CutOff) => return Ok(whole),
                Err(cause) => {
                    let reaches_zeros = bytes.len() - reader.0.len() > written;
                    let is_torn = reaches_zeros && bytes.len() - written > MOST_ZEROS;
                    return if is_torn { Ok(whole) } else { Err(cause) };
                }
            }
        }
    }
}

/// A record's bytes with their length and checksum before them.
pub(crate) fn frame(record: &[u8]) -> Vec<u8> {
    let length = record.len() as u32;
    let frame = [length, !length, crc32fast::hash(record)].map(u32::to_le_bytes);
    [frame.as_flattened(), record].concat()
}

fn next_record<'a>(reader: &mut ByteReader<'a>) -> Result<ByteReader<'a>, FormatError> {
    let frame = reader.numbers(3, u32::from_le_bytes)?;
    // Without this check a damaged length would pass for a torn end, and cost the records after it.
    if frame[0] != !frame[1] {
        return Err(FormatError::Damaged("the length of a record is wrong"));
    }
    let record = reader.bytes(frame[0] as usize)?;
    if crc32fast::hash(record) != frame[2] {
        return Err(FormatError::Damaged("the checksum of a record does not match"));
    }
    Ok(ByteReader(record))
}
