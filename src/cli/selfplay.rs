//! `hein selfplay`, and `hein samples`, which hands its games to the trainer.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::output::{print_line, usage_error};
use super::progress::counting_bar;
use super::search_args::SearchArgs;
use crate::engine::{Options, thread_pool};
use crate::game::Size;
use crate::selfplay::{GameFile, Player, Samples, read_games};
use crate::store::{FileError, Shard};

const DEFAULT_VISITS: u64 = 64;
/// Self-play has its own default, which stays when that of play is tuned.
const EXPLORATION: f32 = 1.25;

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
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let options = args.search.applied_to(Options {
        visits: DEFAULT_VISITS,
        exploration: EXPLORATION,
        ..Options::default()
    })?;
    if options.time > 0.0 || options.visits == 0 {
        return Err(usage_error("self-play is limited by --visits, not by --time"));
    }
    let network = options.load_network()?;
    std::fs::create_dir_all(&args.out).map_err(FileError::on("create", &args.out))?;
    let shard = args.shard.to_string().replace('/', "-of-");
    let path = args.out.join(format!("seed-{}-shard-{shard}.games", options.seed));
    let (file, finished) = GameFile::open(&path)?;

    let numbers = || args.shard.jobs(args.games);
    let (bar, total, done) =
        (counting_bar("games"), numbers().size_hint().0, AtomicUsize::new(finished.len()));
    let waiting = Mutex::new(numbers().filter(|number| !finished.contains(number)));
    let (file, failed) = (Mutex::new(file), AtomicBool::new(false));
    let largest = args.size.iter().copied().max_by_key(|size| size.area()).unwrap_or_default();
    let threads = options.threads_that_fit(largest);
    let results = thread_pool(threads)?.broadcast(|_| -> anyhow::Result<()> {
        let mut player = Player {
            search: options.new_search(&network, options.table_bytes() / threads),
            scope: options.scope(),
            sizes: args.size.clone(),
            visits: options.visits,
            seed: options.seed,
        };
        let next_number = || waiting.lock().ok()?.next().filter(|_| !failed.load(Relaxed));
        while let Some(number) = next_number() {
            let game = player.play(number);
            let Ok(mut file) = file.lock() else { break };
            file.append(&game).inspect_err(|_| failed.store(true, Relaxed))?;
            bar(done.fetch_add(1, Relaxed) + 1, total);
        }
        Ok(())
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

/// Write the positions of training games as the trainer's arrays
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hein samples games/*.games > samples.bin")]
pub struct SamplesArgs {
    /// Files that `hein selfplay` wrote
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn write_samples(args: SamplesArgs) -> anyhow::Result<()> {
    let mut stdout = std::io::stdout().lock();
    if stdout.is_terminal() {
        return Err(usage_error("the samples are binary: send them to a file or a pipe"));
    }
    let mut samples = Samples::default();
    for path in &args.files {
        read_games(path, |game| samples.add_game(&game))?;
    }
    stdout.write_all(&samples.encode())?;
    Ok(stdout.flush()?)
}
