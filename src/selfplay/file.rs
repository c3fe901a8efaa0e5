//! The file of training games (docs/formats.md). Games are appended one at a time, each with its
//! length and a checksum, so that a kill costs at most the game that was being written.

use std::collections::HashSet;
use std::fs::{File, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use super::{Ply, TrainingGame};
use crate::game::{Cell, Color, Position, Size};
use crate::store::{ByteReader, FileError, Format, FormatError};

const FORMAT: Format = Format { name: "training games", magic: *b"HEIN-GMS", version: 1 };
const VALUE_STEPS: f32 = i16::MAX as f32;
const PROBABILITY_STEPS: f32 = u16::MAX as f32;

/// A file that is open for more games.
pub(crate) struct GameFile {
    file: File,
    path: PathBuf,
    length: u64,
}

impl GameFile {
    /// Opens or starts a file, and returns it with the numbers of the games that it holds.
    pub fn open(path: &Path) -> Result<(GameFile, HashSet<u64>), FileError> {
        let failed = || FileError::on("write", path);
        let mut file =
            File::options().read(true).append(true).create(true).open(path).map_err(failed())?;
        // Some network file systems cannot lock, which is no reason to stop.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(failed()(std::io::Error::other("another process is writing it")));
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(failed())?;
        let mut numbers = HashSet::new();
        let length = decode(path, &bytes, |game| _ = numbers.insert(game.number))? as u64;
        file.set_len(length).map_err(failed())?;
        let mut opened = GameFile { file, path: path.to_owned(), length };
        if length == 0 {
            opened.write(&FORMAT.header())?;
        }
        Ok((opened, numbers))
    }

    pub fn append(&mut self, game: &TrainingGame) -> Result<(), FileError> {
        self.write(&frame(&encode_game(game)))
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        if let Err(cause) = self.file.write_all(bytes) {
            // Readers skip a torn game, so nothing is lost if this fails as well.
            let _ = self.file.set_len(self.length);
            return Err(FileError::on("write", &self.path)(cause));
        }
        self.length += bytes.len() as u64;
        Ok(())
    }
}

/// Hands each whole game of a file to `take`.
pub(crate) fn read_games(path: &Path, take: impl FnMut(TrainingGame)) -> Result<(), FileError> {
    let bytes = std::fs::read(path).map_err(FileError::on("read", path))?;
    decode(path, &bytes, take).map(drop)
}

/// Returns the length of the whole part: a torn last game is left out.
fn decode(
    path: &Path,
    bytes: &[u8],
    mut take: impl FnMut(TrainingGame),
) -> Result<usize, FileError> {
    let refuse = |cause: FormatError| cause.in_file("use the games in", path);
    if bytes.is_empty() {
        return Ok(0);
    }
    let (_, mut reader) = FORMAT.open(bytes).map_err(refuse)?;
    loop {
        let whole = bytes.len() - reader.0.len();
        match next_body(&mut reader) {
            Ok(body) => take(decode_game(body).map_err(refuse)?),
            Err(FormatError::CutOff) => return Ok(whole),
            Err(cause) => return Err(refuse(cause)),
        }
    }
}

/// A game's bytes with their length and checksum before them.
pub(crate) fn frame(body: &[u8]) -> Vec<u8> {
    let length = body.len() as u32;
    [[length, !length, crc32fast::hash(body)].map(u32::to_le_bytes).as_flattened(), body].concat()
}

fn next_body<'a>(reader: &mut ByteReader<'a>) -> Result<ByteReader<'a>, FormatError> {
    let frame = reader.numbers(3, u32::from_le_bytes)?;
    // Without this check a damaged length would pass for a torn end, and cost the games after it.
    if frame[0] != !frame[1] {
        return Err(FormatError::Damaged("the length of a game is wrong"));
    }
    let body = reader.bytes(frame[0] as usize)?;
    if crc32fast::hash(body) != frame[2] {
        return Err(FormatError::Damaged("the checksum of a game does not match"));
    }
    Ok(ByteReader(body))
}

fn encode_game(game: &TrainingGame) -> Vec<u8> {
    let index = |cell| game.size.index(cell) as u16;
    let mut words = vec![
        game.size.width() as u16,
        game.size.height() as u16,
        game.winner as u16,
        game.plies.len() as u16,
    ];
    for ply in &game.plies {
        let value = (ply.value * VALUE_STEPS).round() as i16;
        words.extend([
            index(ply.cell),
            value as u16,
            ply.is_sample.into(),
            ply.policy.len() as u16,
        ]);
        words.extend(ply.policy.iter().flat_map(|&(cell, probability)| {
            [index(cell), (probability * PROBABILITY_STEPS).round() as u16]
        }));
    }
    game.number
        .to_le_bytes()
        .into_iter()
        .chain(words.into_iter().flat_map(u16::to_le_bytes))
        .collect()
}

fn decode_game(mut reader: ByteReader) -> Result<TrainingGame, FormatError> {
    const ILLEGAL: FormatError = FormatError::Damaged("a game breaks the rules");
    let number = reader.number(u64::from_le_bytes)?;
    let mut word = || reader.number(u16::from_le_bytes);
    let size = Size::new(word()?.into(), word()?.into()).map_err(|_| ILLEGAL)?;
    let winner = *Color::BOTH.get(usize::from(word()?)).ok_or(ILLEGAL)?;

    let mut position = Position::new(size);
    let mut plies = Vec::new();
    for _ in 0..word()? {
        let empty_cell = |index: u16| -> Result<Cell, FormatError> {
            let cell = (usize::from(index) < size.area()).then(|| size.cell(index.into()));
            cell.filter(|&cell| position.stone(cell).is_none()).ok_or(ILLEGAL)
        };
        let (cell, value, is_sample) =
            (empty_cell(word()?)?, f32::from(word()? as i16) / VALUE_STEPS, word()? != 0);
        let entries = 0..word()?;
        let policy = entries
            .map(|_| Ok((empty_cell(word()?)?, f32::from(word()?) / PROBABILITY_STEPS)))
            .collect::<Result<_, _>>()?;
        plies.push(Ply { cell, value, is_sample, policy });
        position = position.after(cell);
    }
    Ok(TrainingGame { number, size, winner, plies })
}
