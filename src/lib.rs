//! A Hex engine for the CPU: a parallel tree search that a small network guides, with virtual
//! connections and a solver.
//!
//! [`Game`] and [`Position`] hold the rules, and a [`RecordReader`] reads games from SGF, links and
//! move lists. An [`Engine`] chooses moves, and analyses and [solves](Engine::solve) positions:
//!
//! ```
//! use hein::{Color, Engine, Game, Options, Size};
//!
//! let mut engine = Engine::new(Options::default())?;
//! *engine.game_mut() = Game::new(Size::square(4)?);
//! engine.game_mut().play(Color::Black, "a1".parse()?)?;
//! let report = engine.analyze();
//! assert_eq!(report.proven, Some(Color::White));
//! println!("White wins with {}", report.moves[0].cell);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Engine::run`] answers any [`Request`], with progress and a stop.
//!
//! Two features are on by default: `threads`, and `cli` for the program. Without them the library
//! builds for `wasm32-unknown-unknown`. That has no clock, so a step counts as a millisecond there,
//! unless the caller tells the time by [`Engine::begin`].

// Much that only the program calls lies in the library's modules.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "service")]
mod api;
mod board;
mod book;
mod certificate;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod counters;
mod engine;
mod eval;
#[cfg(all(feature = "cli", any(fuzzing, test)))]
pub mod fuzzing;
mod game;
#[cfg(feature = "cli")]
mod gtp;
mod knowledge;
mod net;
mod record;
#[cfg(feature = "service")]
mod render;
#[cfg(feature = "service")]
mod review;
mod search;
#[cfg(feature = "cli")]
mod selfplay;
mod solver;
mod store;
#[cfg(feature = "cli")]
mod tournament;
#[cfg(feature = "cli")]
mod web;

#[cfg(feature = "service")]
pub use api::Service;
#[cfg(feature = "cli")]
pub use cli::run_command_line;
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub use engine::HOST_CLOCK;
pub use engine::{Analysis, Engine, EngineError, Options, Progress, Request, Solution};
pub use game::{Cell, Color, Game, Move, Position, RuleError, Size};
pub use record::{Record, RecordError, RecordReader};
pub use search::{Candidate, Report};
