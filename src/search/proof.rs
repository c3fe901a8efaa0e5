//! What is proven of a node, whatever the size of its board.

use crate::board::Bits;
use crate::knowledge::Verdict;

/// Empty cells within which the winner wins, even if the loser is given all the others.
pub(crate) type Carrier = Bits<16>;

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

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Proven {
    pub outcome: Outcome,
    pub carrier: Carrier,
}

/// What the knowledge or the solver says of a position.
pub(crate) enum Finding {
    Proven(Proven),
    /// No other move needs a search. `threats` has the carriers that rule the others out.
    Open {
        moves: Carrier,
        threats: Carrier,
    },
}

impl<const N: usize> From<Verdict<N>> for Finding {
    fn from(verdict: Verdict<N>) -> Finding {
        let (outcome, carrier) = match verdict {
            Verdict::Won { cell, plies, carrier } => {
                (Outcome::Won { cell: cell as u16, plies }, carrier)
            }
            Verdict::Lost { plies, carrier } => (Outcome::Lost { plies }, carrier),
            Verdict::Open { moves, threats } => {
                return Finding::Open { moves: moves.resized(), threats: threats.resized() };
            }
        };
        Finding::Proven(Proven { outcome, carrier: carrier.resized() })
    }
}
