//! The referee's side of the protocol: one running engine, and what its silence or refusal means.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::child::{Child, Reply, Silence, excerpt};
use super::clock::Wording;
use super::{Clock, Ending, Entrant, MatchError, Settings};
use crate::game::{Cell, Color, Move};

/// An engine has at least this long for each command of its start, whatever the timeout.
const START_PATIENCE: Duration = Duration::from_secs(10);

/// Why an engine's game cannot go on.
pub(super) enum Trouble {
    /// It loses. The text continues a sentence that begins with its name.
    Fault(Ending, String),
    /// The match was stopped, so the game does not count.
    Stopped,
}

pub(super) struct Player<'a> {
    child: Child<'a>,
    pub name: &'a str,
    settings: &'a Settings,
    clock: Option<Clock>,
    patience: Duration,
    /// Its answer to `list_commands`.
    listed: String,
    /// Clock commands, by their first word, that it has refused and is not sent again.
    refused: Vec<(&'static str, Wording)>,
}

impl<'a> Player<'a> {
    /// Starts an engine and sets it up. Returns `None` if the match was stopped meanwhile.
    pub fn start(
        entrant: &'a Entrant,
        settings: &'a Settings,
        stop: &'a AtomicBool,
    ) -> Result<Option<Player<'a>>, MatchError> {
        let failure = |cause| MatchError::Engine {
            name: entrant.name.clone(),
            problem: format!("cannot start: {cause}"),
        };
        let child = Child::spawn(&entrant.command, stop)
            .map_err(|cause| failure(format!("{}: {cause}", entrant.command[0])))?;
        let mut player = Player {
            child,
            name: &entrant.name,
            settings,
            clock: entrant.clock.or(settings.clock),
            patience: settings.patience().max(START_PATIENCE),
            listed: String::new(),
            refused: Vec::new(),
        };
        match player.set_up(&entrant.setup) {
            Ok(()) => Ok(Some(Player { patience: settings.patience(), ..player })),
            Err(Trouble::Stopped) => Ok(None),
            Err(Trouble::Fault(_, what)) => Err(failure(format!("it {what}"))),
        }
    }

    /// Sets options between games. Returns false if the match was stopped meanwhile.
    pub fn adjust(&mut self, commands: &[String]) -> Result<bool, MatchError> {
        match commands.iter().try_for_each(|command| self.require(command)) {
            Err(Trouble::Fault(_, what)) => {
                let problem = format!("cannot be tuned: it {what}");
                Err(MatchError::Engine { name: self.name.to_owned(), problem })
            }
            done => Ok(done.is_ok()),
        }
    }

    fn set_up(&mut self, commands: &[String]) -> Result<(), Trouble> {
        let listed = self.ask("list_commands")?;
        if listed.success {
            self.listed = listed.text;
        }
        if self.settings.swap && self.lists("param_game") {
            self.ask("param_game allow_swap 1")?;
        }
        commands.iter().try_for_each(|command| self.require(command))?;
        self.set_size()
    }

    fn set_size(&mut self) -> Result<(), Trouble> {
        let size = self.settings.size;
        let command = format!("boardsize {} {}", size.width(), size.height());
        let reply = self.ask(&command)?;
        // Engines that come from Go take one number only.
        if reply.success
            || size.is_square() && self.ask(&format!("boardsize {}", size.width()))?.success
        {
            return Ok(());
        }
        Err(refusal(&command, &reply))
    }

    pub fn new_game(&mut self) -> Result<(), Trouble> {
        self.clear_board()?;
        self.clock.map_or(Ok(()), |clock| self.offer("time_settings", clock.settings_commands()))
    }

    pub fn clear_board(&mut self) -> Result<(), Trouble> {
        if self.ask("clear_board")?.success { Ok(()) } else { self.set_size() }
    }

    pub fn play(&mut self, color: Color, cell: Cell) -> Result<(), Trouble> {
        self.require(&format!("play {} {cell}", color.letter().to_ascii_lowercase()))
    }

    /// Asks for a move. `times` holds what its earlier ones took, and gains what this one takes.
    pub fn choose(&mut self, color: Color, times: &mut Vec<Duration>) -> Result<Move, Trouble> {
        let (mut limit, mut overdue) = (self.patience, Ending::Hang);
        if let Some(clock) = self.clock {
            let left = clock.left(times);
            self.offer("time_left", clock.left_commands(color, left))?;
            let allowed = Duration::from_secs_f64((left + self.settings.margin).max(0.0));
            if self.settings.timeout.is_none() || allowed <= limit {
                (limit, overdue) = (allowed, Ending::Time);
            }
        }
        let command = format!("genmove {}", color.letter().to_ascii_lowercase());
        let (reply, took) = self.exchange(&command, limit, overdue);
        times.push(took);
        let reply = reply?;
        if !reply.success {
            return Err(refusal(&command, &reply));
        }
        match reply.text.trim() {
            word if word.eq_ignore_ascii_case("swap") => Ok(Move::SwapPieces),
            word => word.parse().map_err(|_| {
                let what = format!("answered {command:?} with {}", excerpt(word));
                Trouble::Fault(Ending::Illegal, what)
            }),
        }
    }

    /// Its chance to win after its last move, if it tells.
    pub fn win_rate(&mut self) -> Result<Option<f32>, Trouble> {
        let reply = self.lists("last_win_rate").then(|| self.ask("last_win_rate")).transpose()?;
        let rate =
            reply.filter(|reply| reply.success).and_then(|reply| reply.text.trim().parse().ok());
        Ok(rate.filter(|rate| (0.0..=1.0).contains(rate)))
    }

    fn lists(&self, command: &str) -> bool {
        self.listed.split_whitespace().any(|listed| listed == command)
    }

    /// Tries the wordings of a command that the engine need not know, until it takes one.
    fn offer(&mut self, name: &'static str, lines: Vec<(Wording, String)>) -> Result<(), Trouble> {
        for (wording, line) in lines {
            if self.lists(name) && !self.refused.contains(&(name, wording)) {
                if self.ask(&line)?.success {
                    break;
                }
                self.refused.push((name, wording));
            }
        }
        Ok(())
    }

    fn require(&mut self, command: &str) -> Result<(), Trouble> {
        let reply = self.ask(command)?;
        if reply.success { Ok(()) } else { Err(refusal(command, &reply)) }
    }

    fn ask(&mut self, command: &str) -> Result<Reply, Trouble> {
        self.exchange(command, self.patience, Ending::Hang).0
    }

    /// The reply and the time spent on it. With none in time, the engine loses by `overdue`.
    fn exchange(
        &mut self,
        command: &str,
        limit: Duration,
        overdue: Ending,
    ) -> (Result<Reply, Trouble>, Duration) {
        let (outcome, took) = self.child.ask(command, limit);
        log::debug!("{}: {command} -> {outcome:?}", self.name);
        let outcome = outcome.map_err(|silence| match silence {
            Silence::Stopped => Trouble::Stopped,
            Silence::Ended(how) => {
                Trouble::Fault(Ending::Crash, format!("ended at {command:?} ({how})"))
            }
            Silence::Late => {
                Trouble::Fault(overdue, format!("did not answer {command:?} in {limit:.2?}"))
            }
            Silence::Overlong => {
                Trouble::Fault(Ending::Illegal, format!("answered {command:?} with over 64 KiB"))
            }
        });
        (outcome, took)
    }
}

fn refusal(command: &str, reply: &Reply) -> Trouble {
    Trouble::Fault(Ending::Illegal, format!("refused {command:?}: {}", excerpt(&reply.text)))
}
