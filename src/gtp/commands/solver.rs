//! The `dfpn-*` commands.

use std::time::Duration;

use anyhow::ensure;

use super::{Arguments, Reply, Session};
use crate::engine::{Request, Solution};
use crate::game::Position;
use crate::gtp::graphics::Ticker;
use crate::gtp::notation::Notation;
use crate::gtp::session::{SolverSettings, send};
use crate::search::Report;

impl Session {
    fn solve(
        &mut self,
        arguments: Arguments,
        ask: fn(&Position) -> Request,
    ) -> anyhow::Result<(Solution, Notation)> {
        let position = self.position_for(arguments)?;
        let SolverSettings { shows_progress, seconds, threads } = self.solver;
        let mut request = ask(&position).unlimited();
        if seconds > 0.0 {
            request = request.time(Duration::from_secs_f64(seconds));
        }
        if threads > 0 {
            self.engine.start_threads(threads)?;
            request = request.on_threads(threads);
        }
        let (notation, goes_on) = (self.notation_in(&position), self.patience());
        let mut ticker = Ticker::new(Ticker::HEXGUI_INTERVAL);
        let report = self.engine.run(&request, |progress| {
            let report = (shows_progress && ticker.is_due()).then(|| progress.report()).flatten();
            report.is_none_or(|it| send(&mut self.output, &progress_block(&it, notation)).is_ok())
                && goes_on()
        });
        Ok((Solution::of(&position, report), notation))
    }
}

fn progress_block(report: &Report, notation: Notation) -> String {
    let mark =
        |proven: Option<_>| proven.map_or("?", |it| if it == report.to_move { "W" } else { "L" });
    let labels: String = report
        .moves
        .iter()
        .map(|found| format!(" {} {}", notation.name(found.cell), mark(found.proven)))
        .collect();
    let open = report.moves.iter().filter(|found| found.proven.is_none()).count();
    format!(
        "gogui-gfx:\ndfpn\nVAR\nLABEL{labels}\nTEXT {} nodes, {open} moves open\n\n",
        report.nodes
    )
}

pub fn winner(session: &mut Session, arguments: Arguments) -> Reply {
    let winner = session.solve(arguments, Request::winner)?.0.winner;
    Ok(winner.map_or("empty".to_owned(), |winner| winner.to_string()))
}

/// A part of the list would pass for the whole, so a search that was stopped is a failure.
pub fn winning_moves(session: &mut Session, arguments: Arguments) -> Reply {
    let (solution, notation) = session.solve(arguments, Request::winning_moves)?;
    let (found, open) = (notation.names(solution.winning_moves), solution.unsettled.len());
    ensure!(
        solution.winner.is_some() && open == 0,
        "not solved: {open} moves are open; winning so far: {}",
        if found.is_empty() { "none" } else { &found }
    );
    Ok(found)
}

pub fn line(session: &mut Session, arguments: Arguments) -> Reply {
    let (solution, notation) = session.solve(arguments, Request::winner)?;
    ensure!(solution.winner.is_some(), "not solved");
    Ok(notation.names(solution.pv))
}
