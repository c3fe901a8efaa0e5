//! One client's conversation: runs its commands, frames the replies, and ponders in between.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, anyhow};

use super::commands::{self, GameRules, SolverSettings};
use super::inbox::Inbox;
use super::line::{Line, LineReader, Request};
use crate::engine::Engine;

pub(crate) struct Session {
    pub(super) engine: Engine,
    pub(super) name: String,
    pub(super) rules: GameRules,
    pub(super) solver: SolverSettings,
    pub(super) inbox: Inbox,
    pub(super) output: Box<dyn Write>,
    /// Raised when the running command should answer at once.
    pub(super) interrupted: Arc<AtomicBool>,
    /// The running command's id, until the first line of its reply is out.
    pub(super) pending_id: Option<String>,
    /// The key of the position that the engine's last move left.
    pub(super) after_own_move: Option<u64>,
    pub(crate) has_quit: bool,
}

impl Session {
    pub fn new(engine: Engine, name: String, inbox: Inbox, output: Box<dyn Write>) -> Session {
        let mut session = Session {
            engine,
            name,
            rules: GameRules::default(),
            solver: SolverSettings::default(),
            inbox,
            output,
            interrupted: Arc::default(),
            pending_id: None,
            after_own_move: None,
            has_quit: false,
        };
        session.reset_clocks();
        session
    }

    /// Runs a file of commands, without replies. The first refusal is an error that names its line.
    pub fn configure(&mut self, script: impl io::BufRead) -> anyhow::Result<()> {
        let output = std::mem::replace(&mut self.output, Box::new(io::sink()));
        let mut reader = LineReader::new(script);
        let mut number = 0;
        while let Some(line) = reader.read()? {
            number += 1;
            if let Line::Command(request) = line {
                self.run(request).with_context(|| format!("line {number}"))?;
            }
        }
        self.output = output;
        Ok(())
    }

    /// Answers commands until `quit` or the end of the input.
    pub fn serve(&mut self) -> io::Result<()> {
        while !self.has_quit {
            if self.inbox.is_quiet() && self.has_just_moved() {
                self.engine.ponder(&mut |_| self.inbox.is_quiet());
            }
            let Some(delivery) = self.inbox.take() else { break };
            if let Line::Command(request) = delivery.line {
                self.interrupted = delivery.interrupted;
                let result = self.run(request);
                self.reply(result)?;
            }
        }
        Ok(())
    }

    pub(super) fn has_just_moved(&self) -> bool {
        self.after_own_move == Some(self.engine.game().position().key())
    }

    fn run(&mut self, request: Request) -> anyhow::Result<String> {
        self.pending_id = Some(request.id);
        let words = request.words.map_err(|cause| anyhow!(cause))?;
        log::debug!("command: {}", words.join(" "));
        commands::dispatch(self, &words)
    }

    /// A reply goes out in one write, since some clients take a pause for its end.
    fn reply(&mut self, result: anyhow::Result<String>) -> io::Result<()> {
        let (mark, text) = match result {
            Ok(text) => ('=', text),
            Err(cause) => ('?', format!("{cause:#}")),
        };
        let Some(id) = self.pending_id.take() else {
            return send(&mut self.output, "\n");
        };
        // An empty line would end the reply.
        let mut lines = text.split('\n');
        let first = lines.next().unwrap_or_default();
        let rest: String =
            lines.filter(|line| !line.trim().is_empty()).flat_map(|line| ["\n", line]).collect();
        send(&mut self.output, &format!("{mark}{id} {first}{rest}\n\n"))
    }
}

pub(super) fn send(output: &mut dyn Write, text: &str) -> io::Result<()> {
    output.write_all(text.as_bytes())?;
    output.flush()
}
