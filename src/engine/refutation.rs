//! A winning reply to each move that a solve has proven to lose.

use std::collections::BTreeMap;

use super::stopwatch::Stopwatch;
use super::{Engine, Limits, Progress, Request};
use crate::game::{Cell, Position};
use crate::search::Report;

impl Engine {
    /// Most replies come with the report. The others are solved for, as far as `limits` last, and
    /// their nodes are added to the report's.
    pub(crate) fn refute(
        &mut self,
        position: &Position,
        report: &mut Report,
        limits: Limits,
        mut watch: impl FnMut(&Progress) -> bool,
    ) -> BTreeMap<Cell, Cell> {
        let (stopwatch, mut nodes, mut is_stopped) = (Stopwatch::start(), 0, false);
        let mut replies = BTreeMap::new();
        let winner = Some(position.to_move().opponent());
        for lost in report.moves.iter().filter(|found| found.proven == winner) {
            let left = limits.after(stopwatch.elapsed(), nodes);
            let reply = lost.pv.get(1).copied().or_else(|| {
                if is_stopped || left.is_spent() {
                    return None;
                }
                let request = Request::winner(&position.after(lost.cell)).within(left);
                let solved = self.run(&request, |progress| {
                    is_stopped |= !watch(progress);
                    !is_stopped
                });
                nodes += solved.nodes;
                solved.proven.and(solved.proof_line.first().copied())
            });
            replies.extend(reply.map(|reply| (lost.cell, reply)));
        }
        report.nodes += nodes;
        replies
    }
}
