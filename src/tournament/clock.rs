//! Time controls, and the commands that tell an engine of them.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::game::Color;

/// A time control, in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "per", rename_all = "lowercase")]
pub(crate) enum Clock {
    Move { seconds: f64 },
    Game { seconds: f64, increment: f64 },
}

/// A way to word a clock command. Engines differ in which they take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wording {
    Fractional,
    Whole,
    /// MoHex's `time_left`, which has no count of stones.
    WithoutStones,
}

impl Clock {
    /// The seconds left for the next move after moves that took these times; negative if overdrawn.
    pub(super) fn left(self, moves: &[Duration]) -> f64 {
        match self {
            Clock::Move { seconds } => seconds,
            Clock::Game { seconds, increment } => {
                let used = moves.iter().sum::<Duration>().as_secs_f64();
                seconds + increment * moves.len() as f64 - used
            }
        }
    }

    /// The `time_settings` commands to try, best first. The protocol has no word for an increment.
    pub(super) fn settings_commands(self) -> Vec<(Wording, String)> {
        let (Clock::Move { seconds } | Clock::Game { seconds, .. }) = self;
        let command = |time| match self {
            Clock::Move { .. } => format!("time_settings 0 {time} 1"),
            Clock::Game { .. } => format!("time_settings {time} 0 0"),
        };
        // Zero would mean "no limit" to some engines.
        let times = spellings(seconds).filter(|&(_, time)| time > 0.0);
        times.map(|(wording, time)| (wording, command(time))).collect()
    }

    /// The `time_left` commands to try, best first.
    pub(super) fn left_commands(self, color: Color, left: f64) -> Vec<(Wording, String)> {
        let stones = u8::from(matches!(self, Clock::Move { .. }));
        let (color, left) = (color.letter().to_ascii_lowercase(), left.max(0.0));
        spellings(left)
            .map(|(wording, time)| (wording, format!("time_left {color} {time} {stones}")))
            .chain([(Wording::WithoutStones, format!("time_left {color} {}", left.floor()))])
            .collect()
    }
}

/// The protocol counts in whole seconds, so a fraction is offered only where it matters.
fn spellings(seconds: f64) -> impl Iterator<Item = (Wording, f64)> {
    let exact = (seconds * 1000.0).round() / 1000.0;
    let fractional = (exact < 10.0 && exact.fract() != 0.0).then_some((Wording::Fractional, exact));
    fractional.into_iter().chain([(Wording::Whole, exact.floor())])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(commands: Vec<(Wording, String)>) -> Vec<String> {
        commands.into_iter().map(|(_, line)| line).collect()
    }

    #[test]
    fn only_a_game_clock_runs_down_and_gains_its_increment() {
        let moves = [3, 4].map(Duration::from_secs);
        assert_eq!(Clock::Game { seconds: 10.0, increment: 0.5 }.left(&moves), 4.0);
        assert_eq!(Clock::Move { seconds: 5.0 }.left(&moves), 5.0);
    }

    #[test]
    fn fractions_are_offered_for_short_times_only() {
        let (fast, slow) =
            (Clock::Move { seconds: 0.25 }, Clock::Game { seconds: 60.0, increment: 1.0 });
        assert_eq!(lines(fast.settings_commands()), ["time_settings 0 0.25 1"]);
        assert_eq!(lines(slow.settings_commands()), ["time_settings 60 0 0"]);
        assert_eq!(
            lines(fast.left_commands(Color::White, 0.25)),
            ["time_left w 0.25 1", "time_left w 0 1", "time_left w 0"]
        );
        assert_eq!(
            lines(slow.left_commands(Color::Black, 41.7)),
            ["time_left b 41 0", "time_left b 41"]
        );
    }
}
