//! Judging moves: a whole game's, as data, as SGF or as a page; puzzles; and every first move.

mod annotate;
mod connection;
mod game;
mod judgement;
mod page;
mod puzzle;
mod swap_map;
mod wording;

pub(crate) use annotate::annotated_record;
pub(crate) use connection::Connection;
pub(crate) use game::{Review, ReviewedMove, Terms, review_game};
pub(crate) use page::review_page;
pub(crate) use puzzle::{Puzzle, find_puzzles};
pub(crate) use swap_map::{SwapMap, swap_map};
pub(crate) use wording::{outlook, percent, summary, verdict};

use std::time::{Duration, Instant};

use crate::engine::{Engine, Limits, Options, Request};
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
    end: Instant,
}

impl Budget {
    /// What a whole job takes when the options name no limit.
    const DEFAULT_TOTAL: Duration = Duration::from_secs(30);

    fn new() -> Budget {
        Budget { end: Instant::now() + Budget::DEFAULT_TOTAL }
    }

    /// The limits for one position that is worth `weight` of the `waiting` ones, itself included.
    /// A limit that the options name holds for each position instead.
    fn limits(&self, options: &Options, weight: f64, waiting: usize) -> Limits {
        let mut limits = Limits::of(options);
        if options.time == 0.0 && options.visits == 0 {
            let left = self.end.saturating_duration_since(Instant::now());
            let share = left.mul_f64(weight / (waiting as f64 - 1.0 + weight));
            limits.time = limits.time.min(Some(share));
        }
        limits
    }
}
