//! An opening book: searched positions, with their values backed up by minimax.
//!
//! A position stands for its half turn too, and on a square board for its mirror with the colours
//! exchanged, which is what a swap makes of it. Rates and proofs are the mover's.

mod entry;
mod file;
mod frontier;
mod minimax;
mod shipped;
#[cfg(all(test, feature = "cli"))]
mod tests;

use std::collections::HashMap;

pub(crate) use entry::Entry;
pub(crate) use file::BookFile;

use crate::game::{Cell, Color, Position, Size};
use crate::search::{Candidate, Report};
use entry::canonical;
use minimax::{Edge, Node};

/// A first move this near to the evenest is as good, and gives the games some variety.
const EVEN_ENOUGH: f32 = 0.01;

pub(crate) struct Book {
    size: Size,
    /// By their number of stones, so a node comes before its children.
    nodes: Vec<Node>,
    index: HashMap<Position, usize>,
}

impl Book {
    /// Of two entries for one position, the one that knows more is kept.
    pub fn new(size: Size, mut entries: Vec<Entry>) -> Book {
        entries.sort_by_cached_key(|entry| {
            let position = &entry.position;
            (position.stone_count(), position.key(), std::cmp::Reverse(entry.knowledge()))
        });
        entries.dedup_by(|later, first| later.position == first.position);
        let index = entries.iter().map(|entry| entry.position.clone()).zip(0..).collect();
        Book { size, nodes: minimax::back_up(entries, &index), index }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn entries(&self) -> impl ExactSizeIterator<Item = &Entry> {
        self.nodes.iter().map(|node| &node.entry)
    }

    /// Whether an entry is for a new position, or knows more of it.
    pub fn would_gain(&self, entry: &Entry) -> bool {
        let known = self.index.get(&entry.position).map(|&place| &self.nodes[place].entry);
        known.is_none_or(|known| known.knowledge() < entry.knowledge())
    }

    pub fn with(self, more: Vec<Entry>) -> Book {
        Book::new(self.size, self.nodes.into_iter().map(|node| node.entry).chain(more).collect())
    }

    /// What the book knows of a position, with no swap to come.
    pub fn report(&self, position: &Position) -> Option<Report> {
        let (standing_for, symmetry) = canonical(position);
        let (node, mover) = (&self.nodes[*self.index.get(&standing_for)?], position.to_move());
        let winner = |wins| if wins { mover } else { mover.opponent() };
        let candidate = |edge: &Edge| {
            let cell = symmetry.apply(self.size, edge.cell);
            Candidate {
                cell,
                visits: edge.visits,
                win_rate: edge.win_rate,
                prior: edge.prior,
                proven: edge.wins.map(winner),
                pv: self.line(position, cell),
                pv_visits: Vec::new(),
            }
        };
        Some(Report {
            to_move: mover,
            visits: node.visits,
            win_rate: node.win_rate,
            proven: node.wins.map(winner),
            moves: node.edges.iter().map(candidate).collect(),
            nodes: 0,
            proof_line: Vec::new(),
        })
    }

    /// The report, if a player can go by it: not where the book has refuted all the moves that it
    /// rates, and others are left.
    pub fn advice(&self, position: &Position) -> Option<Report> {
        let is_sound = |best: &Candidate, proven| best.win_rate.is_some() && best.proven == proven;
        self.report(position).filter(|report| is_sound(&report.moves[0], report.proven))
    }

    fn line(&self, position: &Position, first: Cell) -> Vec<Cell> {
        let (mut position, mut line) = (position.after(first), vec![first]);
        loop {
            let (standing_for, symmetry) = canonical(&position);
            let Some(&place) = self.index.get(&standing_for) else { return line };
            let cell = symmetry.apply(self.size, self.nodes[place].edges[0].cell);
            line.push(cell);
            position = position.after(cell);
        }
    }

    /// The empty board under the swap rule, where White takes whichever side is better.
    pub fn first_moves_under_swap(&self) -> Option<Report> {
        let mut report = self.report(&Position::new(self.size))?;
        for found in &mut report.moves {
            found.win_rate = found.win_rate.map(|rate| rate.min(1.0 - rate));
            found.proven = found.proven.map(|_| Color::White);
            found.pv.truncate(1);
        }
        let rank = |found: &Candidate| (found.proven.is_none(), found.win_rate.unwrap_or(0.0));
        report
            .moves
            .sort_by(|a, b| rank(b).0.cmp(&rank(a).0).then(rank(b).1.total_cmp(&rank(a).1)));
        let is_settled = report.moves.len() == self.size.area() && report.moves[0].proven.is_some();
        report.win_rate = report.moves[0].win_rate.unwrap_or(0.5);
        report.proven = is_settled.then_some(Color::White);
        Some(report)
    }

    /// The best first moves under the swap rule, among those that have had a search of their own.
    pub fn even_first_moves(&self) -> Vec<Cell> {
        let empty = Position::new(self.size);
        let moves = self.first_moves_under_swap().map_or_else(Vec::new, |report| report.moves);
        let best = moves.first().and_then(|best| best.win_rate).unwrap_or(0.0);
        let is_even = |found: &&Candidate| found.win_rate >= Some(best - EVEN_ENOUGH);
        let is_searched = |&cell: &Cell| self.index.contains_key(&canonical(&empty.after(cell)).0);
        moves.iter().filter(is_even).map(|found| found.cell).filter(is_searched).collect()
    }
}
