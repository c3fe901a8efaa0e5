//! The flags of `hein match`, and the settings that they make.

use std::collections::HashSet;
use std::path::PathBuf;

use super::engines::{Engines, protocol_command};
use crate::cli::output::usage_error;
use crate::game::Size;
use crate::store::Shard;
use crate::tournament::{Clock, Entrant, Hypotheses, Openings, Settings, Tuned, Tuning};

const EXAMPLES: &str = r#"Examples:
  hein match --engine "hein --time 1" --engine "mohex --quiet" \
      --name MoHex --setup "param_mohex max_time 1" --games 100 --out results
  hein match --engine "./new --time 0.1" --engine "./old --time 0.1" --sprt 0,20 --out test
  hein match --engine "hein --time 0.1" --tune exploration=0.65,0.2,2.0 --games 4000 --out tuned
  hein match --report part1 part2"#;

/// Play engines against each other, and measure the difference
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    engines: Engines,
    /// Let the first engine meet each other one, instead of all meeting all
    #[arg(long)]
    gauntlet: bool,
    /// Games between each two engines [default: 100, or 100000 with --sprt]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    games: Option<u64>,
    /// The board: N or COLUMNSxROWS
    #[arg(long, default_value_t)]
    size: Size,
    /// Play the swap rule
    #[arg(long)]
    swap: bool,
    /// Take the openings from a file with one move list a line [default: near-even ones by search]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Start every game on the empty board
    #[arg(long, conflicts_with = "openings")]
    no_openings: bool,
    /// Chooses the default openings
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// A clock with this much for each move
    #[arg(long, value_name = "SECONDS", value_parser = positive_seconds)]
    move_time: Option<f64>,
    /// A clock with this much for each engine's whole game
    #[arg(long, value_name = "SECONDS", value_parser = positive_seconds)]
    #[arg(conflicts_with = "move_time")]
    game_time: Option<f64>,
    /// Added to the game clock after each move
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    #[arg(requires = "game_time", conflicts_with = "move_time")]
    increment: Option<f64>,
    /// How far an engine may overstep its clock
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value_t = 0.1)]
    margin: f64,
    /// An engine that takes longer over a reply has hung [default: 60, but not for a move on a clock]
    #[arg(long, value_name = "SECONDS", value_parser = positive_seconds)]
    timeout: Option<f64>,
    /// End a game once virtual connections prove its winner
    #[arg(long)]
    adjudicate: bool,
    /// Stop once the first engine's lead is shown to be ELO0 or ELO1, with 5% errors
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true, conflicts_with = "shard")]
    pub sprt: Option<Hypotheses>,
    /// Tune an option of the one engine by its games against itself; repeatable
    #[arg(long, value_name = "NAME=START,LEAST,MOST[,STEP]", conflicts_with_all = ["sprt", "gauntlet"])]
    tune: Vec<Tuned>,
    /// The command that sets an option, before its name and value
    #[arg(long, value_name = "COMMAND", default_value = "param_hein", requires = "tune")]
    #[arg(value_parser = protocol_command)]
    tune_command: String,
    /// Games played side by side
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub concurrency: u16,
    /// Play only part I of N of the match
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Keep the games in this folder, and go on from those that it has
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Play nothing: report on the games in these folders of one match
    #[arg(long, value_name = "DIR", num_args = 1.., conflicts_with_all = [
        "engine", "gauntlet", "games", "size", "swap", "openings", "no_openings", "seed",
        "move_time", "game_time", "increment", "margin", "timeout", "concurrency", "shard", "out",
        "tune", "adjudicate",
    ])]
    pub report: Vec<PathBuf>,
    /// Print the result as JSON, one line for each two engines
    #[arg(long)]
    pub json: bool,
}

impl Args {
    pub fn settings(&self) -> anyhow::Result<Settings> {
        let tune = self.tuning()?;
        let engines = match (&tune, &self.engines.0[..]) {
            (None, engines) => engines.to_vec(),
            (Some(_), [engine]) => {
                let side =
                    |sign| Entrant { name: format!("{} {sign}", engine.name), ..engine.clone() };
                vec![side('+'), side('-')]
            }
            _ => return Err(usage_error("--tune takes one --engine, which plays itself")),
        };
        if engines.len() < 2 {
            return Err(usage_error("a match needs --engine at least twice, or else --report"));
        }
        if self.swap && !self.size.is_square() {
            return Err(usage_error(format!("--swap needs a square board, not {}", self.size)));
        }
        let openings = match &self.openings {
            Some(path) => Openings::read(path, self.size)?,
            None if self.no_openings => Openings::Listed(vec![Vec::new()]),
            None => Openings::Even,
        };
        if self.swap && !openings.allow_a_swap() {
            log::warn!("--swap has no effect: every opening has more than one move");
        }
        let increment = self.increment.unwrap_or(0.0);
        let game_clock = self.game_time.map(|seconds| Clock::Game { seconds, increment });
        Ok(Settings {
            engines,
            gauntlet: self.gauntlet,
            games: self.games.unwrap_or(if self.sprt.is_some() { 100_000 } else { 100 }),
            size: self.size,
            swap: self.swap,
            seed: self.seed,
            clock: self.move_time.map(|seconds| Clock::Move { seconds }).or(game_clock),
            margin: self.margin,
            timeout: self.timeout,
            adjudicate: self.adjudicate,
            sprt: self.sprt,
            openings,
            tune,
        })
    }

    fn tuning(&self) -> anyhow::Result<Option<Tuning>> {
        let mut names = HashSet::new();
        if let Some(twice) = self.tune.iter().find(|option| !names.insert(option.name())) {
            return Err(usage_error(format!("--tune names {} twice", twice.name())));
        }
        let (options, command) = (self.tune.clone(), self.tune_command.clone());
        let shards = self.shard.unwrap_or(Shard::WHOLE).count().try_into()?;
        Ok((!options.is_empty()).then_some(Tuning { options, command, shards }))
    }
}

/// Rounded to a microsecond, so that the stored settings read back exactly.
fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=1e9).contains(seconds));
    seconds
        .map(|it: f64| (it * 1e6).round() / 1e6)
        .ok_or("write seconds from 0 to 1e9, such as 2.5")
}

fn positive_seconds(text: &str) -> Result<f64, &'static str> {
    seconds(text).and_then(|it| if it > 0.0 { Ok(it) } else { Err("it must be more than 0") })
}

/// `S/move`, or `S` or `S+INCREMENT` for the game.
pub fn clock(text: &str) -> Result<Clock, &'static str> {
    let (game, increment) = text.split_once('+').unwrap_or((text, "0"));
    let clock = match text.strip_suffix("/move") {
        Some(each) => positive_seconds(each).map(|seconds| Clock::Move { seconds }),
        None => positive_seconds(game)
            .and_then(|it| Ok(Clock::Game { seconds: it, increment: seconds(increment)? })),
    };
    clock.or(Err("write seconds as 2/move, or for the game as 60 or 60+0.5"))
}
