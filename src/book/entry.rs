//! One search's result, under the position that stands for its symmetric twins.

use crate::game::{Cell, Color, Position, Size};
use crate::search::Report;

/// The moves of a search that are kept. Every first move is, since the swap needs them all.
const MOST_MOVES: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    /// Unfinished.
    pub position: Position,
    pub(super) visits: u64,
    pub(super) wins: Option<bool>,
    /// Whether the moves include a winning one, if there is any.
    pub(super) is_complete: bool,
    /// Best first, and at least one.
    pub(super) moves: Vec<Searched>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Searched {
    pub cell: Cell,
    pub visits: u64,
    pub win_rate: Option<f32>,
    pub prior: Option<f32>,
    pub wins: Option<bool>,
}

impl Entry {
    /// From a search of an unfinished position in which every move was allowed.
    pub fn of(position: &Position, report: &Report) -> Entry {
        let wins = |winner: Color| winner == report.to_move;
        let mut moves: Vec<Searched> = (report.moves.iter())
            .map(|found| Searched {
                cell: found.cell,
                visits: found.visits,
                win_rate: found.win_rate,
                prior: found.prior,
                wins: found.proven.map(wins),
            })
            .collect();
        moves[0].win_rate = Some(report.win_rate);
        let is_complete = position.stone_count() == 0 || moves.len() <= MOST_MOVES;
        moves.truncate(if is_complete { usize::MAX } else { MOST_MOVES });
        let (position, wins) = (position.clone(), report.proven.map(wins));
        Entry { position, visits: report.visits, wins, is_complete, moves }.canonical()
    }

    pub(super) fn canonical(mut self) -> Entry {
        let (position, symmetry) = canonical(&self.position);
        for found in &mut self.moves {
            found.cell = symmetry.apply(position.size(), found.cell);
        }
        Entry { position, ..self }
    }

    /// Orders the entries of one position.
    pub(super) fn knowledge(&self) -> (bool, u64) {
        (self.wins.is_some(), self.visits)
    }
}

/// It is its own inverse.
#[derive(Clone, Copy)]
pub(super) struct Symmetry {
    mirrors: bool,
    turns: bool,
}

impl Symmetry {
    pub fn apply(self, size: Size, cell: Cell) -> Cell {
        let cell = if self.mirrors { cell.mirrored() } else { cell };
        if self.turns { size.half_turn(cell) } else { cell }
    }
}

/// The position that stands for this one, and the way between their cells.
pub(super) fn canonical(position: &Position) -> (Position, Symmetry) {
    let mirrors = position.size().is_square() && position.to_move() == Color::White;
    let upright = if mirrors { position.mirrored() } else { position.clone() };
    let turned = half_turned(&upright);
    let turns = turned.key() < upright.key();
    (if turns { turned } else { upright }, Symmetry { mirrors, turns })
}

pub(super) fn half_turned(position: &Position) -> Position {
    let size = position.size();
    let mut turned = Position::new(size).with_to_move(position.to_move());
    size.cells().for_each(|cell| turned.put(size.half_turn(cell), position.stone(cell)));
    turned
}
