//! `hein solve`: proves who wins.

use std::io::{self, IsTerminal};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::interrupt;
use super::output::{has_reader, print_json, print_line, usage_error};
use super::record_args::RecordArgs;
use super::search_args::SearchArgs;
use crate::engine::{Engine, Options, Request, Solution};
use crate::game::{Cell, Color, Position};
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
    /// List every winning move
    #[arg(long)]
    all: bool,
    /// Print one JSON object for each position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(serde::Serialize)]
struct Answer {
    to_move: Color,
    winner: Option<Color>,
    winning_moves: Vec<Cell>,
    /// Only with `--all`.
    #[serde(skip_serializing_if = "Option::is_none")]
    unsettled_moves: Option<Vec<Cell>>,
    pv: Vec<Cell>,
    nodes: u64,
    seconds: f64,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let options = args.search.options()?;
    if options.evaluator != Options::default().evaluator {
        return Err(usage_error("the solver orders its moves by the network: drop --evaluator"));
    }
    if options.book.is_some() {
        return Err(usage_error("the solver makes its own proofs: drop --book"));
    }
    let mut engine = Engine::new(options)?;
    let request = if args.all { Request::winning_moves } else { Request::winner };
    args.record.for_each(|chosen| {
        // Only now, so that Ctrl-C still ends a wait for input. Away from a terminal signals keep
        // their usual effect.
        if io::stderr().is_terminal() {
            interrupt::catch();
        }
        let (position, start) = (chosen.game.position(), Instant::now());
        let (spinner, mut drawn) = (ProgressBar::new_spinner(), Duration::ZERO);
        let report = engine.run(&request(position), |progress| {
            let is_due = !spinner.is_hidden() && progress.elapsed() >= drawn + REDRAW_INTERVAL;
            if let Some(report) = is_due.then(|| progress.report()).flatten() {
                drawn = progress.elapsed();
                spinner.set_message(progress_line(&report, drawn));
            }
            !interrupt::flag().load(Relaxed) && has_reader()
        });
        spinner.finish_and_clear();

        let solution = Solution::of(position, report);
        let answer = Answer::new(position, solution, args.all, start.elapsed());
        if args.json {
            print_json(&answer)?;
        } else {
            print_line(chosen.headed(&answer.text(position)))?;
        }
        if interrupt::flag().load(Relaxed) {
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

impl Answer {
    fn new(position: &Position, solution: Solution, all: bool, elapsed: Duration) -> Answer {
        let Solution { winner, winning_moves, unsettled, pv, nodes } = solution;
        Answer {
            to_move: position.to_move(),
            winner,
            winning_moves,
            unsettled_moves: all.then_some(unsettled),
            pv,
            nodes,
            seconds: elapsed.as_micros() as f64 / 1e6,
        }
    }

    fn text(&self, position: &Position) -> String {
        let mover = self.to_move.title();
        let mut lines = vec![match self.winner {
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
        match &self.unsettled_moves {
            Some(unsettled) => {
                list("Winning moves", &self.winning_moves);
                if self.winner.is_some() {
                    list("Not solved", unsettled);
                }
            }
            None => list("Winning move", &self.winning_moves),
        }
        list("Line", &self.pv);
        lines.push(format!("{} nodes in {:.2} s", self.nodes, self.seconds));
        lines.join("\n")
    }
}
