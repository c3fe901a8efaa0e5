//! Engines that misbehave.

use serde_json::json;

use super::*;

/// The first engine would sweep, but has a fault as Black. It must win as White after a restart.
#[track_caller]
fn assert_loses_as_black(options: &str, flags: &str, ending: &str, cause: &str) {
    let arena = Arena::new();
    let engines = [&format!("style=line log=one {options}"), "log=two"];
    let result = json(arena.small(&engines, &format!("--games 2 --out out {flags}")));
    assert_eq!((&result["wins"], &result["faults"]), (&json!([1, 1]), &json!([1, 0])));
    assert_eq!(result["endings"][ending], 1, "{result}");
    assert_holds(&arena.read("out/game-000001.sgf"), &["RE[W+", &format!("XE[{ending}]"), cause]);
    assert_eq!(["one", "two"].map(|log| arena.read(log).matches("start").count()), [2, 1]);
}

#[test]
fn a_crash_loses_and_its_last_words_are_kept() {
    assert_loses_as_black("fault=crash", "", "crash", "out of cheese");
    assert_loses_as_black("fault=crash 'at=play w'", "", "crash", "play w a1");
}

#[test]
fn a_hang_loses() {
    assert_loses_as_black("fault=hang", "--timeout 1 --game-time 900", "hang", "did not answer");
}

#[test]
fn overstepping_either_clock_loses() {
    assert_loses_as_black("fault=hang", "--move-time 1", "time", "RE[W+Time]");
    let slow = Arena::new();
    let result = json(slow.small(&["think=400", ""], "--games 1 --game-time 1"));
    assert_eq!((&result["endings"]["time"], &result["wins"]), (&json!(1), &json!([0, 1])));
}

#[test]
fn nonsense_and_illegal_moves_lose() {
    for (options, flags, cause) in [
        ("fault=banana", "", "banana"),
        ("fault=", "", "answered"),
        ("fault=b3", "", "occupied"),
        ("fault=f1", "", "f1 is off"),
        ("fault=pass", "", "no passes"),
        ("fault=swap-pieces", "", "swap rule is off"),
        ("fault=swap-pieces", "--swap", "exactly one stone"),
        ("'refuse=genmove b'", "", "refused"),
        ("'refuse=play w'", "", "refused"),
    ] {
        assert_loses_as_black(options, flags, "illegal", cause);
    }
}

#[test]
fn a_flood_does_not_block_the_referee() {
    assert_loses_as_black("fault=flood-reply", "", "illegal", "64 KiB");
    assert_loses_as_black("fault=flood-line", "--timeout 1", "hang", "did not answer");
    assert_loses_as_black("fault=flood-stderr", "--timeout 1", "hang", "did not answer");
}

#[test]
fn a_resignation_is_no_fault() {
    let arena = Arena::new();
    let result = json(arena.small(&["fault=Resign log=one", ""], "--games 2 --out out"));
    assert_eq!((&result["endings"]["resignation"], &result["faults"]), (&json!(1), &json!([0, 0])));
    assert_holds(&arena.read("out/game-000001.sgf"), &["RE[W+Resign]", "B[resign]"]);
    assert_eq!(arena.read("one").matches("start").count(), 1);
}

#[test]
fn noise_and_small_dialects_are_tolerated() {
    for options in ["noisy", "'refuse=boardsize 5 5'", "refuse=clear_board", "refuse=list"] {
        let result = json(Arena::new().small(&[&format!("style=line {options}"), ""], "--games 2"));
        assert_eq!(result["wins"], json!([2, 0]), "{options}");
    }
}

#[test]
fn an_engine_that_cannot_start_stops_the_match() {
    let arena = Arena::new();
    for (options, cause) in [
        ("refuse=boardsize", "boardsize 5 5"),
        ("refuse=param", "param depth 3"),
        ("fault=crash at=list_commands", "out of cheese"),
    ] {
        let flags = "--setup 'param depth 3' --concurrency 2 --out out";
        assert_fails(arena.small(&["", options], flags), 1, &["engine \"two\"", cause]);
    }
    assert_fails(arena.small(&[""], "--engine ./absent --out out"), 1, &["./absent"]);
    // No game was played, so the folder takes the corrected command.
    assert_eq!(json(arena.small(&["", ""], "--games 2 --out out"))["games"], 2);
}
