//! What a search has found, read off its root.

use std::cmp::Ordering;

use serde::Serialize;

use super::Outcome;
use super::node::{Edge, Node};
use super::select::Selector;
use crate::game::{Cell, Color, Position};

/// What is known of a position.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The colour to move, whose win rates these are.
    pub to_move: Color,
    /// The visits behind the report.
    pub visits: u64,
    /// The mover's chance to win, from 0 to 1.
    pub win_rate: f32,
    /// The winner, if that is proven.
    pub proven: Option<Color>,
    /// The candidate moves, best first. A finished game has none.
    pub moves: Vec<Candidate>,
    /// The positions that the solver examined.
    #[serde(skip)]
    pub nodes: u64,
    /// The main line of the solver's proof. It is empty where connections alone prove a loss.
    #[serde(skip)]
    pub(crate) proof_line: Vec<Cell>,
}

/// One move of a [`Report`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Candidate {
    /// Where the stone goes.
    #[serde(rename = "move")]
    pub cell: Cell,
    /// The visits that went through this move.
    pub visits: u64,
    /// The mover's chance to win after it, unless it was never tried.
    pub win_rate: Option<f32>,
    /// The evaluator's probability that it is the best move, where it was asked.
    pub prior: Option<f32>,
    /// The winner after it, if that is proven.
    pub proven: Option<Color>,
    /// The expected line, starting with this move.
    pub pv: Vec<Cell>,
    /// The visits after each move of the tree's own line.
    #[serde(skip)]
    pub(crate) pv_visits: Vec<u64>,
}

impl Candidate {
    /// The bound on the win rate that moves are chosen by.
    pub(crate) fn lower_bound(&self) -> Option<f32> {
        let doubt = if self.proven.is_some() { 0.0 } else { doubt(self.visits) / 2.0 };
        Some((self.win_rate? - doubt).max(0.0))
    }
}

/// How far below its mean a value from -1 to 1 is taken to be.
pub(crate) fn doubt(visits: u64) -> f32 {
    1.0 / (visits.max(1) as f32).sqrt()
}

impl Report {
    /// One colour's chance to win.
    pub fn win_rate_of(&self, color: Color) -> f32 {
        if color == self.to_move { self.win_rate } else { 1.0 - self.win_rate }
    }

    /// The report on a game that `winner` has won already.
    pub(crate) fn finished(to_move: Color, winner: Color) -> Report {
        Report {
            to_move,
            visits: 0,
            win_rate: f32::from(winner == to_move),
            proven: Some(winner),
            moves: Vec::new(),
            nodes: 0,
            proof_line: Vec::new(),
        }
    }
}

/// One move of the root, with values from the root's side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RootMove {
    pub cell: Cell,
    pub visits: u64,
    pub value: Option<f32>,
    pub prior: f32,
    /// Whether the move is proven to win or to lose.
    pub wins: Option<bool>,
}

/// The root of a search that may be running.
#[derive(Clone, Copy)]
pub(crate) struct RootView<'a> {
    pub(super) root: Node<'a>,
    pub(super) position: &'a Position,
    pub(super) selector: &'a Selector,
    pub(super) known_lost: bool,
    pub(super) is_restricted: bool,
}

impl RootView<'_> {
    pub fn visits(&self) -> u64 {
        self.root.visits()
    }

    /// The evaluator's value of the position, before any search.
    pub fn first_value(&self) -> f32 {
        self.root.first_value()
    }

    /// Whether the mover is proven to win or to lose.
    pub fn wins(&self) -> Option<bool> {
        let proven = self.root.proof().map(|proof| matches!(proof, Outcome::Won { .. }));
        // A move that was left out may win.
        proven.filter(|&wins| wins || !self.is_restricted).or(self.known_lost.then_some(false))
    }

    /// The moves in the order of their priors. Only a root that is proven won may have none.
    pub fn moves(&self) -> impl Iterator<Item = RootMove> {
        self.root.edges().map(|edge| self.describe(edge))
    }

    fn describe(&self, edge: Edge) -> RootMove {
        let wins = wins_by(self.root, edge);
        let estimate = self.root.child(edge.data).map(|child| -child.value());
        RootMove {
            cell: self.cell(edge.data.cell()),
            visits: edge.visits(),
            value: wins.map(|wins| if wins { 1.0 } else { -1.0 }).or(estimate),
            prior: self.selector.weight(edge.data.score()) * self.root.prior_scale(),
            wins,
        }
    }

    /// The moves, best first.
    pub fn ranked_moves(&self) -> Vec<RootMove> {
        let mut edges: Vec<_> = self
            .root
            .edges()
            .map(|edge| (Rank::of(self.root, edge), self.describe(edge)))
            .collect();
        edges.sort_by(|(a, _), (b, _)| b.compare(a));
        edges.into_iter().map(|(_, described)| described).collect()
    }

    pub fn best_move(&self) -> Option<Cell> {
        best_cell(self.root).map(|cell| self.cell(cell))
    }

    fn cell(&self, index: u16) -> Cell {
        self.position.size().cell(index.into())
    }

    pub fn report(&self) -> Report {
        let mover = self.position.to_move();
        let winner = |wins| if wins { mover } else { mover.opponent() };
        let rate = |value: f32| (value + 1.0) / 2.0;
        let candidate = |described: RootMove| {
            // Where the root is lost, so is every move, whatever its visits say.
            let wins = described.wins.or(self.wins().filter(|&wins| !wins));
            let (pv, pv_visits) = self.line(described.cell);
            Candidate {
                cell: described.cell,
                visits: described.visits,
                win_rate: wins.map(f32::from).or(described.value.map(rate)),
                prior: Some(described.prior),
                proven: wins.map(winner),
                pv,
                pv_visits,
            }
        };
        let mut moves: Vec<_> = self.ranked_moves().into_iter().map(candidate).collect();

        // A proof by connections names a move that may have no edge, or an unproven child.
        if let Some(Outcome::Won { cell, .. }) = self.root.proof() {
            let cell = self.cell(cell);
            let listed = moves
                .iter()
                .position(|listed| listed.cell == cell)
                .map(|place| moves.remove(place));
            let (visits, prior) = listed.map_or((0, None), |listed| (listed.visits, listed.prior));
            let (pv, pv_visits) = self.line(cell);
            moves.insert(
                0,
                Candidate {
                    cell,
                    visits,
                    win_rate: Some(1.0),
                    prior,
                    proven: Some(mover),
                    pv,
                    pv_visits,
                },
            );
        }
        let win_rate =
            moves.first().and_then(|best| best.win_rate).unwrap_or(rate(self.root.value()));
        Report {
            to_move: mover,
            visits: self.visits(),
            win_rate,
            proven: self.wins().map(winner),
            moves,
            nodes: 0,
            proof_line: Vec::new(),
        }
    }

    /// The expected line, and the visits after each of its moves.
    fn line(&self, first: Cell) -> (Vec<Cell>, Vec<u64>) {
        let (mut node, mut line) = (self.root, Vec::new());
        let mut next = Some(self.position.size().index(first) as u16);
        while let Some(cell) = next {
            let edge = node.edge_to(cell);
            line.push((self.cell(cell), edge.map_or(0, Edge::visits)));
            let Some(child) = edge.and_then(|edge| node.child(edge.data)) else { break };
            node = child;
            next = best_cell(node).filter(|_| node.visits() > 1 || node.proof().is_some());
        }
        line.into_iter().unzip()
    }
}

/// Whether a move is proven to win or to lose.
fn wins_by(node: Node, edge: Edge) -> Option<bool> {
    let proof = node.child(edge.data).and_then(Node::proof);
    proof.map(|proof| proof.value() < 0.0).or(edge.data.is_refuted().then_some(false))
}

fn best_cell(node: Node) -> Option<u16> {
    if let Some(Outcome::Won { cell, .. }) = node.proof() {
        return Some(cell);
    }
    let ranked = node.edges().map(|edge| (Rank::of(node, edge), edge.data.cell()));
    ranked.min_by(|(a, _), (b, _)| b.compare(a)).map(|(_, cell)| cell)
}

/// A move with one in this many of its node's visits has a value that can be trusted.
pub(crate) const TRUSTED_SHARE: u64 = 10;

/// How good a move is to play. Well-tried moves come first, by a lower bound on their values, since
/// visits lag behind a change of mind. Among refuted moves, the best took the most visits to refute,
/// and then lasts longest.
#[derive(Default)]
struct Rank {
    proven_value: f32,
    lower_bound: Option<f32>,
    visits: u64,
    tie_break: f32,
}

impl Rank {
    fn of(node: Node, edge: Edge) -> Rank {
        let (child, visits) = (node.child(edge.data), edge.visits());
        let Some(wins) = wins_by(node, edge) else {
            let rank = |child: Node| Rank::unproven(-child.value(), visits, node.visits());
            return child.map(rank).unwrap_or_default();
        };
        let proven_value = if wins { 1.0 } else { -1.0 };
        let plies = child.and_then(Node::proof).map_or(0, Outcome::plies);
        Rank {
            proven_value,
            lower_bound: None,
            visits,
            tie_break: -proven_value * f32::from(plies),
        }
    }

    fn unproven(value: f32, visits: u64, all_visits: u64) -> Rank {
        let is_trusted = visits * TRUSTED_SHARE >= all_visits;
        let lower_bound = is_trusted.then(|| value - doubt(visits));
        Rank { proven_value: 0.0, lower_bound, visits, tie_break: value }
    }

    fn compare(&self, other: &Rank) -> Ordering {
        let bound = |rank: &Rank| rank.lower_bound.unwrap_or(f32::MIN);
        let by_proof = self.proven_value.total_cmp(&other.proven_value);
        by_proof
            .then(bound(self).total_cmp(&bound(other)))
            .then(self.visits.cmp(&other.visits))
            .then(self.tie_break.total_cmp(&other.tie_break))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_with_fewer_visits_leads_only_if_it_is_well_tried_and_clearly_better() {
        let leader = Rank::unproven(0.1, 600, 1000);
        let leads = |value, visits| Rank::unproven(value, visits, 1000).compare(&leader).is_gt();
        assert!(leads(0.2, 300));
        assert!(!leads(0.11, 300));
        assert!(!leads(0.9, 50));
    }
}
