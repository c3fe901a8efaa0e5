//! The `dfpn-*` commands.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::ensure;

use super::{Arguments, Reply, Session};
use crate::engine::{SolverLimits, thread_pool};
use crate::gtp::graphics::{Ticker, joined};
use crate::gtp::session::send;
use crate::solver::{Progress, Solution, Wanted};

/// What `param_dfpn` sets.
#[derive(Default)]
pub(in crate::gtp) struct SolverSettings {
    pub shows_progress: bool,
    /// 0 for no limit.
    pub seconds: f64,
    /// 0 for as many as the search has.
    pub threads: usize,
}

impl Session {
    fn solve(&mut self, arguments: Arguments, wanted: Wanted) -> anyhow::Result<Solution> {
        let position = self.position_for(arguments)?;
        let SolverSettings { shows_progress, seconds, threads } = self.solver;
        let pool = (threads > 0).then(|| thread_pool(threads)).transpose()?;
        let limits = SolverLimits {
            deadline: (seconds > 0.0).then(|| Instant::now() + Duration::from_secs_f64(seconds)),
            stop: &self.interrupted,
            pool: pool.as_ref(),
        };
        let mut ticker = Ticker::new(Ticker::HEXGUI_INTERVAL);
        Ok(self.engine.solve_position(&position, wanted, limits, &mut |progress| {
            if shows_progress
                && ticker.is_due()
                && send(&mut self.output, &progress_block(progress)).is_err()
            {
                self.interrupted.store(true, Relaxed);
            }
        }))
    }
}

fn progress_block(progress: &Progress) -> String {
    let marked = [(&progress.won, "W"), (&progress.lost, "L"), (&progress.open, "?")];
    let labels: String = marked
        .iter()
        .flat_map(|&(cells, mark)| cells.iter().map(move |cell| format!(" {cell} {mark}")))
        .collect();
    format!(
        "gogui-gfx:\ndfpn\nVAR\nLABEL{labels}\nTEXT {} nodes, {} moves open\n\n",
        progress.nodes,
        progress.open.len()
    )
}

pub fn winner(session: &mut Session, arguments: Arguments) -> Reply {
    let winner = session.solve(arguments, Wanted::Winner)?.winner;
    Ok(winner.map_or("empty".to_owned(), |winner| winner.to_string()))
}

/// A part of the list would pass for the whole, so a search that was stopped is a failure.
pub fn winning_moves(session: &mut Session, arguments: Arguments) -> Reply {
    let solution = session.solve(arguments, Wanted::EveryMove)?;
    let (found, open) = (joined(&solution.winning_moves), solution.unsettled.len());
    ensure!(
        solution.winner.is_some() && open == 0,
        "not solved: {open} moves are open; winning so far: {}",
        if found.is_empty() { "none" } else { &found }
    );
    Ok(found)
}

pub fn line(session: &mut Session, arguments: Arguments) -> Reply {
    let solution = session.solve(arguments, Wanted::Winner)?;
    ensure!(solution.winner.is_some(), "not solved");
    Ok(joined(solution.pv))
}
