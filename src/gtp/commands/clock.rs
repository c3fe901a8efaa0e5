//! Commands that set and read the clocks.

use anyhow::Context;

use super::{Arguments, Reply, Session};
use crate::engine::{Clock, ClockUse, MAX_SECONDS, TimeControl};
use crate::game::{ByColor, Color};

/// What a client has said of the game's rules.
pub(in crate::gtp) struct GameRules {
    pub control: TimeControl,
    /// Whether a client has set `control`, or it is only the default.
    pub is_timed: bool,
    pub on_little_golem: bool,
}

impl Default for GameRules {
    fn default() -> GameRules {
        GameRules {
            control: TimeControl { main: 1800.0, ..TimeControl::default() },
            is_timed: false,
            on_little_golem: false,
        }
    }
}

impl Session {
    pub(in crate::gtp) fn reset_clocks(&mut self) {
        let runs = self.rules.is_timed || self.engine.options().clock == ClockUse::On;
        self.engine.clocks = runs.then(|| self.full_clocks());
    }

    fn full_clocks(&self) -> ByColor<Clock> {
        ByColor([Clock::new(self.rules.control); 2])
    }
}

pub fn read_seconds(word: &str) -> anyhow::Result<f64> {
    let seconds = word.parse().ok().filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds));
    seconds.with_context(|| format!("{word:?} is not a number of seconds from 0 to {MAX_SECONDS}"))
}

pub fn time_settings(session: &mut Session, arguments: Arguments) -> Reply {
    let (main, period) = (read_seconds(&arguments.0[0])?, read_seconds(&arguments.0[1])?);
    let moves: u32 = arguments.count(2)?;
    // A period with no moves due is the protocol's way to say "no limit", and so is no time at all.
    session.rules.is_timed = if period > 0.0 { moves > 0 } else { main > 0.0 };
    if session.rules.is_timed {
        let period_moves = if period > 0.0 { moves } else { 0 };
        session.rules.control = TimeControl { main, period, period_moves, ..session.rules.control };
    }
    session.reset_clocks();
    Ok(String::new())
}

pub fn time_left(session: &mut Session, arguments: Arguments) -> Reply {
    let mut clocks = session.engine.clocks.unwrap_or_else(|| session.full_clocks());
    let whole_seconds = |color: Color| clocks[color].left.max(0.0).floor();
    let Some(color) = arguments.optional(0)? else {
        return Ok(format!(
            "Black: {}, White: {}",
            whole_seconds(Color::Black),
            whole_seconds(Color::White)
        ));
    };
    let Some(seconds) = arguments.0.get(1) else {
        return Ok(whole_seconds(color).to_string());
    };
    let moves_due = if arguments.0.len() > 2 { arguments.count(2)? } else { 0 };
    clocks[color].set(read_seconds(seconds)?, moves_due);
    session.engine.clocks = Some(clocks);
    Ok(String::new())
}
