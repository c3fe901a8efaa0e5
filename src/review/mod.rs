//! Judging moves: a whole game's, as data or as SGF; many games'; puzzles; and every first move.

mod annotate;
mod comparison;
mod connection;
mod game;
mod judgement;
mod puzzle;
mod severity;
mod statistics;
mod swap_map;
mod wording;

pub(crate) use annotate::annotated_record;
pub(crate) use connection::Connection;
pub(crate) use game::{Review, ReviewedMove, Terms, Watch, review_game};
pub(crate) use puzzle::{Puzzle, find_puzzles};
pub(crate) use statistics::Statistics;
pub(crate) use swap_map::swap_map;
pub(crate) use wording::{caution, outlook, percent, summary, turning_point, verdict};

use std::time::Duration;

use crate::engine::{Engine, Limits, Options, Request, Stopwatch};
use crate::search::Report;

/// Is told how many positions are done, and of how many. Once it answers false, the job gives up.
pub(crate) type Progress<'a> = dyn FnMut(usize, usize) -> bool + 'a;

/// `None` if it was stopped.
fn run_watched(
    engine: &mut Engine,
    request: &Request,
    mut goes_on: impl FnMut() -> bool,
) -> Option<Report> {
    let report = engine.run(request, |_| goes_on());
    goes_on().then_some(report)
}

/// Shares time out among the positions of one job.
struct Budget {
    total: Duration,
    stopwatch: Stopwatch,
}

impl Budget {
    /// What a whole job takes when the options name no limit.
    const DEFAULT_TOTAL: Duration = Duration::from_secs(30);

    /// For this share of a whole job.
    fn new(share: f64) -> Budget {
        Budget { total: Budget::DEFAULT_TOTAL.mul_f64(share), stopwatch: Stopwatch::start() }
    }

    /// The limits for one position that is worth `weight` of the `waiting` ones, itself included.
    /// A limit that the options name holds for each position instead.
    fn limits(&self, options: &Options, weight: f64, waiting: usize) -> Limits {
        let mut limits = Limits::of(options);
        if options.time == 0.0 && options.visits == 0 {
            let left = self.total.saturating_sub(self.stopwatch.elapsed());
            let share = left.mul_f64(weight / (waiting as f64 - 1.0 + weight));
            limits.time = limits.time.min(Some(share));
        }
        limits
    }
}
