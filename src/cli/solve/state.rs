//! The folder in which a solve keeps its work: a file for the whole solve, and one for each shard.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use crate::engine::Engine;
use crate::game::{Color, Position, Size};
use crate::solver::{self, Lesson};
use crate::store::{
    ByteReader, FileError, Format, FormatError, Shard, check_writable, frame, write_whole_with,
};

const FORMAT: Format = Format { name: "solver state", magic: *b"HEIN-SLV", version: 1 };
pub const EXTENSION: &str = "state";

/// How a solve was split: its shards, and whether it was for every move.
pub type Splitting = (u64, bool);

pub struct StateFolder<'a> {
    position: &'a Position,
    file: PathBuf,
    splitting: Splitting,
    /// Those of the shards that were read.
    pub splittings: BTreeSet<Splitting>,
}

impl<'a> StateFolder<'a> {
    /// Reads every state in `folder` and in `others` into the engine's table.
    pub fn open(
        engine: &mut Engine,
        position: &'a Position,
        (folder, others): (&Path, &[PathBuf]),
        shard: Option<Shard>,
        all: bool,
    ) -> anyhow::Result<Self> {
        let mut splittings = BTreeSet::new();
        let own = folder.exists().then_some(folder);
        for folder in others.iter().map(PathBuf::as_path).chain(own) {
            let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
            let entries = entries.map_err(FileError::on("read the folder", folder))?;
            let is_state = |path: &PathBuf| path.extension().is_some_and(|it| it == EXTENSION);
            let paths: BTreeSet<_> =
                entries.iter().map(fs::DirEntry::path).filter(is_state).collect();
            anyhow::ensure!(
                !paths.is_empty() || own == Some(folder),
                "{} holds no solver state",
                folder.display()
            );
            for path in paths {
                let read =
                    File::open(&path).and_then(|file| read(engine, position, BufReader::new(file)));
                splittings.insert(read.map_err(FileError::on("go on from", &path))?);
            }
        }
        splittings.retain(|&(shards, _)| shards > 0);
        fs::create_dir_all(folder).map_err(FileError::on("make the folder", folder))?;
        let name =
            shard.map_or("whole".into(), |it| format!("shard-{}-of-{}", it.number(), it.count()));
        let file = folder.join(name).with_extension(EXTENSION);
        check_writable(&file)?;
        Ok(StateFolder {
            position,
            file,
            splitting: (shard.map_or(0, Shard::count), all),
            splittings,
        })
    }

    pub fn save(&self, engine: &Engine) -> Result<(), FileError> {
        write_whole_with(&self.file, |file| {
            let (mut file, (shards, all)) = (BufWriter::new(file), self.splitting);
            let head =
                [&shards.to_le_bytes()[..], &[all.into()], &describe(self.position)].concat();
            file.write_all(&[FORMAT.header(), frame(&head)].concat())?;
            engine.save_proofs(self.position.size(), &mut |batch| file.write_all(&frame(batch)))?;
            file.write_all(&frame(&[]))?;
            file.flush()
        })
    }
}

fn describe(position: &Position) -> Vec<u8> {
    let (size, number) = (position.size(), |color: Color| color as u8);
    let head = [size.width() as u8, size.height() as u8, number(position.to_move())];
    head.into_iter()
        .chain(size.cells().map(|cell| position.stone(cell).map_or(2, number)))
        .collect()
}

fn read_splitting(head: &mut ByteReader) -> Result<Splitting, FormatError> {
    Ok((head.number(u64::from_le_bytes)?, head.number(u8::from_le_bytes)? == 1))
}

pub fn read(engine: &mut Engine, position: &Position, source: impl Read) -> io::Result<Splitting> {
    let mut splitting = None;
    FORMAT.read_stream(source, &mut |mut record| {
        if splitting.is_some() {
            return engine.load_proofs(position, record);
        }
        splitting = Some(read_splitting(&mut record)?);
        let is_own = record.0 == describe(position);
        is_own
            .then_some(())
            .ok_or_else(|| FormatError::Mismatch("it was made for another position".into()))
    })?;
    splitting.ok_or_else(|| io::Error::other(FormatError::CutOff))
}

/// What the solver's network can learn from a state, whichever position it is for.
pub fn read_lessons(source: impl Read, mut take: impl FnMut(Lesson)) -> io::Result<()> {
    let mut board = None;
    FORMAT.read_stream(source, &mut |mut record| {
        if let Some(size) = board {
            return solver::read_lessons(size, record, &mut take);
        }
        read_splitting(&mut record)?;
        let [width, height] = record.number(|sides: [u8; 2]| sides)?;
        let size = Size::new(width.into(), height.into());
        board = Some(size.map_err(|_| FormatError::Damaged("its board is out of range"))?);
        Ok(())
    })
}
