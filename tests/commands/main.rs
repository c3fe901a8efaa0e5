//! The subcommands that search, through the binary.

mod analysis;
mod api;
mod book;
mod manual;
#[cfg(target_os = "linux")]
mod mishaps;
mod misreadings;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod old_processors;
mod page;
mod play;
mod proofs;
mod puzzles;
mod review;
mod selfplay;
mod stored;

use std::path::Path;

use serde_json::Value;

struct Outcome {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

/// Runs hein in a folder. The command line is split as a shell would.
fn run_in(folder: impl AsRef<Path>, line: &str, input: &str) -> Outcome {
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("hein");
    let output = command
        .current_dir(folder)
        .args(shell_words::split(line).unwrap())
        .write_stdin(input)
        .output()
        .unwrap();
    outcome_of(output)
}

fn outcome_of(output: std::process::Output) -> Outcome {
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Outcome {
        code: output.status.code(),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    }
}

impl Outcome {
    #[track_caller]
    fn text(self) -> String {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    fn fails_with(self, code: i32, cause: &str) {
        assert!(
            self.code == Some(code) && self.stderr.contains(cause),
            "{:?}: {}",
            self.code,
            self.stderr
        );
    }
}

#[track_caller]
fn text(line: &str) -> String {
    run_in(".", line, "").text()
}

#[track_caller]
fn json(line: &str) -> Value {
    serde_json::from_str(&text(&format!("{line} --json"))).unwrap()
}

fn column(rows: &Value, field: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

/// Whether a program that a test needs is there. In CI it must be.
fn is_installed(program: &str) -> bool {
    let found = std::process::Command::new(program).arg("--version").output().is_ok();
    assert!(found || std::env::var_os("CI").is_none(), "{program} is missing");
    if !found {
        eprintln!("skipped: {program} is not installed");
    }
    found
}
