//! Commands that read and write game records.

use std::path::Path;

use anyhow::{Context, ensure};

use super::{Arguments, Reply, Session};
use crate::gtp::game::ClientGame;
use crate::record::RecordReader;
use crate::store::{is_one_file, write_whole};

pub fn load(session: &mut Session, arguments: Arguments) -> Reply {
    let path = Path::new(&arguments.0[0]);
    let moves = (arguments.0.len() > 1).then(|| arguments.count::<usize>(1)).transpose()?;
    let read = || -> anyhow::Result<_> {
        let mut reader = RecordReader::open(path, None)?;
        if reader.joins_lines() {
            log::warn!("the lines of {} are read as one game", path.display());
        }
        let record = reader.next().context("it holds no game")??;
        // Scripts ask for a move past the end to mean the whole game.
        let game = record.game(moves.map(|moves| moves.min(record.move_nodes().count())))?;
        Ok((ClientGame::loaded(game, record), reader.next().is_some()))
    };
    let (game, has_more) = read().with_context(|| format!("cannot load {}", path.display()))?;
    if has_more {
        log::warn!("{} holds more games than the first, which is loaded", path.display());
    }
    session.file_of_many = has_more.then(|| path.to_owned());
    session.start_game(game)
}

pub fn save(session: &mut Session, arguments: Arguments) -> Reply {
    let path = Path::new(&arguments.0[0]);
    let has_others = session.file_of_many.as_ref().is_some_and(|many| is_one_file(many, path));
    ensure!(!has_others, "{} holds other games too: save to another file", path.display());
    write_whole(path, session.game.record().to_sgf().as_bytes())?;
    Ok(String::new())
}
