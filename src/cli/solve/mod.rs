//! `hein solve`: proves who wins.

mod sitting;
pub(crate) mod state;
mod text;

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, bail};
use serde::Serialize;

use super::interrupt;
use super::output::{print_json, print_line};
use super::record_args::RecordArgs;
use super::search_args::SearchArgs;
use crate::api::{Chosen, Solved};
use crate::certificate;
use crate::engine::Engine;
use crate::store::{Shard, write_whole};
use sitting::Sitting;
use state::StateFolder;

/// Prove who wins
///
/// The solver runs until it is done, unless --time or --visits (its nodes) sets a limit. Ctrl-C
/// stops it and prints what is known.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hein solve --size 7 --all
  hein solve game.sgf --move 30 --time 60 --json
  hein solve e5 --size 9 --state e5-work --certificate e5.proof")]
pub struct Args {
    #[command(flatten)]
    record: RecordArgs,
    /// List every winning move, and a refutation of every other
    #[arg(long)]
    all: bool,
    /// Write the proof of the winner, for `hein check`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Keep the work in this folder, and go on from what it holds
    #[arg(long, value_name = "DIR")]
    state: Option<PathBuf>,
    /// Solve only part I of N
    #[arg(long, value_name = "I/N", requires = "state", conflicts_with = "certificate")]
    shard: Option<Shard>,
    /// Take in the work of these folders too
    #[arg(long, value_name = "DIR", requires = "state", num_args = 1..)]
    merge: Vec<PathBuf>,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Serialize)]
struct Answer {
    #[serde(flatten)]
    solved: Solved,
    #[serde(flatten)]
    parts: Option<Parts>,
}

#[derive(Serialize)]
struct Parts {
    parts: usize,
    solved_parts: usize,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut engine = Engine::new(args.search.solver_options()?)?;
    args.certificate.iter().try_for_each(|output| args.search.check_output(output))?;
    let action = |chosen: Chosen| solve(&args, &mut engine, &chosen);
    if args.state.is_some() {
        args.record.check_outputs(args.certificate.as_slice())?;
        return args.record.one().and_then(action);
    }
    args.record.for_each_or_one(args.certificate.as_slice(), action)
}

fn solve(args: &Args, engine: &mut Engine, chosen: &Chosen) -> anyhow::Result<()> {
    let position = chosen.game.position();
    let open = |folder: &PathBuf| {
        StateFolder::open(engine, position, (folder, &args.merge), args.shard, args.all)
    };
    let state = args.state.as_ref().map(open).transpose()?;
    // Only now, so that Ctrl-C still ends a wait for input.
    interrupt::catch();
    let writes_a_file = state.is_some() || args.certificate.is_some();
    let mut sitting = Sitting::new(engine, position, state, writes_a_file);
    let answer = match args.shard {
        Some(shard) => {
            let (solved, [solved_parts, parts]) = sitting.solve_shard(args.all, shard)?;
            Answer { solved, parts: Some(Parts { parts, solved_parts }) }
        }
        None => Answer { solved: sitting.solve(args.all)?, parts: None },
    };
    let saved = sitting.save();
    let winner = answer.solved.winner.filter(|_| args.certificate.is_some());
    let proof = winner.and_then(|winner| sitting.certify(winner));
    drop(sitting);

    // Read before printing: a later signal belongs to the next position.
    let was_stopped = interrupt::flag().load(Relaxed);
    let written = args.certificate.as_ref().map_or(Ok(()), |path| {
        let Some(proof) = proof else { bail!("no certificate: the proof was not finished") };
        certificate::check(&proof).context("no certificate: hein's proof fails its own check")?;
        Ok(write_whole(path, &proof)?)
    });
    let printed = match &answer.parts {
        _ if args.json => print_json(&answer),
        Some(Parts { parts, solved_parts }) => {
            let Solved { nodes, seconds, .. } = answer.solved;
            print_line(format!(
                "Solved {solved_parts} of the shard's {parts} parts.\n{nodes} nodes in {seconds:.2} s"
            ))
        }
        None => print_line(chosen.headed(&text::result(&answer.solved, position))),
    };
    saved?;
    if was_stopped {
        return Err(interrupt::error().into());
    }
    written?;
    Ok(printed?)
}
