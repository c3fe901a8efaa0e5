//! Tells the formats apart by content, and yields the games of an input one at a time.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::error::{Cause, Locator};
use super::{Record, RecordError, encoding, link, move_list, sgf};
use crate::game::Size;

const MAX_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy)]
enum Format {
    Sgf,
    Links,
    MoveList,
}

/// The games of an input: SGF in its dialects, HexWorld or trmph links, or a move list, told apart
/// by content. A bad game is an error in its place, and the rest follow. There is always a first
/// item: an input with no game yields an error.
///
/// ```
/// use hein::{Color, RecordReader};
///
/// let sgf = "(;GM[11]SZ[5];B[c3];W[b2]) (;GM[11]SZ[5];B[z9])";
/// let mut records = RecordReader::new(sgf, None);
/// let game = records.next().unwrap()?.whole_game();
/// assert_eq!(game.position().stone("b2".parse()?), Some(Color::White));
/// assert!(records.next().unwrap().is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct RecordReader {
    text: String,
    offset: usize,
    /// `None` once the input is used up.
    format: Option<Format>,
    size: Option<Size>,
    locator: Locator,
}

impl RecordReader {
    /// Reads text that is in memory. `size` serves a move list, which has none of its own.
    pub fn new(bytes: impl Into<Vec<u8>>, size: Option<Size>) -> RecordReader {
        let text = encoding::decode(bytes.into());
        let format = if sgf::is_sgf(&text) {
            Format::Sgf
        } else if text.lines().any(link::has_record) {
            Format::Links
        } else {
            Format::MoveList
        };
        RecordReader { text, offset: 0, format: Some(format), size, locator: Locator::default() }
    }

    /// Reads a file, unless it is over 256 MiB. An error does not name the file.
    pub fn open(path: &Path, size: Option<Size>) -> Result<RecordReader, RecordError> {
        let file = File::open(path).map_err(Cause::Io)?;
        if file.metadata().is_ok_and(|found| found.len() > MAX_BYTES) {
            return Err(Cause::TooLarge.into());
        }
        RecordReader::from_stream(file, size)
    }

    /// Reads a stream to its end, or until it passes 256 MiB.
    pub fn from_stream(stream: impl Read, size: Option<Size>) -> Result<RecordReader, RecordError> {
        let mut bytes = Vec::new();
        if stream.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(Cause::Io)? as u64 > MAX_BYTES
        {
            return Err(Cause::TooLarge.into());
        }
        Ok(RecordReader::new(bytes, size))
    }

    /// Whether the text is, or starts like, a record; if not, it may be meant as a file's name.
    pub(crate) fn looks_like_record(text: &str) -> bool {
        sgf::is_sgf(text)
            || link::has_record(text)
            || link::has_address(text)
            || move_list::looks_like_moves(text)
    }

    fn move_list(&self) -> Result<Record, RecordError> {
        let text = self.text.trim_start();
        if text.is_empty() {
            return Err(Cause::Empty.into());
        }
        if text.bytes().take(1024).any(|byte| byte < b'\t') {
            return Err(
                Cause::Malformed("this is not a text file; if it is packed, unpack it").into()
            );
        }
        if text.starts_with('<') {
            return Err(link::without_moves("a web page", text).into());
        }
        match move_list::read_below_title(&self.text, self.size) {
            Ok(game) => Ok(Record::from_game(&game)),
            Err(_) if link::has_address(text) && !text.lines().any(move_list::looks_like_moves) => {
                Err(link::without_moves("this link", text).into())
            }
            Err(error) => Err(error),
        }
    }
}

impl Iterator for RecordReader {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        let found = match self.format? {
            Format::Sgf => sgf::read_next(&self.text, &mut self.offset)?,
            Format::Links => link::read_next(&self.text, &mut self.offset)?,
            Format::MoveList => {
                self.format = None;
                self.move_list()
            }
        };
        Some(found.map_err(|error| self.locator.locate(&self.text, error)))
    }
}
