//! Proofs on a filled board, and the mustplay that the opponent's threats leave.

use super::connections::{Connections, Effort};
use super::inferior::Choices;
use super::rings::Frame;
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

    pub fn add(&mut self, carrier: Bits<N>) {
        self.mustplay &= carrier;
        self.union |= carrier;
    }

    /// Adds enough of `carriers` to rule out all that they can of `moves`, keeping `union` small.
    pub fn add_best(&mut self, carriers: &[Bits<N>], moves: Bits<N>) {
        loop {
            let open = self.mustplay & moves;
            let price = |carrier: &&Bits<N>| {
                ((**carrier - self.union).len() * 256 + 128) / (open - **carrier).len()
            };
            match carriers.iter().filter(|&&carrier| !open.is_subset(carrier)).min_by_key(price) {
                Some(&carrier) => self.add(carrier),
                None => return,
            }
        }
    }
}

/// The empty cells that would join the edges of `color`, or `None` if they are joined.
#[inline]
pub(crate) fn joining_cells<const N: usize>(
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

impl<const N: usize> Frame<N> {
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
        joining(opponent)?.into_iter().take(2).for_each(|cell| threats.add(Bits::single(cell)));
        let contest = Contest { choices: self.choices(board), threats };
        self.loss(board, &contest).map_or(Ok(contest), Err)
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

/// H-search put to its two uses: to find the mover's win, and the opponent's threats.
pub(crate) struct Prover<const N: usize> {
    pub frame: Frame<N>,
    pub connections: Connections<N>,
    carriers: Vec<Bits<N>>,
}

impl<const N: usize> Prover<N> {
    pub fn new(geometry: Geometry<N>) -> Self {
        Prover {
            frame: Frame::new(geometry),
            connections: Connections::new(),
            carriers: Vec::new(),
        }
    }

    /// The mover's smallest connection between the edges.
    pub fn find_win(&mut self, board: &Board<N>, effort: Effort) -> Option<Proof<N>> {
        let winner = board.to_move;
        self.connections.search(&self.frame, board, winner, effort);
        let fulls = self.connections.winning_fulls().iter();
        let semis = self.connections.winning_semis().iter();
        fulls
            .map(|&carrier| Proof::unconditional(winner, carrier))
            .chain(semis.map(|semi| Proof {
                winner,
                carrier: semi.carrier,
                key: Some(usize::from(semi.key)),
            }))
            .min_by_key(|proof| proof.carrier.len())
    }

    /// Adds the opponent's connections to the threats, and returns a proof if they are enough.
    pub fn find_threats(
        &mut self,
        board: &Board<N>,
        contest: &mut Contest<N>,
        effort: Effort,
    ) -> Option<Proof<N>> {
        let opponent = board.to_move.opponent();
        self.connections.search(&self.frame, board, opponent, effort);
        let tighten = |carrier| self.frame.tighten(board, opponent, carrier);
        let fulls = self.connections.winning_fulls().iter();
        if let Some(carrier) = fulls.map(|&carrier| tighten(carrier)).min_by_key(|set| set.len()) {
            return Some(Proof::unconditional(opponent, carrier));
        }
        self.carriers.clear();
        self.carriers.extend(self.connections.winning_semis().iter().map(|s| tighten(s.carrier)));
        contest.threats.add_best(&self.carriers, contest.choices.moves);
        self.frame.loss(board, contest)
    }
}
