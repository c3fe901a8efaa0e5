//! Commands that show what the search and the evaluator think.

use anyhow::bail;

use super::{Arguments, Reply, Session};
use crate::engine::Request;
use crate::game::{Cell, Color};
use crate::gtp::graphics::{joined, rated_moves};
use crate::gtp::notation::Notation;
use crate::search::Report;

/// More labels than this only clutter the board.
const MOST_LABELS: usize = 20;
const LEAST_SHOWN_PRIOR: f32 = 0.001;

impl Session {
    fn search_for(&mut self, arguments: Arguments) -> anyhow::Result<(Report, Notation)> {
        let (position, goes_on) = (self.position_for(arguments)?, self.patience());
        let report = self.engine.run(&Request::analysis(&position), |_| goes_on());
        Ok((report, self.notation_in(&position)))
    }

    /// As in KataHex, an odd symmetry is the half turn.
    fn raw_block(&self, symmetry: u8) -> String {
        let position = self.game.position();
        let (size, report) = (position.size(), self.engine.raw_report(position, symmetry % 2 == 1));
        let (white_wins, empty) =
            (report.win_rate_of(Color::White), position.empty_cells().count());
        let prior = |cell| match report.moves.iter().find(|found| found.cell == cell) {
            Some(found) => found.prior.unwrap_or(0.0),
            // In a finished game no move is better than another.
            None => f32::from(position.stone(cell).is_none()) / empty.max(1) as f32,
        };
        let row = |row| {
            joined((0..size.width()).map(|column| format!("{:.6}", prior(Cell::at(column, row)))))
                + "\n"
        };
        let rows: String = (0..size.height()).map(row).collect();
        format!(
            "symmetry {symmetry}\nwhiteWin {white_wins:.6}\nwhiteLoss {:.6}\npolicy\n{rows}policyPass {:.6}",
            1.0 - white_wins,
            f32::from(empty == 0)
        )
    }
}

pub fn policy(session: &mut Session, arguments: Arguments) -> Reply {
    let position = session.position_for(arguments)?;
    let moves = session.engine.raw_report(&position, false).moves;
    let labels = moves.into_iter().take(MOST_LABELS).filter_map(|found| {
        let prior = found.prior.filter(|&prior| prior >= LEAST_SHOWN_PRIOR)?;
        Some(format!("{} {:.1}", session.notation_in(&position).name(found.cell), 100.0 * prior))
    });
    Ok(joined(labels))
}

pub fn win_rates(session: &mut Session, arguments: Arguments) -> Reply {
    let (report, notation) = session.search_for(arguments)?;
    let labels = rated_moves(&report).take(MOST_LABELS).map(|(found, rate)| {
        let label = match found.proven {
            Some(winner) if winner == report.to_move => "win".to_owned(),
            Some(_) => "loss".to_owned(),
            None if found.visits < 1000 => format!("{:.0}%@{}", 100.0 * rate, found.visits),
            None => format!("{:.0}%@{}k", 100.0 * rate, found.visits / 1000),
        };
        format!("{} {label}", notation.name(found.cell))
    });
    Ok(joined(labels))
}

pub fn best_line(session: &mut Session, arguments: Arguments) -> Reply {
    let (report, notation) = session.search_for(arguments)?;
    Ok(notation.names(report.moves.into_iter().take(1).flat_map(|best| best.pv)))
}

pub fn raw_network(session: &mut Session, arguments: Arguments) -> Reply {
    let word = arguments.0.first().map_or("0", String::as_str);
    match word.parse() {
        Ok(symmetry @ 0..8) => Ok(session.raw_block(symmetry)),
        _ if word.eq_ignore_ascii_case("all") => {
            Ok([0, 1].map(|it| session.raw_block(it)).join("\n"))
        }
        _ => bail!("a symmetry is a number from 0 to 7 or all, not {word:?}"),
    }
}
