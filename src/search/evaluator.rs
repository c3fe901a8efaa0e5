//! The seam between the tree and the game.

use std::sync::atomic::AtomicBool;

use super::{Carrier, Finding};
use crate::game::Position;
use crate::net::Output;

/// Which moves an evaluation ranks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// Enough to include a winning move, if there is one.
    Pruned,
    /// All but those that miss an immediate win or a forced block. No connection is seen.
    Tactical,
    /// Every empty cell, and no proof is sought.
    Everything,
}

/// A policy is a byte for each cell: 0 for a move that is not tried, 255 for the likeliest, and
/// one less for each step of this fraction of a logit below it.
pub(super) const STEPS_PER_LOGIT: f32 = 16.0;

/// The score of a move whose logit is `deficit` below the best.
pub(crate) fn score_of(deficit: f32) -> u8 {
    255 - ((deficit * STEPS_PER_LOGIT + 0.5) as u8).min(254)
}

/// Values positions for one thread. A `path` is the cells played in turn from the root, and only its
/// first may finish the game. The same position must always get the same answer.
pub(crate) trait Evaluator: Send {
    fn set_root(&mut self, position: &Position);

    /// Proves a new leaf, or else keeps it for [`Evaluator::estimate`].
    fn open_leaf(&mut self, path: &[u16], scope: Scope) -> Finding;

    /// Values the open leaf, by an output that the caller has got for it or else by its own means.
    /// It fills `scores`, and at least one is not 0.
    fn estimate(&mut self, given: Option<Output>, scores: &mut [u8]) -> f32;

    /// Searches for connections.
    fn examine(&mut self, path: &[u16], stop: &AtomicBool) -> Finding;

    /// The carrier of a loss, once refutations within `threats` have ruled out every move.
    fn losing_carrier(&self, path: &[u16], threats: Carrier) -> Carrier;
}
