//! Runs a session's commands, frames the replies, and ponders in between.

use std::io;

use anyhow::{Context, anyhow};

use super::commands;
use super::line::{Line, LineReader, Request};
use super::session::{Session, send};

/// Runs a file of commands, without replies. The first refusal is an error that names its line.
pub(crate) fn configure(session: &mut Session, script: &str) -> anyhow::Result<()> {
    let output = std::mem::replace(&mut session.output, Box::new(io::sink()));
    let mut reader = LineReader::new(script.as_bytes());
    let mut number = 0;
    while let Some(line) = reader.read()? {
        number += 1;
        if let Line::Command(request) = line {
            run(session, request).with_context(|| format!("line {number}"))?;
        }
    }
    session.output = output;
    Ok(())
}

/// Answers commands until `quit` or the end of the input.
pub(crate) fn serve(session: &mut Session) -> io::Result<()> {
    while !session.has_quit {
        if session.inbox.is_quiet() && session.has_just_moved() {
            session.engine.ponder(session.game.position(), |_| session.inbox.is_quiet());
        }
        let Some(delivery) = session.inbox.take() else { break };
        if let Line::Command(request) = delivery.line {
            session.interrupted = delivery.interrupted;
            let result = run(session, request);
            reply(session, result)?;
        }
    }
    Ok(())
}

fn run(session: &mut Session, request: Request) -> anyhow::Result<String> {
    session.pending_id = Some(request.id);
    let words = request.words.map_err(|cause| anyhow!(cause))?;
    log::debug!("command: {}", words.join(" "));
    commands::dispatch(session, &words)
}

/// A reply goes out in one write, since some clients take a pause for its end.
fn reply(session: &mut Session, result: anyhow::Result<String>) -> io::Result<()> {
    let (mark, text) = match result {
        Ok(text) => ('=', text),
        Err(cause) => ('?', format!("{cause:#}")),
    };
    let Some(id) = session.pending_id.take() else {
        return send(&mut session.output, "\n");
    };
    // An empty line would end the reply.
    let mut lines = text.split('\n');
    let first = lines.next().unwrap_or_default();
    let rest: String =
        lines.filter(|line| !line.trim().is_empty()).flat_map(|line| ["\n", line]).collect();
    send(&mut session.output, &format!("{mark}{id} {first}{rest}\n\n"))
}
