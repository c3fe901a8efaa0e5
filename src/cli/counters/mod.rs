//! `hein counters`: prove or play the counter game.

mod draw;
mod input;
mod play;
mod prove;

use crate::counters::Side;

const LARGEST_K: usize = 1000;

/// The counter game: A places two adjacent counters, B takes one, and A wants K in a line
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  hein counters prove 6\n  hein counters play 5 --side b")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Find out who wins, and check the proof
    #[command(after_help = "Examples:\n  hein counters prove 5\n  hein counters prove 6 --json")]
    Prove {
        #[command(flatten)]
        goal: Goal,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Play against hein in the terminal
    #[command(after_help = "Examples:\n  hein counters play 5\n  hein counters play 6 --side b")]
    Play {
        #[command(flatten)]
        goal: Goal,
        /// Your side: A places counters, B takes them
        #[arg(long, value_name = "A|B", default_value = "A", value_parser = parse_side)]
        side: Side,
    },
}

#[derive(clap::Args)]
struct Goal {
    /// How many counters A needs in a line, from 1 to 1000
    #[arg(value_parser = parse_k, allow_negative_numbers = true)]
    k: usize,
}

fn parse_k(text: &str) -> Result<usize, String> {
    let k = text.parse().ok().filter(|k| (1..=LARGEST_K).contains(k));
    k.ok_or_else(|| format!("K is a whole number from 1 to {LARGEST_K}"))
}

fn parse_side(text: &str) -> Result<Side, &'static str> {
    match text {
        "a" | "A" => Ok(Side::A),
        "b" | "B" => Ok(Side::B),
        _ => Err("the sides are A and B"),
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    match args.command {
        Command::Prove { goal, json } => prove::run(goal.k, json),
        Command::Play { goal, side } => play::run(goal.k, side),
    }
}

fn count_moves(moves: usize) -> String {
    format!("{moves} move{}", if moves == 1 { "" } else { "s" })
}
