//! The file of training games (docs/formats.md): a log with a record for each game.

use std::collections::HashSet;
use std::path::Path;

use super::{Ply, Settings, TrainingGame};
use crate::game::{Cell, Color, Position, Size};
use crate::store::{ByteReader, FileError, Format, FormatError, Log};

const FORMAT: Format = Format { name: "training games", magic: *b"HEIN-GMS", version: 1 };
const VALUE_STEPS: f32 = i16::MAX as f32;
const PROBABILITY_STEPS: f32 = u16::MAX as f32;

/// A file that is open for more games.
pub(crate) struct GameFile {
    log: Log,
    /// The settings, until a game in the file carries them.
    unwritten: Option<Settings>,
}

impl GameFile {
    /// Opens or starts a file, and returns it with the numbers of the games that it holds. One
    /// whose games had other settings is refused.
    pub fn open(path: &Path, settings: &Settings) -> Result<(GameFile, HashSet<u64>), FileError> {
        let (mut numbers, mut unwritten) = (HashSet::new(), Some(settings.clone()));
        let log = Log::open(path, &FORMAT, &mut |mut record| {
            numbers.insert(decode_game(&mut record)?.number);
            unwritten.take_if(|_| !record.0.is_empty());
            settings.check(record.0)
        })?;
        Ok((GameFile { log, unwritten }, numbers))
    }

    pub fn append(&mut self, game: &TrainingGame) -> Result<(), FileError> {
        let settings = self.unwritten.as_ref().map_or(&[][..], Settings::bytes);
        self.log.append(&[&encode_game(game), settings].concat())?;
        self.unwritten = None;
        Ok(())
    }
}

/// Refuses a file whose games had other settings.
pub(crate) fn check_settings(path: &Path, settings: &Settings) -> Result<(), FileError> {
    read(path, "add to the games beside", |_, stored| settings.check(stored))
}

/// Hands each whole game of a file to `take`.
pub(crate) fn read_games(path: &Path, mut take: impl FnMut(TrainingGame)) -> Result<(), FileError> {
    read(path, "use the games in", |game, _| {
        take(game);
        Ok(())
    })
}

fn read(
    path: &Path,
    action: &'static str,
    mut take: impl FnMut(TrainingGame, &[u8]) -> Result<(), FormatError>,
) -> Result<(), FileError> {
    let bytes = std::fs::read(path).map_err(FileError::on("read", path))?;
    let read = FORMAT.read_log(&bytes, &mut |mut record| take(decode_game(&mut record)?, record.0));
    read.map(drop).map_err(|cause| cause.in_file(action, path))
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

fn decode_game(reader: &mut ByteReader) -> Result<TrainingGame, FormatError> {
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
