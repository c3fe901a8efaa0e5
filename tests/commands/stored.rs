//! What earlier releases stored still opens whole. Beside each file is what its release made of it.

use serde_json::Value;

use crate::{json, text};

fn stored_json(path: &str) -> Value {
    serde_json::from_str(&std::fs::read_to_string(format!("tests/stored/{path}")).unwrap()).unwrap()
}

#[test]
fn a_network_of_each_version_gives_the_same_outputs() {
    let script = "boardsize 5\nplay b b2\nkata-raw-nn\n";
    for version in 1..=2 {
        let flags = format!("--net tests/inputs/network/{version}.net --seed 1");
        let expected = std::fs::read_to_string(format!("tests/stored/network-{version}.txt"));
        assert_eq!(crate::run_in(".", &flags, script).text(), expected.unwrap());
    }
}

#[test]
fn training_games_of_version_1_give_the_same_samples() {
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("hein");
    let samples =
        command.args(["samples", "tests/inputs/training_games/1.games"]).output().unwrap();
    assert!(samples.stdout == std::fs::read("tests/stored/samples-1.bin").unwrap());
}

#[test]
fn a_match_folder_of_version_1_gives_the_same_report() {
    let report = json("match --report tests/stored/match-1");
    for (field, value) in stored_json("match-1.json").as_object().unwrap() {
        assert_eq!(&report[field], value, "{field}");
    }
    assert!(text("show tests/stored/match-1/game-000001.sgf").contains("has won"));
}

#[test]
fn a_book_of_version_1_gives_the_same_report() {
    assert_eq!(json("book show tests/inputs/book/1.book c3"), stored_json("book-1.json"));
}
