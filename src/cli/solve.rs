//! `hein solve`: proves who wins.

use std::collections::BTreeMap;
use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use indicatif::ProgressBar;

use super::interrupt;
use super::output::{has_reader, print_json, print_line};
use super::record_args::RecordArgs;
use super::search_args::SearchArgs;
use crate::api::Solved;
use crate::engine::{Engine, Progress};
use crate::game::{Cell, Position};
use crate::search::Report;

const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

/// Prove who wins
///
/// The solver runs until it is done, unless --time or --visits (its nodes) sets a limit. Ctrl-C
/// stops it and prints what is known.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hein solve --size 7 --all
  hein solve game.sgf --move 30 --time 60 --json")]
pub struct Args {
    #[command(flatten)]
    record: RecordArgs,
    /// List every winning move, and a refutation of every other
    #[arg(long)]
    all: bool,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut engine = Engine::new(args.search.solver_options()?)?;
    args.record.for_each(|chosen| {
        // Only now, so that Ctrl-C still ends a wait for input.
        interrupt::catch();
        let position = chosen.game.position();
        let (spinner, mut drawn) = (ProgressBar::new_spinner(), Duration::ZERO);
        let answer = Solved::find(&mut engine, position, args.all, |progress| {
            let is_due = |progress: &&Progress| progress.elapsed() >= drawn + REDRAW_INTERVAL;
            if let Some(progress) = progress.filter(is_due).filter(|_| !spinner.is_hidden())
                && let Some(report) = progress.report()
            {
                drawn = progress.elapsed();
                spinner.set_message(progress_line(&report, drawn));
            }
            !interrupt::flag().load(Relaxed) && has_reader()
        });
        spinner.finish_and_clear();

        // Read before printing: a later signal belongs to the next position.
        let was_stopped = interrupt::flag().load(Relaxed);
        if args.json {
            print_json(&answer)?;
        } else {
            print_line(chosen.headed(&text(&answer, position)))?;
        }
        if was_stopped {
            return Err(io::Error::new(io::ErrorKind::Interrupted, "interrupted").into());
        }
        Ok(())
    })
}

fn progress_line(report: &Report, elapsed: Duration) -> String {
    let count = |winner| report.moves.iter().filter(|found| found.proven == winner).count();
    let (mover, nodes) = (report.to_move, report.nodes);
    let [won, lost, open] = [Some(mover), Some(mover.opponent()), None].map(count);
    format!("{} s, {nodes} nodes; moves: {won} won, {lost} lost, {open} open", elapsed.as_secs())
}

fn text(answer: &Solved, position: &Position) -> String {
    let mover = answer.to_move.title();
    let mut lines = vec![match answer.winner {
        Some(winner) if position.winner().is_some() => {
            return format!("{} has won.", winner.title());
        }
        Some(winner) => format!("{mover} to move: {} wins.", winner.title()),
        None => format!("{mover} to move: not solved."),
    }];
    let mut list = |label: &str, cells: &[Cell]| {
        if !cells.is_empty() {
            let names: Vec<String> = cells.iter().map(Cell::to_string).collect();
            lines.push(format!("{label}: {}", names.join(" ")));
        }
    };
    match &answer.unsettled_moves {
        Some(unsettled) => {
            list("Winning moves", &answer.winning_moves);
            if answer.winner.is_some() {
                list("Not solved", unsettled);
            }
        }
        None => list("Winning move", &answer.winning_moves),
    }
    list("Line", &answer.pv);
    if let Some(refutations) = answer.refutations.as_ref().filter(|all| !all.is_empty()) {
        lines.push("Refutations:".to_owned());
        let mut beaten = BTreeMap::<Cell, String>::new();
        for (lost, reply) in refutations {
            *beaten.entry(*reply).or_default() += &format!(" {lost}");
        }
        lines.extend(beaten.iter().map(|(reply, lost)| format!("  {reply} beats{lost}")));
    }
    lines.push(format!("{} nodes in {:.2} s", answer.nodes, answer.seconds));
    lines.join("\n")
}
