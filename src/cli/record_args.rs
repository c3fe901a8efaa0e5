//! The RECORD argument and its flags, for every command that takes a game.

use std::ffi::OsString;
use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};

use super::output::{print_error, usage_error};
use crate::api::{Chosen, Place, only_game};
use crate::game::{Color, Size};
use crate::record::{Record, RecordReader};
use crate::store::{FileError, check_writable, is_one_file};

#[derive(clap::Args)]
pub struct RecordArgs {
    /// An SGF file or a folder of them, - for stdin, a link, a HexWiki diagram, or a move list such as "a2 swap c3"
    #[arg(value_name = "RECORD")]
    record: Option<OsString>,

    /// The board of a move list, as N or COLUMNSxROWS; with no RECORD, the empty board
    #[arg(long, value_name = "N")]
    pub size: Option<Size>,

    /// Take the position after N moves
    #[arg(long = "move", value_name = "N")]
    pub moves: Option<usize>,

    /// Whose turn it is in that position
    #[arg(long, value_name = "COLOR")]
    to_move: Option<Color>,

    /// Play these moves on from that position
    #[arg(long, value_name = "MOVES")]
    then: Option<String>,

    /// Take only game N of a file of many, counted from 1
    #[arg(long, value_name = "N")]
    game: Option<NonZeroUsize>,

    /// Read each line of a move list as a game
    #[arg(long)]
    game_per_line: bool,
}

type Games = Box<dyn Iterator<Item = anyhow::Result<Record>>>;

impl RecordArgs {
    /// Runs `action` on each chosen game. A game that is bad, or that `action` fails on, is
    /// reported and the rest go on; the result is then an error. A failure to print ends the run.
    pub fn for_each(
        &self,
        mut action: impl FnMut(Chosen) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        if self.game.is_some() {
            return action(self.one()?);
        }
        let mut games = self.games()?.peekable();
        let (mut count, mut bad) = (0, 0);
        while let Some(record) = games.next() {
            count += 1;
            let one_of_many = count > 1 || games.peek().is_some();
            let done = self.choose(record, count, one_of_many).and_then(|chosen| {
                let done = action(chosen);
                if one_of_many { done.with_context(|| self.name(Some(count))) } else { done }
            });
            match done {
                Ok(()) => {}
                Err(error)
                    if !one_of_many || error.is::<io::Error>() || error.is::<clap::Error>() =>
                {
                    return Err(error);
                }
                Err(error) => {
                    print_error(error);
                    bad += 1;
                }
            }
        }
        if bad > 0 {
            bail!("{bad} of {count} games failed");
        }
        Ok(())
    }

    /// Like [`RecordArgs::for_each`], unless there are files to write: those hold one game, and are
    /// checked before the work is done.
    pub fn for_each_or_one(
        &self,
        outputs: &[PathBuf],
        mut action: impl FnMut(Chosen) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        self.check_outputs(outputs)?;
        if outputs.is_empty() { self.for_each(action) } else { action(self.one()?) }
    }

    /// Refuses, before the work is done, outputs that could not or must not be written.
    pub fn check_outputs(&self, outputs: &[PathBuf]) -> anyhow::Result<()> {
        for output in outputs {
            self.check_output(output)?;
            check_writable(output)?;
        }
        Ok(())
    }

    /// The game for a command that takes just one: the only one, or the one that `--game` names.
    pub fn one(&self) -> anyhow::Result<Chosen> {
        let (record, number) = only_game(self.games()?, self.game, "--game N")?;
        self.choose(record, number, false)
    }

    /// Refuses an output file that is the input, by whatever name.
    pub fn check_output(&self, output: &Path) -> anyhow::Result<()> {
        let input = self.file().or(self.is_stdin().then_some(Path::new("/dev/stdin")));
        let is_in = |folder| {
            sgf_files(folder).is_ok_and(|all| all.iter().any(|it| is_one_file(it, output)))
        };
        let same = input.is_some_and(|input| is_one_file(input, output) || is_in(input));
        if same && output.is_file() {
            bail!("{} is the input: write to another file", output.display());
        }
        Ok(())
    }

    pub fn is_given(&self) -> bool {
        self.record.is_some()
    }

    pub fn is_folder(&self) -> bool {
        self.file().is_some_and(Path::is_dir)
    }

    pub fn is_stdin(&self) -> bool {
        self.record.as_ref().is_some_and(|record| record == "-")
    }

    fn file(&self) -> Option<&Path> {
        // In `solve e5 --state e5`, the first e5 is still a move once the folder is there.
        let is_namesake = |path: &Path| {
            path.to_str().is_some_and(RecordReader::looks_like_record)
                && sgf_files(path).is_ok_and(|all| all.is_empty())
        };
        let path = self.record.as_ref().map(Path::new);
        path.filter(|path| !self.is_stdin() && path.exists() && !is_namesake(path))
    }

    fn games(&self) -> anyhow::Result<Games> {
        let record = self.record.as_ref().map(|record| record.to_string_lossy());
        let reader = match (record.as_deref(), self.file(), self.size) {
            (None | Some(""), _, Some(size)) => {
                return Ok(Box::new([Ok(Record::new(size))].into_iter()));
            }
            (None, ..) => return Err(usage_error("give a RECORD, or --size N for an empty board")),
            (Some("-"), ..) => {
                RecordReader::from_stream(io::stdin().lock(), self.size).context("stdin")?
            }
            (_, Some(folder), _) if folder.is_dir() => return games_in(folder),
            (_, Some(path), _) => {
                RecordReader::open(path, self.size).with_context(|| self.name(None))?
            }
            (Some(text), ..) if text.trim().is_empty() || RecordReader::looks_like_record(text) => {
                RecordReader::new(text, self.size)
            }
            (Some(text), ..) => {
                return Err(match std::fs::metadata(text) {
                    Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
                        anyhow!("cannot read {text:?}: {cause}")
                    }
                    _ => anyhow!("no such file: {text:?} (nor is it a link or a move list)"),
                });
            }
        };
        if self.game_per_line {
            return Ok(Box::new(reader.with_game_per_line().map(|record| Ok(record?))));
        }
        if reader.joins_lines() {
            log::warn!("the lines are read as one game; --game-per-line reads each as its own");
        }
        Ok(Box::new(reader.map(|record| Ok(record?))))
    }

    fn choose(
        &self,
        record: anyhow::Result<Record>,
        number: usize,
        one_of_many: bool,
    ) -> anyhow::Result<Chosen> {
        let place = Place { moves: self.moves, to_move: self.to_move, then: self.then.clone() };
        let chosen = record.and_then(|record| {
            let mut chosen = Chosen::new(record, number, &place)?;
            chosen.one_of_many = one_of_many;
            Ok(chosen)
        });
        chosen.with_context(|| self.name((one_of_many || self.game.is_some()).then_some(number)))
    }

    /// The input, and a game of it, as a message names them.
    fn name(&self, game: Option<usize>) -> String {
        let input = match self.file() {
            Some(path) => path.display().to_string(),
            None => (if self.is_stdin() { "stdin" } else { "the record" }).to_owned(),
        };
        game.map_or_else(|| input.clone(), |number| format!("{input}, game {number}"))
    }
}

/// In the order of their names.
fn sgf_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths =
        folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| {
        let ends_in = |ending| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending));
        let is_hidden =
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        (ends_in("sgf") || ends_in("hsgf")) && !is_hidden
    });
    paths.sort();
    Ok(paths)
}

fn games_in(folder: &Path) -> anyhow::Result<Games> {
    let paths = sgf_files(folder).map_err(FileError::on("read the folder", folder))?;
    if paths.is_empty() {
        bail!("{} is a folder with no SGF file", folder.display());
    }
    Ok(Box::new(paths.into_iter().flat_map(|path| {
        let (reader, failure) = RecordReader::open(&path, None)
            .map_or_else(|cause| (None, Some(Err(cause))), |it| (Some(it), None));
        let name = path.file_name().unwrap_or_default().display().to_string();
        reader.into_iter().flatten().chain(failure).map(move |record| record.context(name.clone()))
    })))
}
