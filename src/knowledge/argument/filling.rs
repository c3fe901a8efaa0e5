//! Fill-in that keeps its reasons. No cell gets both colours here, as a checker could not follow that.

use super::facts::Fact;
use super::{Arguer, FactId};
use crate::board::{Bits, Board};
use crate::certificate::{Fill, Rule};
use crate::game::Color;
use crate::knowledge::rings::{neighbor, opposite};

/// The cells that one colour has got by fill-in, in order: a pair, or a dead cell twice.
#[derive(Default)]
pub(crate) struct Filling(Vec<[usize; 2]>);

impl<const N: usize> Arguer<N> {
    /// Gives `taker` the dead cells and the pairs that it has captured.
    fn fill_for(&self, taker: Color, board: &mut Board<N>, filling: &mut Filling) {
        loop {
            let rings = self.patterns.rings(board);
            let (dead, kills) = (rings.dead(), rings.kills(taker));
            filling.0.extend(dead.into_iter().map(|cell| [cell, cell]));
            let mut free = rings.empty - dead;
            for direction in 0..3 {
                for first in
                    kills[direction] & self.patterns.facing(kills[opposite(direction)], direction)
                {
                    let pair = [first, neighbor(self.geometry(), first, direction)];
                    if pair.iter().all(|&cell| free.contains(cell)) {
                        free -= pair.into_iter().collect();
                        filling.0.push(pair);
                    }
                }
            }
            if free == rings.empty {
                return;
            }
            board.stones[taker] |= rings.empty - free;
        }
    }

    /// The filled board, and the winner's part in it. What the loser gets needs no reason.
    pub fn fill(&self, mut board: Board<N>) -> (Board<N>, Filling) {
        let mut filling = Filling::default();
        loop {
            self.fill_for(self.winner.opponent(), &mut board, &mut Filling::default());
            let before = board;
            self.fill_for(self.winner, &mut board, &mut filling);
            if board == before {
                return (board, filling);
            }
        }
    }

    /// The winner's fill-in of a game with these stones and this room alone.
    pub(super) fn fill_room(&self, own: Bits<N>, room: Bits<N>) -> (Board<N>, Filling) {
        let (mut board, mut filling) = (self.board_of(own, room), Filling::default());
        self.fill_for(self.winner, &mut board, &mut filling);
        (board, filling)
    }

    /// Takes a fact from the `filled` board to the one before it.
    pub fn unfill(&mut self, id: FactId, filled: &Board<N>, filling: &Filling) -> FactId {
        let Fact { ends, mut stones, mut carrier } = self.facts.get(id);
        let (mut own, mut fills) = (filled.stones[self.winner], Vec::new());
        for &[a, b] in filling.0.iter().rev() {
            let cells = Bits::single(a) | Bits::single(b);
            own -= cells;
            if stones.intersects(cells) {
                stones = (stones - cells) | (self.geometry().spread(cells) & own);
                carrier = if a == b { carrier - cells } else { carrier | cells };
                fills.push(if a == b { Fill::Dead(a) } else { Fill::Captured(a, b) });
            }
        }
        fills.reverse();
        self.by_fills(Fact::new(ends, stones, carrier), fills, id)
    }

    /// Drops from a fact's carrier the cells that are of no use in it.
    pub(super) fn tighten(&mut self, id: FactId) -> FactId {
        let fact = self.facts.get(id);
        let (mut board, mut dropped) =
            (self.board_of(fact.stones, fact.carrier), Filling::default());
        self.fill_for(self.winner.opponent(), &mut board, &mut dropped);
        let fill = |&[a, b]: &[usize; 2]| if a == b { Fill::Dead(a) } else { Fill::Useless(a, b) };
        let fills = dropped.0.iter().rev().map(fill).collect();
        self.by_fills(Fact { carrier: board.empty(self.geometry()), ..fact }, fills, id)
    }

    fn by_fills(&mut self, fact: Fact<N>, fills: Vec<Fill>, premise: FactId) -> FactId {
        if fills.is_empty() { premise } else { self.facts.add(fact, Rule::Fill(fills), &[premise]) }
    }
}
