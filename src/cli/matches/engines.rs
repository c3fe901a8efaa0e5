//! `--engine`, and the `--name`, `--setup` and `--clock` flags that belong to the one before them.

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::tournament::Entrant;

pub struct Engines(pub Vec<Entrant>);

impl clap::Args for Engines {
    fn augment_args(command: Command) -> Command {
        let flag =
            |name, value| Arg::new(name).long(name).value_name(value).action(ArgAction::Append);
        command.args([
            flag("engine", "COMMAND")
                .value_parser(command_line)
                .help("An engine's command line: quotes group words, and no shell runs it"),
            flag("name", "NAME")
                .value_parser(one_line)
                .help("A name for the engine before it [default: its command line]"),
            flag("setup", "COMMAND").value_parser(protocol_command).help(
                "A protocol command for the engine before it, sent at each start; repeatable",
            ),
            flag("clock", "SECONDS").value_parser(super::args::clock).help(
                "A clock of its own for the engine before it: 2/move, or for the game 60 or 60+0.5",
            ),
        ])
    }

    fn augment_args_for_update(command: Command) -> Command {
        Engines::augment_args(command)
    }
}

impl clap::FromArgMatches for Engines {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Engines, clap::Error> {
        let (places, mut engines): (Vec<usize>, Vec<Entrant>) = placed(matches, "engine")
            .map(|(place, command)| (place, Entrant::new(command)))
            .unzip();
        let owner = |flag: &str, place| {
            places.iter().rposition(|&engine| engine < place).ok_or_else(|| {
                let message = format!("--{flag} must follow the --engine that it belongs to");
                clap::Error::raw(ErrorKind::ArgumentConflict, message)
            })
        };
        let mut named = Vec::new();
        for (place, name) in placed(matches, "name") {
            let engine = owner("name", place)?;
            if named.contains(&engine) {
                let message = "an --engine has two names: put each --name after its own engine";
                return Err(clap::Error::raw(ErrorKind::ArgumentConflict, message));
            }
            named.push(engine);
            engines[engine].name = name;
        }
        for (place, command) in placed(matches, "setup") {
            engines[owner("setup", place)?].setup.push(command);
        }
        for (place, clock) in placed(matches, "clock") {
            if engines[owner("clock", place)?].clock.replace(clock).is_some() {
                let message = "an --engine has two clocks: put each --clock after its own engine";
                return Err(clap::Error::raw(ErrorKind::ArgumentConflict, message));
            }
        }
        for later in 1..engines.len() {
            while engines[..later].iter().any(|earlier| earlier.name == engines[later].name) {
                engines[later].name += &format!(" #{}", later + 1);
            }
        }
        Ok(Engines(engines))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Engines::from_arg_matches(matches).map(|engines| *self = engines)
    }
}

/// A flag's values, each with its place on the command line.
fn placed<T: Clone + Send + Sync + 'static>(
    matches: &ArgMatches,
    flag: &str,
) -> impl Iterator<Item = (usize, T)> {
    let values = matches.get_many::<T>(flag).into_iter().flatten().cloned();
    matches.indices_of(flag).into_iter().flatten().zip(values)
}

fn command_line(text: &str) -> Result<Vec<String>, String> {
    match shell_words::split(text) {
        Ok(words) if words.first().is_none_or(|program| program.trim().is_empty()) => {
            Err("it names no program".to_owned())
        }
        words => words.map_err(|error| error.to_string()),
    }
}

fn one_line(text: &str) -> Result<String, &'static str> {
    match text.trim() {
        "" => Err("it is empty"),
        text if text.contains(['\n', '\r']) => Err("it must be one line"),
        text => Ok(text.to_owned()),
    }
}

pub fn protocol_command(text: &str) -> Result<String, &'static str> {
    if text.trim().starts_with('#') { Err("a comment gets no reply") } else { one_line(text) }
}
