//! Fill-in: colouring the dead and captured cells, which leaves the winner as it was.
//!
//! A *carrier* is a set of empty cells within which a player wins even if the opponent is given all
//! the others. A carrier of the filled board, with the cells that the winner captured, is a carrier
//! of the real one.

use super::rings::{Patterns, opposite};
use crate::board::{Bits, Board};
use crate::game::{ByColor, Color};

/// A position after fill-in.
#[derive(Clone, Copy)]
pub(crate) struct Filled<const N: usize> {
    /// Dead cells belong to both colours here: each use may take them as it likes.
    pub board: Board<N>,
    pub captured: ByColor<Bits<N>>,
}

impl<const N: usize> Patterns<N> {
    pub fn fill(&self, mut board: Board<N>) -> Filled<N> {
        let mut captured = ByColor::<Bits<N>>::default();
        loop {
            let rings = self.rings(&board);
            let dead = rings.dead();
            let mut free = rings.empty - dead;
            for color in Color::BOTH {
                let kills = rings.kills(color);
                for direction in 0..3 {
                    // A pair is captured if a stone on either cell kills the other.
                    let seconds = kills[opposite(direction)] & free;
                    let firsts = kills[direction] & free & self.facing(seconds, direction);
                    if !firsts.is_empty() {
                        let apart = firsts - self.geometry.step(firsts, direction);
                        let pairs = apart | self.geometry.step(apart, direction);
                        captured[color] |= pairs;
                        free -= pairs;
                    }
                }
                board.stones[color] |= dead | captured[color];
            }
            if free == rings.empty {
                return Filled { board, captured };
            }
        }
    }

    /// The fill-in once the opponent of `winner` is given every empty cell outside `carrier`.
    pub fn fill_conceded(&self, board: &Board<N>, winner: Color, carrier: Bits<N>) -> Filled<N> {
        let mut conceded = *board;
        conceded.stones[winner.opponent()] |= board.empty(&self.geometry) - carrier;
        self.fill(conceded)
    }

    /// Drops from a carrier of `winner` the cells that are useless once the opponent has the rest.
    pub fn tighten(&self, board: &Board<N>, winner: Color, carrier: Bits<N>) -> Bits<N> {
        carrier - self.fill_conceded(board, winner, carrier).board.stones[winner.opponent()]
    }

    /// Turns a carrier of the filled board into one of the `real` board.
    pub fn unfill(
        &self,
        real: &Board<N>,
        filled: &Filled<N>,
        winner: Color,
        carrier: Bits<N>,
    ) -> Bits<N> {
        let carrier = carrier | filled.captured[winner];
        let [near, far] = self.geometry.edges[winner]
            .map(|edge| self.geometry.flood(edge, carrier | real.stones[winner]));
        self.tighten(real, winner, carrier & near & far)
    }
}
