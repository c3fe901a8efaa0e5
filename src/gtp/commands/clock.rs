//! Commands that set and read the clocks.

use anyhow::{Context, bail};

use super::{Arguments, Reply, Session};
use crate::engine::{ClockOrder, MAX_SECONDS};
use crate::game::Color;

pub fn read_seconds(word: &str) -> anyhow::Result<f64> {
    let seconds = word.parse().ok().filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds));
    seconds.with_context(|| format!("{word:?} is not a number of seconds from 0 to {MAX_SECONDS}"))
}

pub fn time_settings(session: &mut Session, arguments: Arguments) -> Reply {
    let (main, period) = (read_seconds(&arguments.0[0])?, read_seconds(&arguments.0[1])?);
    let moves: u32 = arguments.count(2)?;
    // A period with no moves due is the protocol's way to say "no limit", and so is no time at all.
    let is_timed = if period > 0.0 { moves > 0 } else { main > 0.0 };
    let period_moves = if period > 0.0 { moves } else { 0 };
    let control = ClockOrder::Control { main, period, period_moves };
    session.engine.tell_clocks(if is_timed { control } else { ClockOrder::NoLimit });
    Ok(String::new())
}

/// Of several periods of byo-yomi only one is used.
pub fn kata_time_settings(session: &mut Session, arguments: Arguments) -> Reply {
    let (kind, values) = (arguments.0[0].to_lowercase(), &arguments.0[1..]);
    let (main, period, moves, increment) = match (kind.as_str(), values) {
        ("none", []) => ("0", "0", "0", "0"),
        ("absolute", [main]) => (&**main, "0", "0", "0"),
        ("fischer", [main, increment]) => (&**main, "0", "0", &**increment),
        ("byoyomi", [main, period, _]) => (&**main, &**period, "1", "0"),
        ("canadian", [main, period, moves]) => (&**main, &**period, &**moves, "0"),
        _ => bail!(
            "the kinds are none, absolute MAIN, fischer MAIN INCREMENT, byoyomi MAIN PERIOD PERIODS \
             and canadian MAIN PERIOD MOVES"
        ),
    };
    let increment = read_seconds(increment)?;
    time_settings(session, Arguments(&[main, period, moves].map(str::to_owned)))?;
    session.engine.tell_clocks(ClockOrder::Increment(increment));
    Ok(String::new())
}

pub fn time_left(session: &mut Session, arguments: Arguments) -> Reply {
    let whole_seconds = |color: Color| session.engine.clocks().left(color).floor();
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
    session.engine.tell_clocks(ClockOrder::Left(color, read_seconds(seconds)?, moves_due));
    Ok(String::new())
}
