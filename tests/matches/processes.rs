//! No engine outlives the referee, even one that is deaf and behind a wrapper.

use std::process::{Child, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::*;

/// An engine that plays as White and hangs as Black, as the second of two, behind a shell.
fn wrapped(arena: &Arena, script: &str, flags: &str) -> Command {
    let script = script.replace("ENGINE", &mock("fault=hang log=two"));
    let mut command = arena.small(&["log=one"], flags);
    command.args(["--engine", &shell_words::join(["sh", "-c", &script])]);
    command
}

fn start_and_await_black(arena: &Arena, mut command: Command) -> Child {
    let referee = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| arena.read("two").contains("genmove b"));
    referee
}

fn send(signal: Signal, child: &Child) {
    kill(Pid::from_raw(child.id().cast_signed()), signal).unwrap();
}

fn survivors(arena: &Arena) -> usize {
    let logs = arena.read("one") + &arena.read("two");
    let ids: Vec<&str> = logs.lines().filter_map(|line| line.strip_prefix("start ")).collect();
    assert!(ids.len() >= 2);
    let is_zombie = |id| {
        std::fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| stat.contains(") Z "))
    };
    let exists = |id: &str| kill(Pid::from_raw(id.parse().unwrap()), None).is_ok();
    ids.into_iter().filter(|&id| exists(id) && !is_zombie(id)).count()
}

#[test]
fn a_signal_ends_the_engines_and_keeps_the_finished_games() {
    for signal in [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP] {
        let arena = Arena::new();
        let referee = start_and_await_black(&arena, wrapped(&arena, "ENGINE; :", "--out out"));
        send(signal, &referee);
        // Under nohup the tests inherit deafness to a hangup.
        if signal == Signal::SIGHUP {
            send(Signal::SIGTERM, &referee);
        }
        let output = referee.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert_holds(&String::from_utf8_lossy(&output.stderr), &["interrupted after 1 of 100"]);
        assert_eq!(arena.games("out").len(), 1);
        wait_until(|| survivors(&arena) == 0);
    }
}

#[test]
fn even_a_killed_referee_takes_its_engines_along() {
    let arena = Arena::new();
    let mut referee = start_and_await_black(&arena, wrapped(&arena, "ENGINE; :", ""));
    assert_eq!(survivors(&arena), 2);
    send(Signal::SIGKILL, &referee);
    referee.wait().unwrap();
    wait_until(|| survivors(&arena) == 0);
}

#[test]
fn a_suspended_referee_blames_no_engine() {
    let arena = Arena::new();
    let engines = ["log=two think=400", "fault=resign 'at=genmove w'"];
    arena.write("book", "a1 b1");
    let referee = start_and_await_black(&arena, arena.small(&engines, "--games 1 --timeout 2"));
    std::thread::sleep(Duration::from_millis(20));
    send(Signal::SIGSTOP, &referee);
    std::thread::sleep(Duration::from_millis(2200));
    send(Signal::SIGCONT, &referee);
    let report = referee.wait_with_output().unwrap().stdout;
    assert_holds(&String::from_utf8_lossy(&report), &["1 resignation"]);
}

#[test]
fn an_error_or_a_closed_pipe_leaves_no_engine() {
    let arena = Arena::new();
    let mut closed = wrapped(&arena, "ENGINE; :", "--games 2 --timeout 1");
    let (_, unread) = std::io::pipe().unwrap();
    closed.stdout(unread.try_clone().unwrap()).stderr(unread);
    assert!(closed.status().unwrap().success());

    // One worker cannot store its game, while the other waits for a hung engine.
    let arena_with_error = Arena::new();
    let failing = wrapped(&arena_with_error, "rm -rf out; ENGINE; :", "--concurrency 2 --out out");
    assert_fails(failing, 1, &["cannot write"]);
    wait_until(|| survivors(&arena) + survivors(&arena_with_error) == 0);
}

#[test]
fn a_crash_is_seen_though_a_grandchild_holds_the_pipe() {
    let arena = Arena::new();
    let script = format!("sleep 600 & echo start $! >two; exec {}", mock("fault=crash"));
    assert_eq!(json(wrapped(&arena, &script, "--games 2"))["endings"]["crash"], 1);
    wait_until(|| survivors(&arena) == 0);
}

#[cfg(target_os = "linux")]
#[test]
fn processes_that_leave_the_group_are_found() {
    let arena = Arena::new();
    let script = "(setsid sleep 600 & echo start $! >>two); timeout 600 ENGINE; :";
    assert_eq!(json(wrapped(&arena, script, "--games 2 --timeout 1"))["endings"]["hang"], 1);
    assert_eq!(survivors(&arena), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn nohup_is_respected() {
    let arena = Arena::new();
    let plain = wrapped(&arena, "ENGINE", "--games 2 --timeout 1");
    let mut command = Command::new("nohup");
    command.current_dir(&arena.0).arg(HEIN).args(plain.get_args());
    let mut referee = start_and_await_black(&arena, command);
    send(Signal::SIGHUP, &referee);
    assert!(referee.wait().unwrap().success());
}
