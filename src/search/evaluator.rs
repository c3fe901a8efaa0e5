//! The seam between the tree and the game.

use std::sync::atomic::AtomicBool;

use crate::game::Position;
use crate::net::Output;

/// A proven result for the mover. `plies` bounds the length of the lines that were searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Won { cell: u16, plies: u16 },
    Lost { plies: u16 },
}

impl Outcome {
    pub fn value(self) -> f32 {
        match self {
            Outcome::Won { .. } => 1.0,
            Outcome::Lost { .. } => -1.0,
        }
    }

    pub fn plies(self) -> u16 {
        let (Outcome::Won { plies, .. } | Outcome::Lost { plies }) = self;
        plies
    }

    /// The proof in a word that is never 0.
    pub(super) fn pack(self) -> u32 {
        let kind = match self {
            Outcome::Won { cell, .. } => cell + 2,
            Outcome::Lost { .. } => 1,
        };
        u32::from(self.plies()) << 16 | u32::from(kind)
    }

    pub(super) fn unpack(word: u32) -> Option<Outcome> {
        let plies = (word >> 16) as u16;
        match word as u16 {
            0 => None,
            1 => Some(Outcome::Lost { plies }),
            kind => Some(Outcome::Won { cell: kind - 2, plies }),
        }
    }
}

/// What is known of a new leaf.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Leaf {
    Proven(Outcome),
    Estimate(f32),
}

/// The result of a search for connections.
pub(crate) enum Examined {
    Proven(Outcome),
    /// Some moves are no longer worth trying.
    Fewer,
    Unchanged,
}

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
    fn open_leaf(&mut self, path: &[u16], scope: Scope) -> Option<Outcome>;

    /// Values the open leaf, by an output that the caller has got for it or else by its own means.
    /// It fills `scores`, and at least one is not 0.
    fn estimate(&mut self, given: Option<Output>, scores: &mut [u8]) -> f32;

    /// Searches for connections, and zeroes the scores of the moves that they rule out.
    fn examine(&mut self, path: &[u16], scores: &mut [u8], stop: &AtomicBool) -> Examined;
}
