//! Joins the entries into a graph, and backs their values and proofs up through it.

use std::collections::HashMap;

use super::entry::{Entry, Searched, canonical, half_turned};
use crate::game::{Cell, Position};
use crate::search;

pub(super) struct Node {
    pub entry: Entry,
    /// Best first, and at least one.
    pub edges: Vec<Edge>,
    pub win_rate: f32,
    pub wins: Option<bool>,
    /// Those of its own search, and of the searches below it.
    pub visits: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub cell: Cell,
    pub child: Option<usize>,
    pub visits: u64,
    pub win_rate: Option<f32>,
    pub prior: Option<f32>,
    pub wins: Option<bool>,
}

/// `entries` go by their number of stones, and `index` has their places.
pub(super) fn back_up(entries: Vec<Entry>, index: &HashMap<Position, usize>) -> Vec<Node> {
    let mut nodes: Vec<Node> = entries.into_iter().map(Node::new).collect();
    for child in (0..nodes.len()).rev() {
        nodes[child].settle();
        let Node { win_rate, wins, visits, .. } = nodes[child];
        for (parent, cell) in parents(&nodes[child].entry.position, index) {
            let edge = nodes[parent].edge_mut(cell);
            (edge.child, edge.visits) = (Some(child), edge.visits.max(visits));
            if edge.wins.is_none() {
                (edge.win_rate, edge.wins) = (Some(1.0 - win_rate), wins.map(|wins| !wins));
            }
        }
    }
    nodes
}

/// Every move in the book that leads to a position, whether its own search listed it or not.
fn parents(position: &Position, index: &HashMap<Position, usize>) -> Vec<(usize, Cell)> {
    let (size, last_mover) = (position.size(), position.to_move().opponent());
    let mut found = Vec::new();
    for stone in position.stones(last_mover) {
        let mut before = position.with_to_move(last_mover);
        before.put(stone, None);
        let (before, symmetry) = canonical(&before);
        if let Some(&parent) = index.get(&before) {
            let cell = symmetry.apply(size, stone);
            found.push((parent, cell));
            found.extend((half_turned(&before) == before).then(|| (parent, size.half_turn(cell))));
        }
    }
    found
}

impl Node {
    fn new(entry: Entry) -> Node {
        // A move with few visits is marked down, or minimax would pick the luckiest estimate.
        let doubt = |found: &Searched| search::doubt(found.visits) / 2.0;
        let best = entry.moves[0];
        let edge = |found: &Searched| {
            let wins = found.wins.or(entry.wins.filter(|&wins| !wins));
            let cautious = |rate: f32| {
                let rate = rate - (doubt(found) - doubt(&best)).max(0.0);
                rate.min(best.win_rate.unwrap_or(1.0)).max(0.0)
            };
            let win_rate = wins.map(f32::from).or(found.win_rate.map(cautious));
            let Searched { cell, visits, prior, .. } = *found;
            Edge { cell, child: None, visits, win_rate, prior, wins }
        };
        let edges = entry.moves.iter().map(edge).collect();
        Node { edges, win_rate: 0.0, wins: entry.wins, visits: entry.visits, entry }
    }

    fn edge_mut(&mut self, cell: Cell) -> &mut Edge {
        let place = self.edges.iter().position(|edge| edge.cell == cell).unwrap_or_else(|| {
            let wins = self.wins.filter(|&wins| !wins);
            let win_rate = wins.map(f32::from);
            self.edges.push(Edge { cell, child: None, visits: 0, win_rate, prior: None, wins });
            self.edges.len() - 1
        });
        &mut self.edges[place]
    }

    /// Takes the best edge's value, once all children have theirs.
    fn settle(&mut self) {
        let class = |edge: &Edge| edge.wins.map_or(1, |wins| 2 * u8::from(wins));
        let rate = |edge: &Edge| edge.win_rate.unwrap_or(-1.0);
        self.edges.sort_by(|a, b| class(b).cmp(&class(a)).then(rate(b).total_cmp(&rate(a))));
        let best = self.edges[0];
        self.wins =
            best.wins.filter(|&wins| wins || self.entry.is_complete || self.wins == Some(false));
        self.win_rate = best.win_rate.unwrap_or(0.0);
        let visits = self.edges.iter().fold(1u64, |sum, edge| sum.saturating_add(edge.visits));
        self.visits = self.visits.max(visits);
    }
}
