//! KataGo's settings, which its clients send whatever the game.

use anyhow::{Context, ensure};

use super::{Arguments, Reply, Session};
use crate::gtp::graphics::joined;

/// KataGo's names for options of ours. Our own names are taken too.
const RENAMED: [(&str, &str); 5] = [
    ("maxVisits", "visits"),
    ("maxPlayouts", "visits"),
    ("maxTime", "time"),
    ("numSearchThreads", "threads"),
    ("ponderingEnabled", "ponder"),
];

/// Those that are only kept and given back, with the values at which they do nothing in KataGo.
const IDLE: [(&str, &str); 5] = [
    ("analysisWideRootNoise", "0"),
    ("playoutDoublingAdvantage", "0"),
    ("rootPolicyTemperature", "1"),
    ("chosenMoveTemperature", "0"),
    ("noResultUtilityForWhite", "0"),
];

fn option_name(name: &str) -> &str {
    RENAMED.iter().find(|(theirs, _)| *theirs == name).map_or(name, |(_, ours)| ours)
}

fn check_number(name: &str, word: &str) -> anyhow::Result<()> {
    ensure!(word.parse().is_ok_and(f64::is_finite), "{name} takes a number, not {word:?}");
    Ok(())
}

pub fn set_parameter(session: &mut Session, arguments: Arguments) -> Reply {
    let (name, value) = (&arguments.0[0], &arguments.0[1]);
    let Some((name, _)) = IDLE.iter().find(|(idle, _)| idle == name) else {
        return session.set_option(option_name(name), value).with_context(|| name.clone());
    };
    check_number(name, value)?;
    session.idle_parameters.insert(name, value.clone());
    Ok(String::new())
}

pub fn get_parameter(session: &mut Session, arguments: Arguments) -> Reply {
    let name = arguments.0[0].as_str();
    let default = IDLE.iter().find(|(idle, _)| *idle == name).map(|&(_, value)| value.to_owned());
    let value = session.idle_parameters.get(name).cloned().or(default);
    let value = value.or_else(|| session.engine.options().get(option_name(name)));
    value.with_context(|| format!("there is no parameter {name:?}"))
}

pub fn list_parameters(_: &mut Session, _: Arguments) -> Reply {
    Ok(joined(RENAMED.iter().chain(&IDLE).map(|(name, _)| name)))
}

pub fn komi(_: &mut Session, arguments: Arguments) -> Reply {
    check_number("komi", &arguments.0[0]).map(|()| String::new())
}
