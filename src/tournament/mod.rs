//! Matches between engines that speak the Hex text protocol.
//!
//! A [`Run`] hands the games of a [`Settings`] to workers. Each worker referees two child engines,
//! and stores the finished game in a [`Folder`]. A [`Tally`] turns games into statistics.

mod child;
mod clock;
mod error;
mod folder;
mod game_file;
mod openings;
mod played;
mod player;
mod referee;
mod runner;
mod schedule;
mod settings;
mod stats;
mod tally;
mod tuning;

pub(crate) use clock::Clock;
pub(crate) use error::MatchError;
pub(crate) use folder::{Folder, merge};
pub(crate) use openings::Openings;
pub(crate) use played::{Ending, Played};
pub(crate) use runner::Run;
pub(crate) use settings::{Entrant, Settings};
pub(crate) use stats::{Hypotheses, Sprt, Verdict};
pub(crate) use tally::{Standing, Tally};
pub(crate) use tuning::{Tuned, Tuner, Tuning};
