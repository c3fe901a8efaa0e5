//! The match folder: `match.json` with the settings, and one SGF file for each finished game.
//!
//! Every file is written whole and a game's file only once, so a folder is sound at any moment.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{MatchError, Played, Settings, game_file};
use crate::store::{FileError, Shard, is_part_file, write_whole};

const MANIFEST: &str = "match.json";
/// Covers the manifest, the names of the files and the referee's properties in them.
const VERSION: u64 = 1;

#[derive(PartialEq, Serialize, Deserialize)]
struct Manifest {
    version: u64,
    shard: String,
    #[serde(flatten)]
    settings: Settings,
}

/// A folder in which this process alone referees.
pub(crate) struct Folder {
    path: PathBuf,
    /// The system releases it however the process ends.
    _lock: File,
}

impl Folder {
    /// Makes the folder, or checks that the games in it belong to this match.
    pub fn open(path: &Path, settings: &Settings, shard: Shard) -> Result<Folder, MatchError> {
        fs::create_dir_all(path).map_err(FileError::on("create", path))?;
        let folder = Folder { path: path.to_owned(), _lock: lock(path)? };
        let wanted =
            Manifest { version: VERSION, shard: shard.to_string(), settings: settings.clone() };
        let manifest = path.join(MANIFEST);
        let has_games = !game_files(path)?.is_empty();
        if has_games || manifest.exists() {
            let found = Manifest::read(path)?;
            // With no game at stake, a mistyped command may be put right.
            if has_games && let Some(difference) = found.conflict(&wanted) {
                let advice = "repeat its command, or choose another folder";
                return Err(MatchError::content(
                    path,
                    format!("its match has {difference}; {advice}"),
                ));
            }
            if found == wanted {
                return folder.without_leftovers();
            }
        }
        let text = serde_json::to_string_pretty(&wanted).expect("settings are JSON") + "\n";
        write_whole(&manifest, text.as_bytes())?;
        folder.without_leftovers()
    }

    /// Removes what a killed referee had half written.
    fn without_leftovers(self) -> Result<Folder, MatchError> {
        for name in file_names(&self.path)? {
            if is_part_file(&name) {
                let path = self.path.join(name);
                fs::remove_file(&path).map_err(FileError::on("remove", &path))?;
            }
        }
        Ok(self)
    }

    pub(super) fn games(&self, settings: &Settings) -> Result<Vec<Played>, MatchError> {
        read_games(&self.path, settings)
    }

    pub(super) fn store(&self, settings: &Settings, game: &Played) -> Result<(), MatchError> {
        let text = game_file::write(settings, game);
        Ok(write_whole(&self.path.join(file_name(game.number)), text.as_bytes())?)
    }
}

/// The settings and games of the folders of one match. Of a game in several, the first counts.
pub(crate) fn merge(
    first: &Path,
    others: &[PathBuf],
) -> Result<(Settings, Vec<Played>), MatchError> {
    let settings = Manifest::read(first)?.settings;
    let mut games = BTreeMap::new();
    for path in std::iter::once(first).chain(others.iter().map(PathBuf::as_path)) {
        if let Some(difference) = Manifest::read(path)?.settings.difference(&settings) {
            let problem = format!("not the match in {}: it has {difference}", first.display());
            return Err(MatchError::content(path, problem));
        }
        let mut replayed = 0;
        for game in read_games(path, &settings)? {
            replayed +=
                u64::from(*games.entry(game.number).or_insert_with(|| game.clone()) != game);
        }
        if replayed > 0 {
            log::warn!("{}: left out {replayed} games that an earlier folder has", path.display());
        }
    }
    Ok((settings, games.into_values().collect()))
}

impl Manifest {
    fn read(folder: &Path) -> Result<Manifest, MatchError> {
        #[derive(Deserialize)]
        struct Header {
            version: u64,
        }

        let path = folder.join(MANIFEST);
        let bytes = fs::read(&path).map_err(FileError::on("read", &path))?;
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let damaged =
            |cause| MatchError::content(&path, format!("not a match's settings: {cause}"));
        let Header { version } = serde_json::from_slice(bytes).map_err(damaged)?;
        if version != VERSION {
            let problem = format!("its format is version {version}, and this hein reads {VERSION}");
            return Err(MatchError::content(path, problem));
        }
        let manifest: Manifest = serde_json::from_slice(bytes).map_err(damaged)?;
        let Settings { engines, gauntlet, .. } = &manifest.settings;
        if engines.len() < 2 {
            return Err(MatchError::content(path, "it names fewer than two engines"));
        }
        if engines.len() > 2 && manifest.settings.tune.is_some() {
            return Err(MatchError::content(path, "it tunes more than one engine"));
        }
        // The tally has a row for each two engines that meet.
        if engines.len() > 1000 && !gauntlet {
            return Err(MatchError::content(path, "a round robin has 1000 engines at most"));
        }
        Ok(manifest)
    }

    /// What keeps the match of `wanted` from going on in this folder.
    fn conflict(&self, wanted: &Manifest) -> Option<String> {
        let (games, wanted_games) = (self.settings.games, wanted.settings.games);
        if self.shard != wanted.shard {
            Some(format!("shard {}, not {}", self.shard, wanted.shard))
        } else if games > wanted_games {
            Some(format!("{games} games, which cannot become {wanted_games}"))
        } else {
            self.settings.difference(&wanted.settings)
        }
    }
}

fn lock(folder: &Path) -> Result<File, MatchError> {
    let path = folder.join(".lock");
    let file = File::create(&path).map_err(FileError::on("create", &path))?;
    // A referee that was killed a moment ago may still hold it.
    for _ in 0..25 {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(20)),
            Err(TryLockError::Error(cause)) => {
                log::warn!("cannot lock {}: {cause}; run one referee only", path.display());
                return Ok(file);
            }
        }
    }
    Err(MatchError::content(folder, "another referee is using it; each needs its own folder"))
}

fn file_name(number: u64) -> String {
    format!("game-{number:06}.sgf")
}

fn file_names(folder: &Path) -> Result<Vec<String>, FileError> {
    let names = fs::read_dir(folder).and_then(|entries| {
        entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    });
    names.map_err(FileError::on("read", folder))
}

/// The games' files by number. Files with other names are the user's own.
fn game_files(folder: &Path) -> Result<BTreeMap<u64, PathBuf>, FileError> {
    let numbered = file_names(folder)?.into_iter().filter_map(|name| {
        let number = name.strip_prefix("game-")?.strip_suffix(".sgf")?.parse().ok()?;
        (number > 0 && name == file_name(number)).then(|| (number, folder.join(name)))
    });
    Ok(numbered.collect())
}

fn read_games(folder: &Path, settings: &Settings) -> Result<Vec<Played>, MatchError> {
    let read = |(number, path): (u64, PathBuf)| {
        let bytes = fs::read(&path).map_err(FileError::on("read", &path))?;
        game_file::read(settings, number, &bytes).map_err(|problem| {
            MatchError::content(path, format!("{problem}; remove it to have the game played again"))
        })
    };
    game_files(folder)?.into_iter().map(read).collect()
}
