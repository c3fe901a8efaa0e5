//! `hein book` and `--book`.

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::run_in;

const SEARCH: &str = "--visits 30 --threads 1";

fn json(folder: &TempDir, line: &str) -> Value {
    serde_json::from_str(&run_in(folder, &format!("{line} --json"), "").text()).unwrap()
}

fn rate(value: &Value) -> f64 {
    value["win_rate"].as_f64().unwrap()
}

#[test]
fn a_book_is_backed_up_and_the_engine_plays_and_swaps_by_it() {
    let folder = tempfile::tempdir().unwrap();
    let grown = json(&folder, &format!("book grow a.book --size 9 --positions 70 {SEARCH}"));
    assert_eq!(grown["positions"], 70);
    let root = json(&folder, "book show a.book");
    let first = root["moves"][0]["move"].as_str().unwrap();
    let reply = json(&folder, &format!("book show a.book {first}"));
    assert_eq!(root["moves"].as_array().unwrap().len(), 81);
    assert!((rate(&root) + rate(&reply) - 1.0).abs() < 1e-6);
    assert_eq!(root["moves"][0]["pv"][1], reply["moves"][0]["move"]);
    assert_eq!(json(&folder, &format!("analyze {first} --size 9 --book a.book")), reply);

    let swapped = json(&folder, &format!("book show a.book '{first} swap'"));
    assert_eq!(rate(&swapped), rate(&reply));
    let with_swap = json(&folder, &format!("book show a.book {first} --swap"));
    assert_eq!(with_swap["moves"][0]["move"], "swap-pieces");
    assert!((rate(&with_swap) - rate(&root)).abs() < 1e-6);

    let play = |flags: &str, script: &str| {
        let replies = run_in(&folder, &format!("--book a.book --time 1000 {flags}"), script).text();
        replies.split_whitespace().last().unwrap().to_owned()
    };
    assert_eq!(play("", "genmove b"), first);
    assert_eq!(play("--swap", &format!("play b {first}\ngenmove w")), "swap-pieces");
    let evenest = rate(&json(&folder, "book show a.book --swap"));
    let opened = rate(&json(&folder, &format!("book show a.book {}", play("--swap", "genmove b"))));
    assert!(opened.min(1.0 - opened) > evenest - 0.011);
    run_in(&folder, "book show a.book 'a1 a2 a3'", "").fails_with(1, "not in the book");
}

#[test]
fn a_book_for_another_board_and_a_foreign_file_are_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    json(&folder, &format!("book grow a.book --size 4 --positions 3 {SEARCH}"));
    json(&folder, &format!("book grow b.book --size 5 --positions 1 {SEARCH}"));
    fs::write(folder.path().join("notes"), "mine").unwrap();
    let contents = || ["a.book", "notes"].map(|name| fs::read(folder.path().join(name)).unwrap());
    let before = contents();
    for (line, cause) in [
        ("book grow a.book --size 5 --positions 9", "is for 4x4, not for 5x5"),
        ("book merge a.book b.book", "is for 4x4, not for 5x5"),
        ("book merge c.book a.book b.book", "is for 5x5"),
        ("book show a.book a1 --size 5", "is for 4x4"),
        ("analyze a1 --size 5 --book a.book", "is for 4x4"),
        ("--size 5 --book a.book", "is for 4x4"),
        ("book grow notes --positions 1", "not a hein book"),
        ("--book notes", "not a hein book"),
    ] {
        run_in(&folder, line, "").fails_with(1, cause);
    }
    assert!(contents() == before && !folder.path().join("c.book").exists());
}

#[test]
fn shards_merge_and_keep_their_proofs() {
    let folder = tempfile::tempdir().unwrap();
    for shard in 1..=3 {
        json(&folder, &format!("book grow {shard}.book --size 4 --positions 99 --shard {shard}/3"));
    }
    assert_eq!(json(&folder, "book merge all.book 1.book 2.book 3.book")["positions"], 9);
    assert_eq!(json(&folder, "book merge all.book 2.book")["new_positions"], 0);
    let root = json(&folder, "book show all.book");
    let moves = root["moves"].as_array().unwrap().iter();
    let mut wins: Vec<_> =
        moves.filter(|it| it["proven"] == "black").map(|it| it["move"].as_str().unwrap()).collect();
    wins.sort_unstable();
    assert_eq!(wins, ["a4", "b3", "c2", "d1"]);
    assert_eq!(json(&folder, "book show all.book --swap")["proven"], "white");
}

#[test]
fn after_a_kill_the_same_command_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let (path, line) =
        (folder.path().join("a.book"), format!("book grow a.book {SEARCH} --positions"));
    let mut command = Command::new(env!("CARGO_BIN_EXE_hein"));
    let mut child =
        command.current_dir(&folder).args(line.split(' ')).arg("1000000").spawn().unwrap();
    while path.metadata().map_or(0, |it| it.len()) < 3000 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let kept = json(&folder, &format!("{line} 0"))["positions"].as_u64().unwrap();
    let bytes = fs::read(&path).unwrap();
    assert_eq!(json(&folder, &format!("{line} {}", kept + 3))["new_positions"], 3);
    assert!(kept > 3 && fs::read(&path).unwrap().starts_with(&bytes));
}
