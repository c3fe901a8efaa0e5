//! Certificates, and solves that keep their work.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::run_in;

fn json_in(folder: impl AsRef<Path>, line: &str) -> Value {
    serde_json::from_str(&run_in(folder, &format!("{line} --json"), "").text()).unwrap()
}

#[test]
fn a_certificate_says_what_it_proves() {
    let folder = tempfile::tempdir().unwrap();
    for (record, expected) in [
        ("a1 --size 5", json!(["white", 5, ["a1"], [], "white"])),
        ("'b2 a1' --size 3x4 --to-move white", json!(["white", 3, ["b2"], ["a1"], "white"])),
        ("'a1 b1 a2' --size 2", json!(["black", 2, ["a1", "a2"], ["b1"], "white"])),
        ("--size 14x2", json!(["black", 14, [], [], "black"])),
        ("--size 3x32", json!(["white", 3, [], [], "black"])),
    ] {
        json_in(&folder, &format!("solve {record} --certificate proof"));
        let claim = json_in(&folder, "check proof");
        let fields = ["winner", "width", "black", "white", "to_move"].map(|name| &claim[name]);
        assert_eq!((json!(fields), &claim["valid"]), (expected, &json!(true)));
    }
    run_in(&folder, "solve --size 13 --visits 2 --certificate other", "")
        .fails_with(1, "no certificate");
    assert!(!folder.path().join("other").exists());
}

#[test]
fn a_changed_certificate_is_refused_with_its_step() {
    let (folder, mut bytes) =
        (tempfile::tempdir().unwrap(), fs::read("tests/inputs/certificate/1.proof").unwrap());
    let check = |bytes: &[u8]| {
        fs::write(folder.path().join("proof"), bytes).unwrap();
        run_in(&folder, "check proof --json", "")
    };
    // The mover, who is the winner, becomes the other colour.
    bytes[14] ^= 1;
    check(&bytes).fails_with(1, "checksum");
    bytes.truncate(bytes.len() - 4);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    let answer: Value = serde_json::from_str(&check(&bytes).stdout).unwrap();
    assert!(answer["valid"] == false && answer["step"].is_u64(), "{answer}");
    check(&bytes).fails_with(1, "does not win the position");
    check(b"").fails_with(1, "not a hein certificate");
}

#[test]
fn a_state_may_be_named_after_its_opening() {
    let folder = tempfile::tempdir().unwrap();
    let line = "solve a2 --size 5 --state a2";
    let (first, second) = (json_in(&folder, line), json_in(&folder, line));
    assert_eq!((&second["winner"], &second["nodes"]), (&first["winner"], &json!(0)));

    fs::write(folder.path().join("a2/game.sgf"), "(;GM[11]SZ[3])").unwrap();
    assert_eq!(json_in(&folder, "show a2")["width"], 3);
}

#[test]
fn a_solve_goes_on_from_its_state() {
    let folder = tempfile::tempdir().unwrap();
    let line = "solve a2 --size 6 --threads 1 --state work";
    let mut sittings = (0..5000).map(|_| json_in(&folder, &format!("{line} --visits 30")));
    assert_eq!(sittings.find(|answer| !answer["winner"].is_null()).unwrap()["winner"], "white");
    assert_eq!(json_in(&folder, line)["nodes"], 0);

    let (path, other) = (folder.path().join("work/whole.state"), "solve a3 --size 6 --state work");
    let kept = fs::read(&path).unwrap();
    run_in(&folder, other, "").fails_with(1, "another position");
    assert_eq!(fs::read(&path).unwrap(), kept);
    fs::write(&path, &kept[..kept.len() - 12]).unwrap();
    run_in(&folder, line, "").fails_with(1, "cut off");
}

#[test]
fn shards_merge_into_the_whole_answer() {
    let (folder, line) = (tempfile::tempdir().unwrap(), "solve --size 6 --all --threads 1");
    for shard in 1..=2 {
        let answer = json_in(&folder, &format!("{line} --shard {shard}/2 --state {shard}"));
        assert!(answer["parts"].as_u64() > Some(0) && answer["solved_parts"] == answer["parts"]);
    }
    let (merged, whole) =
        (json_in(&folder, &format!("{line} --state all --merge 1 2")), json_in(&folder, line));
    assert_eq!(merged["winning_moves"], whole["winning_moves"]);
    assert!(merged["nodes"].as_u64().unwrap() * 4 < whole["nodes"].as_u64().unwrap(), "{merged}");
    run_in(&folder, &format!("{line} --state all --merge 3"), "").fails_with(1, "cannot read");
}

#[test]
fn a_certificate_and_a_state_of_version_1_still_open() {
    assert_eq!(json_in(".", "check tests/inputs/certificate/1.proof")["winner"], "white");
    let own = tempfile::tempdir().unwrap();
    let line = format!(
        "solve a1 --size 5 --merge tests/inputs/solver_state --state '{}'",
        own.path().display()
    );
    let answer = json_in(".", &line);
    assert_eq!((&answer["winner"], &answer["nodes"]), (&json!("white"), &json!(0)));
}
