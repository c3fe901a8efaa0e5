//! Tells the formats apart by content, and yields the games of an input one at a time.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::error::{Cause, Locator};
use super::prose::Kind;
use super::{Record, RecordError, encoding, foreign, list_file, move_list, prose, sgf};
use crate::game::Size;

const MAX_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy)]
enum Format {
    /// SGF, links and diagrams, in any mixture.
    Records {
        has_sgf: bool,
        next_sgf: usize,
    },
    MoveList,
    MoveLists,
}

/// The games of an input: SGF in its dialects, links, diagrams, or a move list, told apart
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
    has_begun: bool,
    size: Option<Size>,
    locator: Locator,
}

impl RecordReader {
    /// Reads text that is in memory. `size` serves a move list, which has none of its own.
    pub fn new(bytes: impl Into<Vec<u8>>, size: Option<Size>) -> RecordReader {
        let text = encoding::decode(bytes.into());
        let next_sgf = sgf::next_start(&text, 0);
        let format = if next_sgf < text.len() || has_records(&text) {
            Format::Records { has_sgf: next_sgf < text.len(), next_sgf }
        } else {
            Format::MoveList
        };
        let (format, locator) = (Some(format), Locator::default());
        RecordReader { text, offset: 0, format, has_begun: false, size, locator }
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

    /// Makes each line of a move list a game.
    pub(crate) fn with_game_per_line(mut self) -> RecordReader {
        if let Some(Format::MoveList) = self.format {
            self.format = Some(Format::MoveLists);
        }
        self
    }

    /// Whether lines that could each be a game will be read as one.
    pub(crate) fn joins_lines(&self) -> bool {
        matches!(self.format, Some(Format::MoveList)) && list_file::may_be_several(&self.text)
    }

    /// Whether the text is, or starts like, a record; if not, it may be meant as a file's name.
    pub(crate) fn looks_like_record(text: &str) -> bool {
        sgf::next_start(text, 0) < text.len()
            || has_records(text)
            || foreign::has_address(text)
            || foreign::is_json(text)
            || text.trim_start().starts_with('<')
            || move_list::looks_like_moves(text)
    }

    /// Refuses a whole input, or else moves past the title of a move list.
    fn begin(&mut self, format: Format) -> Result<(), RecordError> {
        // A site's JSON may hold links in its chat, which are not its game.
        foreign::site_json(&self.text).map_or(Ok(()), Err)?;
        if let Format::MoveList | Format::MoveLists = format {
            self.offset = list_file::title_length(&self.text);
            self.size = self.size.or(list_file::size_in(&self.text[..self.offset]));
            list_file::check_start(&self.text, self.size)?;
        }
        Ok(())
    }

    fn read(&mut self, format: Format) -> Option<Result<Record, RecordError>> {
        let RecordReader { text, offset, size, .. } = self;
        match format {
            Format::Records { has_sgf, next_sgf } => {
                prose::read_next(&text[..next_sgf], offset, !has_sgf).or_else(|| {
                    let record = sgf::read_next(text, offset);
                    let next_sgf = sgf::next_start(text, *offset);
                    self.format = Some(Format::Records { has_sgf, next_sgf });
                    record
                })
            }
            Format::MoveList => {
                self.format = None;
                let record = list_file::read_whole(&text[*offset..], *size);
                Some(record.map_err(|error| error.shifted(*offset)))
            }
            Format::MoveLists => list_file::read_line(text, offset, *size),
        }
    }
}

/// Whether a text has a link or a diagram, or starts its moves as Hexata does. A list whose rows
/// are `1,a2` and so on is not Hexata's.
fn has_records(text: &str) -> bool {
    let mut is_list = false;
    text.lines().any(|line| {
        let (start, kind) = prose::find_in_line(line);
        let is_first_row = ["0,", "1,"].iter().any(|number| line[start..].starts_with(number));
        let is_found = kind.is_some_and(|kind| kind != Kind::Hexata || !is_list && !is_first_row);
        is_list = is_list || kind.is_some() || move_list::looks_like_moves(line);
        is_found
    })
}

impl Iterator for RecordReader {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        let (format, is_first) = (self.format?, !std::mem::replace(&mut self.has_begun, true));
        let found = match is_first.then(|| self.begin(format)) {
            Some(Err(refusal)) => {
                self.format = None;
                Err(refusal)
            }
            _ => self.read(format).or_else(|| is_first.then(|| Err(Cause::NoGame.into())))?,
        };
        Some(found.map_err(|error| self.locator.locate(&self.text, error)))
    }
}
