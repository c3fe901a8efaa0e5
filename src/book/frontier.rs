//! Chooses the positions to search next: the ends of the lines that two good players would most
//! likely reach (drop-out expansion; Lincke 2000).

use std::collections::HashSet;

use super::Book;
use super::entry::canonical;
use super::minimax::{Edge, Node};
use crate::game::Position;
use crate::store::Shard;

/// A line's cost is its length, and this many plies more for each logit that its moves give away.
const PLIES_PER_LOGIT: f32 = 8.0;
/// The same for each factor of e by which a move's prior is below 1, since values can be flat.
const PLIES_PER_SURPRISE: f32 = 0.3;

impl Book {
    /// Up to `count` new, unfinished positions, the most needed first. Every first move comes before
    /// any reply, and a shard has its part of the first moves with all that follows them. None is left
    /// once those are proven.
    pub fn frontier(&self, count: usize, shard: Shard) -> Vec<Position> {
        let empty = Position::new(self.size);
        let Some(&root) = self.index.get(&empty) else { return vec![empty] };
        let mut costs = vec![f32::INFINITY; self.nodes.len()];
        let mut ends = Vec::new();

        let (first, area) = (&self.nodes[root], self.size.area());
        let rates = || first.edges.iter().filter_map(|edge| edge.win_rate);
        let least_imbalance = rates().map(|rate| logit(rate).abs()).fold(f32::MAX, f32::min);
        // A half turn maps the first half of the cells onto the second.
        for cell in shard.jobs(area.div_ceil(2) as u64).map(|job| self.size.cell(job as usize)) {
            match first.edges.iter().find(|edge| edge.cell == cell) {
                Some(&Edge { child: Some(child), win_rate: Some(rate), .. }) => {
                    // A first move matters if it is good with the swap rule, or without it.
                    let without_swap = logit(first.win_rate) - logit(rate);
                    let with_swap = logit(rate).abs() - least_imbalance;
                    costs[child] = PLIES_PER_LOGIT * without_swap.min(with_swap);
                }
                _ => ends.push((-1.0, root, cell)),
            }
        }
        for (place, node) in self.nodes.iter().enumerate() {
            let cost = costs[place];
            let is_open = |edge: &&Edge| node.wins.is_none() && edge.wins.is_none();
            for edge in node.edges.iter().filter(is_open).filter(|_| cost.is_finite()) {
                let cost = cost + cost_of(node, edge);
                match edge.child {
                    Some(child) => costs[child] = costs[child].min(cost),
                    None => ends.push((cost, place, edge.cell)),
                }
            }
        }

        ends.sort_by(|a, b| a.0.total_cmp(&b.0));
        let after =
            |(_, place, cell): (f32, usize, _)| self.nodes[place].entry.position.after(cell);
        let mut chosen = HashSet::new();
        let is_new = |next: &Position| next.winner().is_none() && chosen.insert(canonical(next).0);
        ends.into_iter().map(after).filter(is_new).take(count).collect()
    }
}

fn cost_of(node: &Node, edge: &Edge) -> f32 {
    let loss = logit(node.win_rate) - logit(edge.win_rate.unwrap_or(0.0));
    let surprise = -libm::logf(edge.prior.unwrap_or(0.0).max(1e-3));
    1.0 + PLIES_PER_LOGIT * loss + PLIES_PER_SURPRISE * surprise
}

/// Finite, even for a proof.
fn logit(rate: f32) -> f32 {
    libm::logf((rate + 0.01) / (1.01 - rate))
}
