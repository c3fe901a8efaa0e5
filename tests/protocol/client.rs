//! A client that talks to a running engine, and fails instead of waiting for ever.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(120);

/// With no book unless it is asked for: it would answer at once, and leave the search untested.
fn arguments(flags: &str) -> impl Iterator<Item = &str> {
    flags.split_whitespace().chain((!flags.contains("own_book")).then_some("--set=own_book=0"))
}

pub struct Client {
    child: Child,
    lines: Receiver<String>,
}

impl Client {
    pub fn start(flags: &str) -> Client {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hein"));
        command.args(arguments(flags)).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (sender, lines) = channel();
        let output = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Client { child, lines }
    }

    pub fn quick() -> Client {
        Client::start("--visits 50 --threads 1 --seed 1")
    }

    /// The resident memory in KiB, where the system tells it.
    pub fn memory(&self) -> Option<usize> {
        self.status("VmRSS:")
    }

    pub fn peak_memory(&self) -> Option<usize> {
        self.status("VmHWM:")
    }

    fn status(&self, name: &str) -> Option<usize> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).ok()?;
        let line = status.lines().find_map(|line| line.strip_prefix(name))?;
        line.split_whitespace().next()?.parse().ok()
    }

    pub fn send(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    pub fn line(&self) -> String {
        self.lines.recv_timeout(PATIENCE).expect("the engine should say more")
    }

    /// A reply or a block of graphics: the lines up to an empty one.
    pub fn paragraph(&self) -> String {
        let lines = std::iter::repeat_with(|| self.line()).take_while(|line| !line.is_empty());
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The next reply, after any graphics.
    pub fn reply(&self) -> String {
        std::iter::repeat_with(|| self.paragraph())
            .find(|text| !text.starts_with("gogui-gfx:"))
            .unwrap()
    }

    #[track_caller]
    pub fn ask(&mut self, command: &str) -> String {
        self.send(command);
        let reply = self.paragraph();
        let Some(text) = reply.strip_prefix("= ") else { panic!("{command}: {reply}") };
        text.trim().to_owned()
    }

    /// Runs commands that `;` separates, and returns the last reply.
    #[track_caller]
    pub fn run(&mut self, commands: &str) -> String {
        commands.split(';').fold(String::new(), |_, command| self.ask(command.trim()))
    }

    #[track_caller]
    pub fn refusal(&mut self, command: &str) -> String {
        self.send(command);
        let reply = self.paragraph();
        let Some(text) = reply.strip_prefix("? ") else { panic!("{command}: {reply}") };
        text.to_owned()
    }

    /// The stones as rows of `B`, `W` and `.`, with `/` between them.
    pub fn board(&mut self) -> String {
        let drawing = self.ask("showboard");
        let rows = drawing.lines().map(|row| row.matches(['B', 'W', '.']).collect::<String>());
        rows.filter(|row| !row.is_empty()).collect::<Vec<_>>().join("/")
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Pipes a whole script in, and returns stdout and stderr once the engine has exited with 0.
pub fn piped(flags: &str, script: impl Into<Vec<u8>>) -> (String, String) {
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("hein");
    let done =
        command.args(arguments(flags)).write_stdin(script).timeout(PATIENCE).assert().success();
    let output = done.get_output().clone();
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

pub fn is_cell(text: &str) -> bool {
    text.parse::<hein::Cell>().is_ok()
}
