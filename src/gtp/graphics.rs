//! A search as the lines that HexGui and KataHex's clients draw while it runs.

use std::time::{Duration, Instant};

use super::notation::Notation;
use crate::search::{Candidate, Report};

/// Says when the next picture is due.
pub(super) struct Ticker {
    interval: Duration,
    last: Instant,
}

impl Ticker {
    pub const HEXGUI_INTERVAL: Duration = Duration::from_millis(500);

    pub fn new(interval: Duration) -> Ticker {
        Ticker { interval, last: Instant::now() }
    }

    pub fn is_due(&mut self) -> bool {
        let due = self.last.elapsed() >= self.interval;
        if due {
            self.last = Instant::now();
        }
        due
    }
}

pub(super) fn joined<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

/// The moves that have a win rate, best first, each with that rate.
pub(super) fn rated_moves(report: &Report) -> impl Iterator<Item = (&Candidate, f32)> {
    report.moves.iter().filter_map(|found| Some((found, found.win_rate?)))
}

#[derive(Clone, Copy)]
pub(super) enum Dialect {
    Kata,
    Leela,
    HexGui,
}

/// What goes into a line of `info move ...` groups.
pub(super) struct InfoLines {
    dialect: Dialect,
    pub notation: Notation,
    /// Untried moves make up this number.
    pub least_moves: usize,
    pub most_moves: usize,
    pub has_pv_visits: bool,
}

impl InfoLines {
    pub fn new(dialect: Dialect, notation: Notation) -> InfoLines {
        InfoLines {
            dialect,
            notation,
            least_moves: 0,
            most_moves: usize::MAX,
            has_pv_visits: false,
        }
    }

    /// One line, or nothing if it would have no move.
    pub fn draw(&self, report: &Report) -> String {
        let rated = report.moves.iter().filter(|found| found.win_rate.is_some());
        let untried = report.moves.iter().filter(|found| found.win_rate.is_none());
        let count = rated.clone().count().max(self.least_moves).min(self.most_moves);
        let shown = rated.chain(untried).take(count).enumerate();
        let line = joined(shown.map(|(order, found)| self.group(report, found, order)));
        if line.is_empty() { line } else { line + "\n" }
    }

    fn group(&self, report: &Report, found: &Candidate, order: usize) -> String {
        // Clients drop a move with no visits, even a proven one.
        let visits = found.visits.max(found.win_rate.is_some().into());
        let (rate, prior) = (found.win_rate.unwrap_or(report.win_rate), found.prior.unwrap_or(0.0));
        let bound = found.lower_bound().unwrap_or(0.0);
        let rates = match self.dialect {
            Dialect::Kata => format!(
                "utility {:.4} winrate {rate:.4} scoreMean 0 scoreStdev 0 scoreLead 0 scoreSelfplay 0 \
                 prior {prior:.4} lcb {bound:.4} utilityLcb {:.4}",
                2.0 * rate - 1.0,
                2.0 * bound - 1.0
            ),
            Dialect::Leela => {
                format!("winrate {:.0} prior {:.0} lcb {:.0}", rate * 1e4, prior * 1e4, bound * 1e4)
            }
            Dialect::HexGui => format!("winrate {rate:.4} scoreLead 0"),
        };
        let (name, line) = (self.notation.name(found.cell), self.notation.names(found.pv.clone()));
        let mut group = format!("info move {name} visits {visits} {rates} order {order} pv {line}");
        if self.has_pv_visits {
            let later =
                (1..found.pv.len()).map(|ply| found.pv_visits.get(ply).copied().unwrap_or(0));
            group += &format!(" pvVisits {}", joined([visits].into_iter().chain(later)));
        }
        group
    }
}

/// A block for HexGui with the best moves, or nothing if no move has been tried.
pub(super) fn kata_block(report: &Report, notation: Notation) -> String {
    let line =
        InfoLines { most_moves: 12, ..InfoLines::new(Dialect::HexGui, notation) }.draw(report);
    if line.is_empty() { line } else { format!("gogui-gfx:\nkata\n{line}\n") }
}
