//! A search as the lines that HexGui and KataHex's clients draw while it runs.

use std::time::{Duration, Instant};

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

/// One line of `info move ...` groups, or nothing if no move has been tried.
fn info_line(report: &Report, rates: impl Fn(f32, f32) -> String) -> String {
    let groups = rated_moves(report).enumerate().map(|(order, (found, rate))| {
        let rates = rates(rate, found.prior.unwrap_or(0.0));
        format!(
            "info move {} visits {} {rates} order {order} pv {}",
            found.cell,
            found.visits.max(1),
            joined(&found.pv)
        )
    });
    let line = joined(groups);
    if line.is_empty() { line } else { line + "\n" }
}

pub(super) fn kata_line(report: &Report) -> String {
    info_line(report, |rate, prior| {
        let utility = 2.0 * rate - 1.0;
        format!(
            "utility {utility:.4} winrate {rate:.4} scoreMean 0 scoreStdev 0 scoreLead 0 scoreSelfplay 0 \
             prior {prior:.4} lcb {rate:.4} utilityLcb {utility:.4}"
        )
    })
}

pub(super) fn leela_line(report: &Report) -> String {
    info_line(report, |rate, prior| {
        format!("winrate {0:.0} prior {1:.0} lcb {0:.0}", rate * 1e4, prior * 1e4)
    })
}

/// A block for HexGui with the best moves, or nothing if no move has been tried.
pub(super) fn kata_block(report: &Report) -> String {
    const SHOWN_MOVES: usize = 12;
    let mut shown = report.clone();
    shown.moves.truncate(SHOWN_MOVES);
    let line = info_line(&shown, |rate, _| format!("winrate {rate:.4} scoreLead 0"));
    if line.is_empty() { line } else { format!("gogui-gfx:\nkata\n{line}\n") }
}
