//! Resuming, sharding and merging.

use std::process::Stdio;

use rand::{RngExt, SeedableRng};
use serde_json::json;

use super::*;

const RANDOM: [&str; 2] = ["style=random", "style=line"];

#[test]
fn a_thousand_games_survive_twenty_kills() {
    let arena = Arena::new();
    let command = |out| arena.small(&RANDOM, &format!("--games 1000 --concurrency 2 --out {out}"));
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(3);
    let mut before = BTreeMap::new();
    for _ in 0..20 {
        let mut referee = command("out").stdout(Stdio::null()).spawn().unwrap();
        let goal = before.len() + random.random_range(0..40);
        let last = arena.path(&format!("out/game-{goal:06}.sgf"));
        wait_until(|| goal == 0 || goal > 1000 || last.exists());
        std::thread::sleep(Duration::from_micros(random.random_range(0..3000)));
        referee.kill().unwrap();
        referee.wait().unwrap();
        let after = arena.games("out");
        assert!(before.iter().all(|(name, game)| after.get(name) == Some(game)));
        before = after;
    }
    eprintln!("{} games were finished at the last kill", before.len());
    let (resumed, unbroken) = (json(command("out")), json(command("unbroken")));
    for field in ["games", "wins", "pairs", "endings", "moves"] {
        assert_eq!(resumed[field], unbroken[field]);
    }
    assert_eq!(arena.games("out").len(), 1000);
    assert_eq!(arena.path("out").read_dir().unwrap().count(), 1002);
}

#[test]
fn only_more_games_may_change_in_a_folder() {
    let arena = Arena::new();
    text(arena.small(&RANDOM, "--games 3 --out out"));
    let before = arena.games("out");
    for (flags, cause) in [
        ("--games 2", "3 games"),
        ("--games 4 --seed 1", "seed 0, not 1"),
        ("--games 4 --swap", "swap false"),
        ("--games 4 --setup more", "engines"),
        ("--games 4 --move-time 9", "clock"),
        ("--games 4 --shard 1/2", "shard"),
    ] {
        assert_fails(arena.small(&RANDOM, &format!("{flags} --out out")), 1, &["out", cause]);
    }
    assert_eq!(json(arena.small(&RANDOM, "--games 6 --concurrency 2 --out out"))["games"], 6);
    assert!(arena.games("out").into_iter().take(3).eq(before));
    arena.write("book", "a1");
    assert_fails(arena.small(&RANDOM, "--games 6 --out out"), 1, &["other openings"]);
}

/// This folder stands for one that an earlier release wrote, so it must stay as it is.
#[test]
fn a_version_1_folder_goes_on_with_the_opening_of_its_unfinished_pair() {
    let arena = Arena::new();
    std::fs::create_dir(arena.path("out")).unwrap();
    let engine = |name, log| json!({"name": name, "command": [*MOCK, log], "setup": []});
    let manifest = json!({
        "version": 1, "shard": "1/1", "engines": [engine("one", "log=one"), engine("two", "log=two")],
        "gauntlet": false, "games": 2, "size": "5x5", "swap": false, "seed": 0, "clock": null,
        "margin": 0.1, "timeout": null, "sprt": null, "openings": "even",
    });
    arena.write("out/match.json", manifest.to_string());
    arena.write(
        "out/game-000002.sgf",
        "(;FF[4]GM[11]SZ[5]GN[game 2]PB[two]PW[one]RE[B+Resign]XE[resignation]XO[3]\
         XB[0 0 0]XW[70.5 1 70.5];B[e5];W[a5];B[e1];W[resign])",
    );
    let result = json(arena.mocks(&["log=one", "log=two"], "--size 5 --games 2 --out out"));
    assert_holds(&arena.read("two"), &["clear_board\nplay b e5\nplay w a5\nplay b e1\ngenmove w"]);
    assert_eq!((&result["games"], &result["longest_move"][0]), (&json!(2), &json!(70.5)));
}

#[test]
fn damage_is_named_and_nothing_is_overwritten() {
    let arena = Arena::new();
    let command = || arena.small(&RANDOM, "--games 2 --out out");
    text(command());
    let (first, second) = (arena.read("out/game-000001.sgf"), arena.read("out/game-000002.sgf"));
    for damaged in ["", &first[..first.len() - 9], &second, &first.replace("XE[", "XX[")] {
        arena.write("out/game-000001.sgf", damaged);
        assert_fails(command(), 1, &["game-000001.sgf", "remove it"]);
        assert_fails(arena.command("--report out"), 1, &["game-000001.sgf"]);
        assert_eq!(arena.read("out/game-000001.sgf"), damaged);
    }
    let crowd = format!("\"engines\": [{}", r#"{"name":"","command":[],"setup":[]},"#.repeat(999));
    let crowded = arena.read("out/match.json").replace("\"engines\": [", &crowd);
    let manifests =
        [("{\"version\": 2}", "version 2"), ("{", "match.json"), (&crowded, "1000 engines")];
    for (manifest, cause) in manifests {
        arena.write("out/match.json", manifest);
        assert_fails(command(), 1, &[cause]);
    }
}

#[test]
fn a_folder_has_one_referee_at_a_time() {
    let arena = Arena::new();
    let command = || arena.small(&["fault=hang log=one", ""], "--out out");
    let mut first = command().spawn().unwrap();
    wait_until(|| arena.read("one").contains("genmove"));
    let second = command().output().unwrap();
    first.kill().unwrap();
    first.wait().unwrap();
    assert_eq!(second.status.code(), Some(1));
    assert_holds(&String::from_utf8_lossy(&second.stderr), &["another referee"]);
}

#[test]
fn shards_merge_into_the_whole_match_and_no_game_counts_twice() {
    let arena = Arena::new();
    let play = |flags: &str| json(arena.small(&RANDOM, &format!("--games 14 {flags}")));
    let whole = play("--out whole");
    let games = [1, 2, 3].map(|it| play(&format!("--shard {it}/3 --out {it}"))["games"].clone());
    assert_eq!(games, [6, 4, 4]);
    for folders in ["1 2 3", "3 1 whole 2 1"] {
        let merged = json(arena.command(&format!("--report {folders}")));
        for field in ["games", "wins", "pairs", "elo_interval", "moves"] {
            assert_eq!(merged[field], whole[field]);
        }
    }
    play("--swap --out other");
    assert_fails(arena.command("--report 1 other"), 1, &["other", "swap true"]);
    assert_fails(arena.command("--report absent"), 1, &["absent"]);
}

#[test]
fn gnu_parallel_runs_the_shards() {
    let version = Command::new("parallel").arg("--version").output();
    if !version.is_ok_and(|output| output.stdout.starts_with(b"GNU parallel")) {
        assert!(std::env::var_os("CI").is_none(), "GNU parallel is not installed");
        return eprintln!("skipped: GNU parallel is not installed");
    }
    let arena = Arena::new();
    let shard = arena.small(&RANDOM, "--games 20 --shard {}/4 --out results/{}");
    let mut parallel = Command::new("parallel");
    parallel.current_dir(&arena.0).env("PARALLEL_HOME", arena.path(""));
    parallel.args(["--quote", HEIN]).args(shard.get_args()).args([":::", "1", "2", "3", "4"]);
    assert_eq!(text(parallel).matches("one v two").count(), 4);
    let merged = json(arena.command("--report results/1 results/2 results/3 results/4"));
    assert_eq!(merged["games"], 20);
    assert_eq!(merged["moves"], json(arena.small(&RANDOM, "--games 20"))["moves"]);
}
