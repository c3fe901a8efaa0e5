//! A full disk, a folder that cannot be written, a closed pipe, Ctrl-C and little memory.

use std::io::{BufRead, BufReader};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, Stdio};

use nix::sys::signal::{SigHandler, Signal, kill, signal};
use nix::unistd::Pid;

use crate::{Outcome, outcome_of, run_in};

const GAME: &str = "'a2 c3 b3 b4' --size 5";
const QUICK: &str = "--visits 10 --threads 1";
/// Makes a write fail once its file has 512 bytes, as a full disk would.
const SMALL_DISK: &str = "trap '' XFSZ; ulimit -f 1;";

/// Runs a line of shell in which `hein` is the program under test.
fn shell(folder: &Path, line: &str) -> Outcome {
    let script = format!("hein() {{ \"$0\" \"$@\"; }}; {line}");
    let mut command = Command::new("sh");
    command.current_dir(folder).args(["-c", &script, env!("CARGO_BIN_EXE_hein")]);
    outcome_of(command.output().unwrap())
}

fn names(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

/// Commands that end in the name of a file to write.
fn writers() -> [String; 4] {
    [
        format!("show {GAME} --to svg --output"),
        format!("analyze {GAME} {QUICK} --svg"),
        format!("review {GAME} {QUICK} --html"),
        format!("swap-map --size 3 {QUICK} --svg"),
    ]
}

/// A command of each kind that prints its result.
fn printers() -> [String; 9] {
    [
        format!("show {GAME}"),
        format!("analyze {GAME} {QUICK}"),
        format!("review {GAME} {QUICK}"),
        format!("solve {GAME} {QUICK}"),
        format!("swap-map --size 3 {QUICK}"),
        format!("play --size 3 {QUICK}"),
        "options".to_owned(),
        "completions bash".to_owned(),
        "gtp".to_owned(),
    ]
}

#[test]
fn a_full_disk_is_named_and_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    std::fs::write(&path, "old").unwrap();
    for writer in writers() {
        shell(folder.path(), &format!("{SMALL_DISK} hein {writer} out"))
            .fails_with(1, "cannot write out");
        assert_eq!(std::fs::read(&path).unwrap(), b"old", "{writer}");
        assert_eq!(names(folder.path()), ["out"], "{writer}");
    }
}

#[test]
fn self_play_goes_on_after_a_full_disk_as_if_nothing_had_happened() {
    let folder = tempfile::tempdir().unwrap();
    let line = |out| format!("hein selfplay --out {out} --size 6 --games 20 {QUICK}");
    shell(folder.path(), &format!("{SMALL_DISK} {}", line("a"))).fails_with(1, "cannot write a/");
    shell(folder.path(), &format!("{} && {} && cmp a/* b/*", line("a"), line("b"))).text();
}

#[test]
fn a_full_stdout_is_an_error() {
    for printer in printers() {
        shell(Path::new("."), &format!("echo name | hein {printer} >/dev/full"))
            .fails_with(1, "No space left");
    }
}

#[test]
fn a_folder_that_cannot_be_written_is_refused_before_the_work() {
    // Not even root can make a file in /proc. With these limits the work would never end.
    let endless =
        ["analyze a1 --size 19 --svg", "review a1 --size 19 --sgf", "swap-map --size 19 --svg"];
    for writer in endless {
        run_in(".", &format!("{writer} /proc/out --time 1e6"), "").fails_with(1, "/proc/out");
    }
    for job in ["selfplay", "match --engine a --engine b"] {
        run_in(".", &format!("{job} --out /proc/out"), "").fails_with(1, "/proc/out");
    }
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    for printer in printers() {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let script = format!("echo name | \"$0\" {printer}");
        let mut command = Command::new("sh");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_hein")]).stdout(writer);
        let outcome = outcome_of(command.output().unwrap());
        assert_eq!((outcome.code, outcome.stderr.as_str()), (Some(0), ""), "{printer}");
    }
}

#[test]
#[allow(unsafe_code)]
fn ctrl_c_ends_a_search_quietly() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hein"));
    // A shell's background job ignores Ctrl-C, and the child would inherit that and never end.
    // SAFETY: this installs no handler, and `signal` may be called between fork and exec.
    unsafe { command.pre_exec(|| Ok(signal(Signal::SIGINT, SigHandler::SigDfl).map(drop)?)) };
    let mut child = command
        .args(["play", "--color", "white", "--no-swap", "--time", "1e6", "--threads", "1"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // The search begins after the greeting.
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.find(|line| line.as_ref().unwrap().starts_with("Type")).unwrap().unwrap();
    kill(Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.signal(), output.stderr.len()), (Some(Signal::SIGINT as i32), 0));
}

#[test]
fn a_solve_in_a_pipe_prints_what_it_knows_when_it_is_told_to_end() {
    let mut child = Command::new(env!("CARGO_BIN_EXE_hein"))
        .args(["solve", "(;GM[11]SZ[2])(;GM[11]SZ[19])", "--all", "--json", "--threads", "1"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    // Signals are caught before the first answer.
    lines.next().unwrap().unwrap();
    kill(Pid::from_raw(child.id() as i32), Signal::SIGTERM).unwrap();
    assert!(lines.next().unwrap().unwrap().contains(r#""winner":null"#));
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn each_limit_is_named_within_a_gibibyte_of_memory() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::File::create(folder.path().join("huge")).unwrap().set_len((256 << 20) + 1).unwrap();
    std::fs::write(folder.path().join("deep"), format!("(;GM[11]{}", "(;".repeat(3_000_000)))
        .unwrap();
    let capped = |line| shell(folder.path(), &format!("ulimit -v 1048576; {line}"));
    capped("hein show --size 33").fails_with(2, "32x32");
    capped("echo '(;GM[11]SZ[4000000000])' | hein show -").fails_with(1, "32x32");
    capped("hein show huge").fails_with(1, "256 MiB");
    capped("hein show - </dev/zero").fails_with(1, "256 MiB");
    capped("hein show deep").fails_with(1, "cut off");
    let replies =
        capped("(cat huge; printf '\\nboardsize 33\\nloadsgf huge\\n') | hein --threads 2");
    let replies = replies.text();
    assert!(
        ["64 KiB", "32x32", "256 MiB"].iter().all(|limit| replies.contains(limit)),
        "{replies}"
    );
}
