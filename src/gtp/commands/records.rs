//! Commands that read and write game records.

use std::path::Path;

use anyhow::Context;

use super::{Arguments, Reply, Session};
use crate::record::{Record, RecordReader};
use crate::store::write_whole;

pub fn load(session: &mut Session, arguments: Arguments) -> Reply {
    let path = Path::new(&arguments.0[0]);
    let moves = (arguments.0.len() > 1).then(|| arguments.count::<usize>(1)).transpose()?;
    let read = || -> anyhow::Result<_> {
        let record = RecordReader::open(path, None)?.next().context("it holds no game")??;
        // Scripts ask for a move past the end to mean the whole game.
        Ok(record.game(moves.map(|moves| moves.min(record.move_nodes().count())))?)
    };
    session.start_game(read().with_context(|| format!("cannot load {}", path.display()))?)
}

pub fn save(session: &mut Session, arguments: Arguments) -> Reply {
    write_whole(
        Path::new(&arguments.0[0]),
        Record::from_game(session.engine.game()).to_sgf().as_bytes(),
    )?;
    Ok(String::new())
}
