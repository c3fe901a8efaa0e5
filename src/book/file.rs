//! The book's file (docs/formats.md): a log of its board's size, and then of its entries.

use std::path::Path;

use super::Book;
use super::entry::{Entry, Searched};
use crate::game::{Color, Position, Size};
use crate::store::{ByteReader, FileError, Format, FormatError, Log, read_at_most};

const FORMAT: Format = Format { name: "book", magic: *b"HEIN-BOK", version: 1 };
const MAX_BYTES: usize = 256 << 20;
/// Rates are stored out of this, and one more stands for none.
const RATE_STEPS: u16 = u16::MAX - 1;
const PROOFS: [Option<bool>; 3] = [None, Some(true), Some(false)];
const ILLEGAL: FormatError = FormatError::Damaged("an entry breaks the rules");

/// A book that is open for more entries.
pub(crate) struct BookFile(Log);

impl BookFile {
    /// Opens or starts a book. One for another board is refused.
    pub fn open(path: &Path, size: Size) -> Result<(BookFile, Book), FileError> {
        let mut contents = Contents::default();
        let mut log = Log::open(path, &FORMAT, &mut |record| {
            contents.add(record)?;
            match contents.size.filter(|&own| own != size) {
                Some(own) => Err(FormatError::Mismatch(format!("it is for {own}, not for {size}"))),
                None => Ok(()),
            }
        })?;
        if contents.size.is_none() {
            log.append(&[size.width() as u8, size.height() as u8])?;
        }
        Ok((BookFile(log), Book::new(size, contents.entries)))
    }

    pub fn append(&mut self, entry: &Entry) -> Result<(), FileError> {
        self.0.append(&encode(entry))
    }
}

impl Book {
    pub fn read(path: &Path) -> Result<Book, FileError> {
        let bytes = read_at_most(path, MAX_BYTES as u64 + 1, "read the book")?;
        Book::decode(&bytes).map_err(|cause| cause.in_file("use the book", path))
    }

    pub fn decode(bytes: &[u8]) -> Result<Book, FormatError> {
        FORMAT.open(bytes)?;
        if bytes.len() > MAX_BYTES {
            return Err(FormatError::Mismatch("it is over the limit of 256 MiB".to_owned()));
        }
        let mut contents = Contents::default();
        FORMAT.read_log(bytes, &mut |record| contents.add(record))?;
        Ok(Book::new(contents.size.ok_or(FormatError::CutOff)?, contents.entries))
    }
}

#[derive(Default)]
struct Contents {
    size: Option<Size>,
    entries: Vec<Entry>,
}

impl Contents {
    fn add(&mut self, record: ByteReader) -> Result<(), FormatError> {
        match (self.size, record.0) {
            (Some(size), _) => self.entries.push(decode(size, record)?),
            (None, &[width, height]) => {
                self.size = Some(Size::new(width.into(), height.into()).map_err(|_| ILLEGAL)?);
            }
            (None, _) => return Err(ILLEGAL),
        }
        Ok(())
    }
}

fn encode(entry: &Entry) -> Vec<u8> {
    let position = &entry.position;
    let index = |cell| position.size().index(cell) as u16;
    let proof = |wins| PROOFS.iter().take_while(|&&known| known != wins).count() as u16;
    let steps = |rate: f32| (rate * f32::from(RATE_STEPS)).round() as u16;
    let rate = |rate: Option<f32>| rate.map_or(u16::MAX, steps);
    let halves = |visits: u64| {
        let visits = u32::try_from(visits).unwrap_or(u32::MAX);
        [visits as u16, (visits >> 16) as u16]
    };

    let mut words = vec![position.to_move() as u16];
    for color in Color::BOTH {
        words.push(position.stones(color).count() as u16);
        words.extend(position.stones(color).map(index));
    }
    words.extend(halves(entry.visits));
    words.extend([proof(entry.wins), entry.is_complete.into(), entry.moves.len() as u16]);
    for found in &entry.moves {
        words.extend([index(found.cell), proof(found.wins)]);
        words.extend(halves(found.visits));
        words.extend([rate(found.win_rate), rate(found.prior)]);
    }
    words.into_iter().flat_map(u16::to_le_bytes).collect()
}

fn decode(size: Size, mut reader: ByteReader) -> Result<Entry, FormatError> {
    let reader = &mut reader;
    let word = |reader: &mut ByteReader| reader.number(u16::from_le_bytes).map(usize::from);
    let visits = |reader: &mut ByteReader| reader.number(u32::from_le_bytes).map(u64::from);
    let proof = |reader: &mut ByteReader| PROOFS.get(word(reader)?).copied().ok_or(ILLEGAL);
    let rate = |reader: &mut ByteReader| {
        word(reader).map(|steps| Some(steps as f32 / f32::from(RATE_STEPS)).filter(|&it| it <= 1.0))
    };
    // Each cell is taken on `board`, so that none comes twice.
    let take_cell = |reader: &mut ByteReader, board: &mut Position, color| {
        let cell = Some(word(reader)?).filter(|&index| index < size.area()).ok_or(ILLEGAL)?;
        board.place(color, size.cell(cell)).map(|()| size.cell(cell)).map_err(|_| ILLEGAL)
    };

    let to_move = *Color::BOTH.get(word(reader)?).ok_or(ILLEGAL)?;
    let mut position = Position::new(size);
    for color in Color::BOTH {
        for _ in 0..word(reader)? {
            take_cell(reader, &mut position, color)?;
        }
    }
    position.set_to_move(to_move);
    let (all_visits, wins, is_complete) = (visits(reader)?, proof(reader)?, word(reader)? != 0);
    let (mut listed, mut moves) = (position.clone(), Vec::new());
    for _ in 0..word(reader)? {
        let (cell, wins) = (take_cell(reader, &mut listed, to_move)?, proof(reader)?);
        let (visits, win_rate, prior) = (visits(reader)?, rate(reader)?, rate(reader)?);
        moves.push(Searched { cell, visits, win_rate, prior, wins });
    }
    if moves.is_empty() || position.winner().is_some() {
        return Err(ILLEGAL);
    }
    Ok(Entry { position, visits: all_visits, wins, is_complete, moves }.canonical())
}
