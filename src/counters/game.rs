//! The rules, and a game whose moves can be taken back.

use std::fmt;

use super::grid::{Cell, Grid, Pair};

/// A places and B removes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) enum Side {
    A,
    B,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Move {
    Place(Pair),
    Take(Cell),
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Move::Place([first, second]) => write!(f, "A places {first} {second}"),
            Move::Take(cell) => write!(f, "B takes {cell}"),
        }
    }
}

/// Why a move cannot be played.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum IllegalMove {
    #[error("A names two adjacent cells, as in 0,0 1,0")]
    MustPlace,
    #[error("B names one cell that holds a counter, as in 0,0")]
    MustTake,
    #[error("{0} does not touch {1}: neighbours differ by 1,0 or 0,1 or 1,-1")]
    NotAdjacent(Cell, Cell),
    #[error("{0} already holds a counter")]
    Occupied(Cell),
    #[error("{0} holds no counter")]
    Empty(Cell),
}

impl Grid {
    /// Plays a move of A, or changes nothing.
    pub(super) fn place(&mut self, pair @ [first, second]: Pair) -> Result<(), IllegalMove> {
        if !first.neighbours().contains(&second) {
            return Err(IllegalMove::NotAdjacent(first, second));
        }
        if let Some(cell) = pair.into_iter().find(|&cell| self.holds(cell)) {
            return Err(IllegalMove::Occupied(cell));
        }
        self.put(first);
        self.put(second);
        Ok(())
    }

    /// Whether the pair just placed is part of `k` counters in a line.
    pub(super) fn won_by(&self, pair: Pair, k: usize) -> bool {
        pair.into_iter().any(|cell| self.line_through(cell) >= k)
    }
}

/// A game from the empty grid. It is over once `a_has_won`.
pub(crate) struct Game {
    k: usize,
    grid: Grid,
    moves: Vec<Move>,
}

impl Game {
    pub fn new(k: usize) -> Game {
        Game { k, grid: Grid::default(), moves: Vec::new() }
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn to_move(&self) -> Side {
        if self.moves.len().is_multiple_of(2) { Side::A } else { Side::B }
    }

    pub fn a_has_won(&self) -> bool {
        matches!(self.moves.last(), Some(&Move::Place(pair)) if self.grid.won_by(pair, self.k))
    }

    pub fn play(&mut self, next: Move) -> Result<(), IllegalMove> {
        match (self.to_move(), next) {
            (Side::A, Move::Place(pair)) => self.grid.place(pair)?,
            (Side::A, Move::Take(_)) => return Err(IllegalMove::MustPlace),
            (Side::B, Move::Take(cell)) if self.grid.holds(cell) => self.grid.take(cell),
            (Side::B, Move::Take(cell)) => return Err(IllegalMove::Empty(cell)),
            (Side::B, Move::Place(_)) => return Err(IllegalMove::MustTake),
        }
        self.moves.push(next);
        Ok(())
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) {
        match self.moves.pop() {
            Some(Move::Place(pair)) => pair.into_iter().for_each(|cell| self.grid.take(cell)),
            Some(Move::Take(cell)) => self.grid.put(cell),
            None => {}
        }
    }
}
