//! The moves that need no trying: vulnerable and dominated cells.

use super::rings::{ByDirection, Patterns, neighbor, opposite};
use crate::board::{Bits, Board};

/// The mover's choices on a filled board.
pub(crate) struct Choices<const N: usize> {
    /// If any move wins, one of these does.
    pub moves: Bits<N>,
    /// The cells that one reply would kill.
    pub vulnerable: Bits<N>,
    /// The vulnerable cells by the direction of that reply.
    killed_from: ByDirection<N>,
    /// The dominated cells by the direction of a cell that is at least as good.
    dominated_from: ByDirection<N>,
}

impl<const N: usize> Patterns<N> {
    pub fn choices(&self, board: &Board<N>) -> Choices<N> {
        let rings = self.rings(board);
        let mut killed_from = rings.kills(board.to_move.opponent());
        let mut vulnerable = Bits::EMPTY;
        for (direction, killed) in killed_from.iter_mut().enumerate() {
            *killed &= self.facing(rings.empty, direction);
            vulnerable |= *killed;
        }
        // Cells can dominate each other in a cycle, so one goes only while its dominator stays.
        // There is no cycle within one direction.
        let prospects = rings.prospects(board.to_move);
        let mut moves = rings.empty - vulnerable;
        let mut dominated_from = [Bits::EMPTY; 6];
        for (direction, dominated) in dominated_from.iter_mut().enumerate() {
            let dominators = prospects.fillers(opposite(direction)) & moves;
            *dominated = self.facing(dominators, direction) & moves;
            moves -= *dominated;
        }
        Choices { moves, vulnerable, killed_from, dominated_from }
    }

    /// Adds to `carrier` a killer for each vulnerable cell of `cells`, unless it holds one.
    pub fn with_killers(&self, choices: &Choices<N>, cells: Bits<N>, carrier: Bits<N>) -> Bits<N> {
        (cells & choices.vulnerable).into_iter().fold(carrier, |carrier, cell| {
            let killers: Bits<N> = self.killers(choices, cell).collect();
            match killers.first() {
                Some(killer) if !killers.intersects(carrier) => carrier | Bits::single(killer),
                _ => carrier,
            }
        })
    }

    /// The replies that kill a move at `cell`.
    pub(super) fn killers(&self, choices: &Choices<N>, cell: usize) -> impl Iterator<Item = usize> {
        self.marked_neighbors(&choices.killed_from, cell)
    }

    /// The cell in whose favour `cell` was dropped, if it was.
    pub(super) fn dominator(&self, choices: &Choices<N>, cell: usize) -> Option<usize> {
        self.marked_neighbors(&choices.dominated_from, cell).next()
    }

    fn marked_neighbors(&self, marks: &ByDirection<N>, cell: usize) -> impl Iterator<Item = usize> {
        (0..6)
            .filter(move |&direction| marks[direction].contains(cell))
            .map(move |direction| neighbor(&self.geometry, cell, direction))
    }
}
