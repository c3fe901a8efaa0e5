//! Play in won games: the winner heads for the real connection.

use std::sync::atomic::AtomicBool;

use super::{Knowledge, Proof, Verdict};
use crate::board::{Bits, Board, Geometry};
use crate::game::Color;

/// The most moves whose proofs [`Knowledge::quickest_win`] compares.
const MOST_CANDIDATES: usize = 12;

/// The fewest cells of `room` that would join the edges of `color`, and the last cells of the
/// shortest ways. `None` if there is no way.
pub(super) fn shortest_way<const N: usize>(
    geometry: &Geometry<N>,
    board: &Board<N>,
    color: Color,
    room: Bits<N>,
) -> Option<(usize, Bits<N>)> {
    let own = board.stones[color];
    let [near, far] = geometry.edges[color];
    let goal = geometry.spread(geometry.flood(far, own)) | far;
    let mut reached = geometry.flood(near, own);
    if reached.intersects(far) {
        return Some((0, Bits::EMPTY));
    }
    for stones in 1.. {
        let layer = ((geometry.spread(reached) | near) & room) - reached;
        if layer.is_empty() {
            break;
        } else if layer.intersects(goal) {
            return Some((stones, layer & goal));
        }
        reached |= geometry.flood(layer, layer | own);
    }
    None
}

impl<const N: usize> Knowledge<N> {
    /// If [`Knowledge::examine`] proves a win: a move that keeps it and leaves the fewest stones to
    /// place. It may spend `work_budget` a dozen times.
    pub fn quickest_win(
        &mut self,
        board: &Board<N>,
        work_budget: u32,
        stop: &AtomicBool,
    ) -> Option<Verdict<N>> {
        let mover = board.to_move;
        let proof = self.prove(board, work_budget, stop).err()?;
        let verdict = self.verdict(board, proof);
        let Verdict::Won { cell: sure, plies, .. } = verdict else { return None };
        if plies == 1 {
            return Some(verdict);
        }
        let geometry = self.geometry().clone();
        let stones_needed = |cell, room: Bits<N>| {
            let way = shortest_way(&geometry, &board.after(cell), mover, room - Bits::single(cell));
            way.map_or(usize::MAX, |(stones, _)| stones)
        };
        let empty = board.empty(&geometry);
        let mut candidates: Vec<usize> = proof.carrier.into_iter().collect();
        candidates.sort_by_cached_key(|&cell| {
            (stones_needed(cell, proof.carrier), stones_needed(cell, empty))
        });
        candidates.truncate(MOST_CANDIDATES);

        let mut wins = vec![(sure, proof.carrier - Bits::single(sure))];
        for cell in candidates {
            if proof.key.is_none() {
                wins.push((cell, proof.carrier - Bits::single(cell)));
            }
            match self.prove(&board.after(cell), work_budget, stop) {
                Err(Proof { winner, carrier, .. }) if winner == mover => wins.push((cell, carrier)),
                _ => {}
            }
        }
        let (cell, carrier) = wins
            .into_iter()
            .min_by_key(|&(cell, carrier)| (stones_needed(cell, carrier), carrier.len()))?;
        let proof = Proof { winner: mover, carrier: carrier | Bits::single(cell), key: Some(cell) };
        Some(self.verdict(board, proof))
    }
}
