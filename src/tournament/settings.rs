//! Everything that decides the games of a match. A match folder stores it.

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Clock, Hypotheses, Openings, Tuning};
use crate::game::Size;

/// An engine in a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entrant {
    pub name: String,
    /// The program and its arguments.
    pub command: Vec<String>,
    /// Protocol commands that it must accept after every start.
    pub setup: Vec<String>,
    /// In place of the match's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<Clock>,
}

impl Entrant {
    /// An engine named after its command line, less the program's folder.
    pub fn new(command: Vec<String>) -> Entrant {
        let mut words: Vec<&str> = command.iter().map(String::as_str).collect();
        if let Some(program) = words.first_mut() {
            let path = Path::new(*program);
            *program = path.file_name().and_then(|name| name.to_str()).unwrap_or(program);
        }
        Entrant {
            name: words.join(" ").replace(char::is_control, " ").trim().to_owned(),
            command,
            setup: Vec::new(),
            clock: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub engines: Vec<Entrant>,
    /// Whether the first engine meets each other one, rather than all meeting all.
    pub gauntlet: bool,
    /// The games between each two engines that meet.
    pub games: u64,
    pub size: Size,
    pub swap: bool,
    pub seed: u64,
    pub clock: Option<Clock>,
    /// The seconds by which an engine may overstep its clock.
    pub margin: f64,
    /// The seconds that any reply may take, if the user has said.
    pub timeout: Option<f64>,
    /// Whether a game ends once connections prove its winner.
    #[serde(default)]
    pub adjudicate: bool,
    pub sprt: Option<Hypotheses>,
    pub openings: Openings,
    /// With it the two engines are one, and its options differ from round to round.
    pub tune: Option<Tuning>,
}

impl Settings {
    /// How long a reply may take, unless it is a move that a clock governs.
    pub(super) fn patience(&self) -> Duration {
        Duration::from_secs_f64(self.timeout.unwrap_or(60.0))
    }

    /// Describes the first setting, other than the number of games, in which `self` is not `other`.
    pub(super) fn difference(&self, other: &Settings) -> Option<String> {
        let fields = |settings| match serde_json::to_value(settings) {
            Ok(Value::Object(fields)) => fields,
            _ => unreachable!("settings are a JSON object"),
        };
        let theirs = fields(other);
        let (name, ours) = fields(self)
            .into_iter()
            .find(|(name, ours)| name != "games" && theirs.get(name) != Some(ours))?;
        Some(match name.as_str() {
            "openings" => "other openings".to_owned(),
            _ => format!("{name} {ours}, not {}", theirs[&name]),
        })
    }
}
