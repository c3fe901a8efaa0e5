//! What a caller sees of work under way.

use std::time::Duration;

use crate::search::Report;

/// Is shown the work every few milliseconds, and answers whether it may go on.
pub(crate) type Watch<'a> = dyn FnMut(&Progress) -> bool + 'a;

/// A moment in an analysis, or in the choice of a move.
pub struct Progress<'a> {
    pub(super) report: Option<&'a dyn Fn() -> Report>,
    pub(super) elapsed: Duration,
}

impl Progress<'_> {
    /// The time since the work began.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// What is known so far, worked out on each call. An analysis always has a report. A first move
    /// under the swap rule has none, since it is chosen by analyses of other positions.
    pub fn report(&self) -> Option<Report> {
        self.report.map(|report| report())
    }
}
