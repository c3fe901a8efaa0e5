//! Training games: playing them, storing them, and turning them into the trainer's samples.

mod file;
mod flight;
mod gumbel;
mod opening;
mod player;
mod remote;
mod samples;
mod settings;
#[cfg(test)]
mod tests;

pub(crate) use file::{GameFile, check_settings, read_games};
pub(crate) use flight::{Evaluation, play_in_flight};
pub(crate) use player::Player;
pub(crate) use remote::ask_remote;
pub(crate) use samples::Samples;
pub(crate) use settings::Settings;

use crate::game::{Cell, Color, Size};

/// One game of self-play. Colours alternate from Black.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TrainingGame {
    /// Its place in the series that its seed names.
    pub number: u64,
    pub size: Size,
    /// By a connection, a proof or a resignation.
    pub winner: Color,
    pub plies: Vec<Ply>,
}

/// One move, and what the search made of the position before it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ply {
    pub cell: Cell,
    /// The mover's, from -1 to 1, and at those limits only when proven.
    pub value: f32,
    /// Whether the position is worth training on.
    pub is_sample: bool,
    /// The moves that the network should learn to prefer. Empty in a lost position.
    pub policy: Vec<(Cell, f32)>,
}
