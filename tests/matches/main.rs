//! `hein match` as users run it, against the mock engine beside this file.

mod faults;
mod folders;
mod games;
#[cfg(unix)]
mod processes;
mod tuning;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde_json::Value;

const HEIN: &str = env!("CARGO_BIN_EXE_hein");

/// Compiled here, because `cargo test --test matches` builds no examples.
static MOCK: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let scratch = tempfile::tempdir_in(folder).unwrap();
    let name = format!("mock-engine{}", std::env::consts::EXE_SUFFIX);
    let status = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()))
        .args(["--edition", "2024", "tests/matches/mock_engine.rs", "-o"])
        .arg(scratch.path().join(&name))
        .status();
    assert!(status.unwrap().success());
    std::fs::rename(scratch.path().join(&name), folder.join(&name)).unwrap();
    folder.join(name)
});

/// The command line of a mock engine.
fn mock(options: &str) -> String {
    format!("{} {options}", shell_words::quote(MOCK.to_str().unwrap()))
}

/// A folder to run matches in. Its `book` has three openings that leave a 5x5 board's edges free.
struct Arena(tempfile::TempDir);

impl Arena {
    fn new() -> Arena {
        let arena = Arena(tempfile::tempdir().unwrap());
        arena.write("book", "b3\nc3 c2\nd2\n");
        arena
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// A file's text, which is empty if there is no file.
    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// The SGF files of a folder, by name.
    fn games(&self, folder: &str) -> BTreeMap<String, String> {
        let entries = self.path(folder).read_dir().into_iter().flatten();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let text = |name: String| (name.clone(), self.read(&format!("{folder}/{name}")));
        names.filter(|name| name.ends_with(".sgf")).map(text).collect()
    }

    /// `hein match` with these flags, as a shell would split them.
    fn command(&self, flags: &str) -> Command {
        let mut command = Command::new(HEIN);
        command.current_dir(&self.0).env_remove("RUST_LOG");
        command.arg("match").args(shell_words::split(flags).unwrap());
        command
    }

    /// A match between mock engines with these options, named one, two and three.
    fn mocks(&self, engines: &[&str], flags: &str) -> Command {
        let mut command = self.command("");
        for (options, name) in engines.iter().zip(["one", "two", "three"]) {
            command.args(["--engine", &mock(options), "--name", name]);
        }
        command.args(shell_words::split(flags).unwrap());
        command
    }

    /// The same on 5x5, with the book's openings.
    fn small(&self, engines: &[&str], flags: &str) -> Command {
        self.mocks(engines, &format!("--size 5 --openings book {flags}"))
    }
}

fn ends_with(code: i32, command: &mut Command) -> Output {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(code), "{}", String::from_utf8_lossy(&output.stderr));
    output
}

fn text(mut command: Command) -> String {
    String::from_utf8(ends_with(0, &mut command).stdout).unwrap()
}

fn json_lines(mut command: Command) -> Vec<Value> {
    command.arg("--json");
    text(command).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn json(command: Command) -> Value {
    let [result] = json_lines(command).try_into().unwrap();
    result
}

#[track_caller]
fn assert_fails(mut command: Command, code: i32, words: &[&str]) {
    assert_holds(&String::from_utf8(ends_with(code, &mut command).stderr).unwrap(), words);
}

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[track_caller]
fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}
