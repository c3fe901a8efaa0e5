//! A finished game.

use std::fmt;

use serde::Serialize;

use crate::game::{ByColor, Color, Move};

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Ending {
    Connection,
    Resignation,
    /// The loser overstepped its clock.
    Time,
    /// The loser answered nonsense or an illegal move, or refused a legal one.
    Illegal,
    Crash,
    /// The loser did not answer within the timeout.
    Hang,
    /// The referee saw a connection that the loser could not break.
    Proof,
}

impl Ending {
    pub const ALL: [Ending; 7] = [
        Ending::Connection,
        Ending::Resignation,
        Ending::Time,
        Ending::Illegal,
        Ending::Crash,
        Ending::Hang,
        Ending::Proof,
    ];

    /// Whether the loser misbehaved, and must be restarted.
    pub fn is_fault(self) -> bool {
        !matches!(self, Ending::Connection | Ending::Resignation | Ending::Proof)
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// What an engine spent on a game's `genmove` commands, by the wall clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Usage {
    pub seconds: f64,
    pub moves: u64,
    pub longest: f64,
}

/// What an engine's move took, and its chance to win if it has said.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Thought {
    pub seconds: f64,
    pub win_rate: Option<f32>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Played {
    /// Its number in the schedule.
    pub(super) number: u64,
    pub(super) names: ByColor<String>,
    /// Stones and `swap-pieces`, in turn from Black.
    pub(super) moves: Vec<Move>,
    /// How many of the moves were the opening.
    pub(super) opening: usize,
    /// For the moves after the opening. Games of earlier releases have none.
    pub(super) thoughts: Vec<Thought>,
    pub(super) winner: Color,
    pub ending: Ending,
    /// What the loser did wrong, as it continues a sentence that begins with its name.
    pub(super) fault: Option<String>,
    pub(super) usage: ByColor<Usage>,
}

/// The result, as a sentence.
impl fmt::Display for Played {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Played { number, names, winner, ending, .. } = self;
        let loser = &names[winner.opponent()];
        write!(f, "game {number}: {} ({winner}) beat {loser} by {ending}", names[*winner])?;
        self.fault.iter().try_for_each(|fault| write!(f, ": {loser} {fault}"))
    }
}
