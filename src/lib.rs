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

mod board;
mod cli;
mod counters;
mod engine;
mod eval;
#[cfg(any(fuzzing, test))]
pub mod fuzzing;
mod game;
mod gtp;
mod knowledge;
mod net;
mod record;
mod render;
mod review;
mod search;
mod selfplay;
mod solver;
mod store;
mod tournament;

pub use cli::run_command_line;
pub use engine::{Engine, EngineError, Options};
pub use game::{Cell, Color, Game, Move, Position, RuleError, Size};
pub use record::{Record, RecordError, RecordReader};
pub use search::{Candidate, Report};
pub use solver::Solution;
