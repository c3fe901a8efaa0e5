//! Proofs on a filled board, and the mustplay that the opponent's threats leave.

use super::fill::Filled;
use super::finish::shortest_way;
use super::inferior::Choices;
use super::rings::Patterns;
use crate::board::{Bits, Board, Geometry};
use crate::game::Color;

/// A win that needs no empty cell outside its carrier.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Proof<const N: usize> {
    pub winner: Color,
    /// It includes the key.
    pub carrier: Bits<N>,
    /// The move that the winner, who is to move, must start with. `None` if any will do.
    pub key: Option<usize>,
}

impl<const N: usize> Proof<N> {
    pub fn unconditional(winner: Color, carrier: Bits<N>) -> Self {
        Proof { winner, carrier, key: None }
    }

    /// A move that keeps the win on the real `board`, if the winner is to move.
    pub fn winning_move(&self, geometry: &Geometry<N>, board: &Board<N>) -> Option<usize> {
        let on_the_way = || shortest_way(geometry, board, self.winner, self.carrier)?.1.first();
        (self.winner == board.to_move)
            .then(|| self.key.or_else(on_the_way).expect("a carrier holds a way between the edges"))
    }
}

/// What the mover must answer: the carriers within which the opponent would win by moving first.
#[derive(Clone, Copy)]
pub(crate) struct Threats<const N: usize> {
    /// The cells that lie in every carrier. Any other move loses.
    pub mustplay: Bits<N>,
    /// The cells of the carriers that it took to narrow `mustplay`.
    pub union: Bits<N>,
}

impl<const N: usize> Threats<N> {
    pub fn none(empty: Bits<N>) -> Self {
        Threats { mustplay: empty, union: Bits::EMPTY }
    }

    pub fn one(carrier: Bits<N>) -> Self {
        Threats { mustplay: carrier, union: carrier }
    }

    pub fn add(&mut self, more: Threats<N>) {
        self.mustplay &= more.mustplay;
        self.union |= more.union;
    }

    /// Adds enough of `known` to rule out all that they can of `moves`, keeping `union` small.
    pub fn add_best(&mut self, known: &[Threats<N>], moves: Bits<N>) {
        loop {
            let open = self.mustplay & moves;
            let price = |more: &&Threats<N>| {
                ((more.union - self.union).len() * 256 + 128) / (open - more.mustplay).len()
            };
            match known.iter().filter(|more| !open.is_subset(more.mustplay)).min_by_key(price) {
                Some(&more) => self.add(more),
                None => return,
            }
        }
    }
}

/// The empty cells that would join the edges of `color`, or `None` if they are joined.
pub(super) fn joining_cells<const N: usize>(
    geometry: &Geometry<N>,
    board: &Board<N>,
    color: Color,
) -> Option<Bits<N>> {
    let [near, far] = geometry.edges[color];
    let from_near = geometry.flood(near, board.stones[color]);
    if from_near.intersects(far) {
        return None;
    }
    let from_far = geometry.flood(far, board.stones[color]);
    let beside_both = (geometry.spread(from_near) | near) & (geometry.spread(from_far) | far);
    Some(beside_both & board.empty(geometry))
}

/// A filled board that is not settled yet.
pub(crate) struct Contest<const N: usize> {
    pub choices: Choices<N>,
    pub threats: Threats<N>,
}

impl<const N: usize> Contest<N> {
    /// The moves worth trying.
    pub fn moves(&self) -> Bits<N> {
        self.choices.moves & self.threats.mustplay
    }
}

impl<const N: usize> Patterns<N> {
    /// Settles a filled board if a chain is whole or lacks one stone, or if no move is worth trying.
    pub fn contest(&self, board: &Board<N>) -> Result<Contest<N>, Proof<N>> {
        let (mover, opponent) = (board.to_move, board.to_move.opponent());
        let joining = |color| {
            joining_cells(&self.geometry, board, color)
                .ok_or(Proof::unconditional(color, Bits::EMPTY))
        };
        if let Some(key) = joining(mover)?.first() {
            return Err(Proof { winner: mover, carrier: Bits::single(key), key: Some(key) });
        }
        let mut threats = Threats::none(board.empty(&self.geometry));
        for cell in joining(opponent)?.into_iter().take(2) {
            threats.add(Threats::one(Bits::single(cell)));
        }
        let contest = Contest { choices: self.choices(board), threats };
        self.loss(board, &contest).map_or(Ok(contest), Err)
    }

    /// Carries a proof over from the filled board, unless the real one has a win in a move or two.
    pub fn real_proof(&self, board: &Board<N>, filled: &Filled<N>, proof: Proof<N>) -> Proof<N> {
        let Proof { winner, carrier, key } = proof;
        let joining = joining_cells(&self.geometry, board, winner).unwrap_or_default();
        if winner == board.to_move && !joining.is_empty() {
            let carrier = joining.into_iter().take(1).collect();
            return Proof { winner, carrier, key: joining.first() };
        } else if joining.len() >= 2 {
            return Proof::unconditional(winner, joining.into_iter().take(2).collect());
        }
        let key_cell: Bits<N> = key.into_iter().collect();
        let start = key.map_or(*board, |key| board.after(key));
        let rest = self.unfill(&start, filled, winner, carrier - key_cell);
        Proof { winner, carrier: rest | key_cell, key }
    }

    /// The opponent's proof, if the threats leave no move worth trying.
    pub fn loss(&self, board: &Board<N>, contest: &Contest<N>) -> Option<Proof<N>> {
        let Threats { mustplay, union } = contest.threats;
        contest.moves().is_empty().then(|| {
            let carrier = self.with_killers(&contest.choices, mustplay, union);
            Proof::unconditional(board.to_move.opponent(), carrier)
        })
    }
}
