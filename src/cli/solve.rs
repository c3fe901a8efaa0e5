//! `hein solve`: proves who wins.

use std::collections::BTreeMap;
use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::interrupt;
use super::output::{has_reader, print_json, print_line};
use super::record_args::RecordArgs;
use super::search_args::SearchArgs;
use crate::engine::{Engine, Limits, Request, Solution};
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
    /// List every winning move, and a refutation of every other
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
    #[serde(skip_serializing_if = "Option::is_none")]
    refutations: Option<BTreeMap<Cell, Cell>>,
    pv: Vec<Cell>,
    nodes: u64,
    seconds: f64,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut engine = Engine::new(args.search.solver_options()?)?;
    let request = if args.all { Request::winning_moves } else { Request::winner };
    args.record.for_each(|chosen| {
        // Only now, so that Ctrl-C still ends a wait for input.
        interrupt::catch();
        let (position, start) = (chosen.game.position(), Instant::now());
        let (spinner, mut drawn) = (ProgressBar::new_spinner(), Duration::ZERO);
        let goes_on = || !interrupt::flag().load(Relaxed) && has_reader();
        let mut report = engine.run(&request(position), |progress| {
            let is_due = !spinner.is_hidden() && progress.elapsed() >= drawn + REDRAW_INTERVAL;
            if let Some(report) = is_due.then(|| progress.report()).flatten() {
                drawn = progress.elapsed();
                spinner.set_message(progress_line(&report, drawn));
            }
            goes_on()
        });
        let left = Limits::named_in(engine.options()).after(start.elapsed(), report.nodes);
        let refutations =
            args.all.then(|| engine.refute(position, &mut report, left, |_| goes_on()));
        spinner.finish_and_clear();

        // Read before printing: a later signal belongs to the next position.
        let was_stopped = interrupt::flag().load(Relaxed);
        let solution = Solution::of(position, report);
        let answer = Answer::new(position, solution, refutations, start.elapsed());
        if args.json {
            print_json(&answer)?;
        } else {
            print_line(chosen.headed(&answer.text(position)))?;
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

impl Answer {
    fn new(
        position: &Position,
        solution: Solution,
        refutations: Option<BTreeMap<Cell, Cell>>,
        elapsed: Duration,
    ) -> Answer {
        let Solution { winner, winning_moves, unsettled, pv, nodes } = solution;
        Answer {
            to_move: position.to_move(),
            winner,
            winning_moves,
            unsettled_moves: refutations.is_some().then_some(unsettled),
            refutations,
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
        if let Some(refutations) = self.refutations.as_ref().filter(|all| !all.is_empty()) {
            lines.push("Refutations:".to_owned());
            let mut beaten = BTreeMap::<Cell, String>::new();
            for (lost, reply) in refutations {
                *beaten.entry(*reply).or_default() += &format!(" {lost}");
            }
            lines.extend(beaten.iter().map(|(reply, lost)| format!("  {reply} beats{lost}")));
        }
        lines.push(format!("{} nodes in {:.2} s", self.nodes, self.seconds));
        lines.join("\n")
    }
}
