//! A child process that answers commands, and that can neither block nor outlive its parent.
//!
//! A thread serves each of its three pipes, so that the caller only ever waits with a deadline.

mod family;
mod framing;

use std::io::{self, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use family::Family;
pub(super) use family::Orphanage;
pub(super) use framing::{Reply, excerpt};

/// How often a wait looks at the stop flag, and at whether the process lives.
const POLL: Duration = Duration::from_millis(50);
/// How long an engine has to obey `quit`.
const FAREWELL: Duration = Duration::from_secs(1);
/// A wait that ends this late means that this process was suspended, as by Ctrl-Z.
const SUSPENDED: Duration = Duration::from_secs(1);
/// Commands that may wait behind a full pipe.
const BACKLOG: usize = 64;

/// Why a command got no reply.
#[derive(Debug)]
pub(super) enum Silence {
    /// The process ended or closed its output; the text says how.
    Ended(String),
    /// The time ran out.
    Late,
    /// The reply was longer than the limit.
    Overlong,
    /// The stop flag was raised.
    Stopped,
}

pub(super) struct Child<'a> {
    family: Family,
    commands: SyncSender<String>,
    replies: Receiver<(Reply, Instant)>,
    last_stderr_line: Arc<Mutex<String>>,
    stop: &'a AtomicBool,
    /// False while a command has no reply, when asking it to quit is of no use.
    listening: bool,
}

impl<'a> Child<'a> {
    pub fn spawn(words: &[String], stop: &'a AtomicBool) -> io::Result<Child<'a>> {
        let (program, arguments) = words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut family = Family::spawn(command)?;
        let (mut stdin, stdout, stderr) = family.take_pipes().ok_or(io::ErrorKind::NotConnected)?;

        let (commands, to_write) = mpsc::sync_channel::<String>(BACKLOG);
        thread::Builder::new()
            .spawn(move || to_write.iter().try_for_each(|line| stdin.write_all(line.as_bytes())))?;

        let (read, replies) = mpsc::sync_channel(1);
        thread::Builder::new().spawn(move || {
            let mut stdout = BufReader::new(stdout);
            std::iter::from_fn(|| framing::read_reply(&mut stdout))
                .try_for_each(|reply| read.send((reply, Instant::now())))
        })?;

        let last_stderr_line = Arc::new(Mutex::new(String::new()));
        let (last, program) = (Arc::clone(&last_stderr_line), program.clone());
        thread::Builder::new().spawn(move || {
            let mut stderr = BufReader::new(stderr);
            while let Some(line) = framing::read_line(&mut stderr) {
                log::trace!("{program}: {line}");
                if !line.is_empty() {
                    *last.lock().unwrap_or_else(PoisonError::into_inner) = line;
                }
            }
        })?;
        Ok(Child { family, commands, replies, last_stderr_line, stop, listening: true })
    }

    /// Sends a command, and returns its reply with the time spent waiting.
    pub fn ask(&mut self, command: &str, limit: Duration) -> (Result<Reply, Silence>, Duration) {
        let mut sent = Instant::now();
        let outcome = match self.commands.try_send(format!("{command}\n")) {
            Err(TrySendError::Full(_)) => Err(Silence::Late),
            // A closed input is not judged here: the wait finds out how the process ended.
            _ => self.await_reply(&mut sent, limit),
        };
        self.listening = outcome.is_ok();
        match outcome {
            Ok((reply, arrived)) => (Ok(reply), arrived - sent),
            Err(silence) => (Err(silence), sent.elapsed()),
        }
    }

    /// Moves `sent` on by any time for which this process was suspended: that is no engine's fault.
    fn await_reply(
        &mut self,
        sent: &mut Instant,
        limit: Duration,
    ) -> Result<(Reply, Instant), Silence> {
        let mut exited = false;
        while !self.stop.load(Ordering::Relaxed) {
            let before = Instant::now();
            let received =
                self.replies.recv_timeout(limit.saturating_sub(sent.elapsed()).min(POLL));
            if before.elapsed() > SUSPENDED {
                *sent += before.elapsed();
            }
            match received {
                Ok((reply, _)) if reply.is_overlong() => return Err(Silence::Overlong),
                Ok((_, arrived)) if arrived - *sent > limit => return Err(Silence::Late),
                Ok(answer) => return Ok(answer),
                Err(RecvTimeoutError::Disconnected) => return Err(self.ended()),
                Err(_) if exited => return Err(self.ended()),
                // Its own children may hold the pipe open. One more wait takes in its last words.
                Err(_) if self.family.exit_status().is_some() => exited = true,
                Err(_) if sent.elapsed() >= limit => return Err(Silence::Late),
                Err(_) => {}
            }
        }
        Err(Silence::Stopped)
    }

    fn ended(&mut self) -> Silence {
        // A job scheduler signals every process at once, and that is no crash. The pause also
        // lets the exit status and the last of stderr arrive.
        thread::sleep(POLL);
        if self.stop.load(Ordering::Relaxed) {
            return Silence::Stopped;
        }
        let how = self.family.exit_status().map_or("output closed".to_owned(), |s| s.to_string());
        let last = self.last_stderr_line.lock().unwrap_or_else(PoisonError::into_inner);
        Silence::Ended(match last.as_str() {
            "" => how,
            line => format!("{how}; its last line on stderr was {}", excerpt(line)),
        })
    }
}

impl Drop for Child<'_> {
    /// Gives the engine a moment to end by itself. Dropping the family then kills what is left.
    fn drop(&mut self) {
        if self.listening && self.commands.try_send("quit\n".to_owned()).is_ok() {
            // Closes its input too, once the line is written.
            self.commands = mpsc::sync_channel(0).0;
            let asked = Instant::now();
            while self.family.exit_status().is_none() && asked.elapsed() < FAREWELL {
                thread::sleep(Duration::from_millis(2));
            }
        }
    }
}
