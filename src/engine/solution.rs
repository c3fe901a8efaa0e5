//! A solver's report, by kind of move.

use crate::game::{Cell, Color, Position};
use crate::search::Report;

/// What the solver has proved of a position.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Solution {
    /// The winner with best play: `None` if a limit came first.
    pub winner: Option<Color>,
    /// The moves proved to win, in row order. A finished game has none.
    pub winning_moves: Vec<Cell>,
    /// The moves proved neither to win nor to lose.
    pub unsettled: Vec<Cell>,
    /// Best play from both sides, up to where the winner's connections speak for themselves.
    pub pv: Vec<Cell>,
    /// The positions that were examined.
    pub nodes: u64,
}

impl Solution {
    pub(crate) fn of(position: &Position, report: Report) -> Solution {
        let winner_after =
            |cell| report.moves.iter().find(|found| found.cell == cell).and_then(|it| it.proven);
        let is_over = position.winner().is_some();
        let cells = |winner| {
            let empty = position.empty_cells().filter(|_| !is_over);
            empty.filter(|&cell| winner_after(cell) == winner).collect()
        };
        Solution {
            winner: report.proven,
            winning_moves: cells(Some(report.to_move)),
            unsettled: cells(None),
            pv: report.proof_line,
            nodes: report.nodes,
        }
    }
}
