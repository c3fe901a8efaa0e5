//! `hein selfplay`, and `hein samples`, which hands its games to the trainer.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, BufReader, IsTerminal, Write};
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use anyhow::Context;

use super::output::{print_line, usage_error};
use super::progress::counting_bar;
use super::search_args::SearchArgs;
use super::solve::state;
use crate::engine::{Options, thread_pool};
use crate::game::{Position, Size};
use crate::net::Networks;
use crate::selfplay::{
    GameFile, Player, Samples, Settings, TrainingGame, ask_remote, check_settings, play_in_flight,
    read_games,
};
use crate::store::{FileError, Shard};

/// The options that change a game.
const DECIDING_OPTIONS: [&str; 8] = [
    "visits",
    "evaluator",
    "knowledge",
    "examine_visits",
    "connection_budget",
    "exploration",
    "first_play_reduction",
    "policy_temperature",
];
const DEFAULT_VISITS: u64 = 64;

/// Self-play has its own defaults, which stay when those of play are tuned.
fn default_search() -> Options {
    let (exploration, spread_weight, policy_temperature) = (1.25, 0.0, 1.0);
    Options {
        exploration,
        spread_weight,
        policy_temperature,
        examine_visits: 256,
        ..Options::default()
    }
}

/// Play training games
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  hein selfplay --out games --games 1000 --size 9,11,13 --seed 1"
)]
pub struct Args {
    /// The folder for the games; the same command goes on where it stopped
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The number of games, over all shards
    #[arg(long, value_name = "N", default_value_t = 100)]
    games: u64,
    /// Board sizes to draw from; repeat one to draw it more often
    #[arg(long, value_name = "SIZES", value_delimiter = ',', default_value = "11")]
    size: Vec<Size>,
    /// Play only part I of N
    #[arg(long, value_name = "I/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    /// Play N games at once on one thread, and ask for their evaluations on stdout and stdin
    #[arg(long, value_name = "N")]
    in_flight: Option<NonZeroU16>,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let options = args.search.applied_to(Options { visits: DEFAULT_VISITS, ..default_search() })?;
    if options.time > 0.0 || options.visits == 0 {
        return Err(usage_error("self-play is limited by --visits, not by --time"));
    }
    if options.book.is_some() {
        return Err(usage_error("self-play makes its own openings: drop --book"));
    }
    let largest = args.size.iter().copied().max_by_key(|size| size.area()).unwrap_or_default();
    let threads = options.threads_that_fit(largest);
    let players = args.in_flight.map_or(threads, |games| games.get().into());
    if args.in_flight.is_some() && io::stdout().is_terminal() {
        return Err(usage_error("--in-flight talks to a program: see training/gpu.py"));
    }
    let networks = options.load_networks()?;
    let new_player = || Player {
        search: options.new_search(&networks, options.table_bytes() / players),
        scope: options.scope(),
        sizes: args.size.clone(),
        visits: options.visits,
        seed: options.seed,
    };
    let settings = args.settings(&options, &networks);
    let path = args.checked_path(options.seed, &settings)?;
    let (file, finished) = GameFile::open(&path, &settings)?;

    let numbers = || args.shard.jobs(args.games);
    let (bar, total, done) =
        (counting_bar("games"), numbers().size_hint().0, AtomicUsize::new(finished.len()));
    let waiting = Mutex::new(numbers().filter(|number| !finished.contains(number)));
    let (file, failed) = (Mutex::new(file), AtomicBool::new(false));
    let next_number = || waiting.lock().ok()?.next().filter(|_| !failed.load(Relaxed));
    let finish = |game: TrainingGame| -> anyhow::Result<()> {
        if let Ok(mut file) = file.lock() {
            file.append(&game).inspect_err(|_| failed.store(true, Relaxed))?;
            bar(done.fetch_add(1, Relaxed) + 1, total);
        }
        Ok(())
    };
    if args.in_flight.is_some() {
        let players = (0..players).map(|_| new_player()).collect();
        let (output, input) = (&mut io::stdout().lock(), &mut io::stdin().lock());
        let samples = RefCell::new(Samples::default());
        let finish = |game| {
            samples.borrow_mut().add_game(&game);
            finish(game)
        };
        let mut ask = |leaves: &[Position]| {
            ask_remote(leaves, &mut samples.borrow_mut(), output, input)
                .context("cannot get evaluations")
        };
        play_in_flight(players, &next_number, &finish, &mut ask)?;
        return ask(&[]).map(drop);
    }
    let results = thread_pool(threads)?.broadcast(|_| {
        let mut player = new_player();
        std::iter::from_fn(next_number).try_for_each(|number| finish(player.play(number)))
    });
    drop(bar);
    results.into_iter().collect::<anyhow::Result<()>>()?;
    let all = done.into_inner();
    Ok(print_line(format!(
        "{} new games, {all} in all, in {}",
        all - finished.len(),
        path.display()
    ))?)
}

impl Args {
    fn settings(&self, options: &Options, networks: &Networks) -> Settings {
        let sizes: Vec<String> = self.size.iter().map(Size::to_string).collect();
        let network = match networks {
            Networks::Shipped | Networks::OfLevels => "default".to_owned(),
            Networks::One(network) => format!("of checksum {:08x}", network.checksum),
        };
        let own = [
            ("size", sizes.join(",")),
            ("net", network),
            ("shard", format!("I/{}", self.shard.count())),
            ("in-flight", if self.in_flight.is_some() { "on" } else { "off" }.to_owned()),
        ];
        let named = DECIDING_OPTIONS.map(|name| (name, options.get(name).unwrap_or_default()));
        // Earlier files lack it, and go on.
        let spread = (options.spread_weight > 0.0)
            .then(|| ("spread_weight", options.spread_weight.to_string()));
        Settings::new(own.into_iter().chain(named).chain(spread))
    }

    /// This shard's file, if the other shards of its seed have the same settings.
    fn checked_path(&self, seed: u64, settings: &Settings) -> Result<PathBuf, FileError> {
        std::fs::create_dir_all(&self.out).map_err(FileError::on("create", &self.out))?;
        let (start, shard) = (format!("seed-{seed}-shard-"), self.shard.to_string());
        let own = format!("{start}{}.games", shard.replace('/', "-of-"));
        for entry in self.out.read_dir().map_err(FileError::on("read", &self.out))?.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name != own && name.starts_with(&start) && name.ends_with(".games") {
                check_settings(&entry.path(), settings)?;
            }
        }
        Ok(self.out.join(own))
    }
}

/// Write the positions of training games or of solves as the trainer's arrays
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hein samples games/*.games > samples.bin")]
pub struct SamplesArgs {
    /// Files that `hein selfplay` or `hein solve --state` wrote
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn write_samples(args: SamplesArgs) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    if stdout.is_terminal() {
        return Err(usage_error("the samples are binary: send them to a file or a pipe"));
    }
    let mut samples = Samples::default();
    for path in &args.files {
        if path.extension().is_some_and(|it| it == state::EXTENSION) {
            let read =
                |file| state::read_lessons(BufReader::new(file), |it| samples.add_lesson(it));
            File::open(path).and_then(read).map_err(FileError::on("read", path))?;
        } else {
            read_games(path, |game| samples.add_game(&game))?;
        }
    }
    stdout.write_all(&samples.encode())?;
    Ok(stdout.flush()?)
}
