//! A Hex engine for the CPU.
#![allow(dead_code, unused_imports)]

mod board;
mod cli;
mod counters;
mod engine;
mod eval;
mod game;
mod knowledge;
mod net;
mod record;
mod render;
mod search;
mod selfplay;
mod solver;
mod store;
mod tournament;

pub use cli::run_command_line;
pub use engine::{EngineError, Options};
pub use game::{Cell, Color, Game, Move, Position, RuleError, Size};
