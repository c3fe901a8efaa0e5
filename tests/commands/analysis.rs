//! `analyze`, `swap-map` and `bench`.

use std::fs;

use serde_json::{Value, json};

use crate::{column, json, run_in, text};

#[test]
fn an_estimate_is_not_reported_as_a_proof() {
    let report = json("analyze 'a3 f6' --size 11 --visits 300");
    assert_eq!(
        (&report["to_move"], &report["visits"], &report["proven"]),
        (&json!("black"), &json!(300), &Value::Null)
    );
    let best = &report["moves"][0];
    assert!(best["proven"].is_null() && best["prior"].is_f64() && best["pv"][0] == best["move"]);
    // A move may rank above a more visited one, but only for a better value.
    for other in report["moves"].as_array().unwrap() {
        let is_as_high = |field: &str| best[field].as_f64() >= other[field].as_f64();
        assert!(is_as_high("visits") || is_as_high("win_rate"), "{best} before {other}");
    }
    assert!(text("analyze 'a3 f6' --size 11 --visits 300").contains("(estimate)"));
}

#[test]
fn won_lost_and_finished_positions_are_proven() {
    let won = json("analyze --size 4");
    assert_eq!((&won["proven"], &won["win_rate"]), (&json!("black"), &json!(1.0)));
    assert!(["d1", "c2", "b3", "a4"].contains(&won["moves"][0]["move"].as_str().unwrap()));
    let lost = json("analyze b2 --size 3");
    assert_eq!(
        (&lost["proven"], &lost["win_rate"], &lost["moves"][0]["proven"]),
        (&json!("black"), &json!(0.0), &json!("black"))
    );
    let finished = json("analyze a1 --size 1");
    assert_eq!((&finished["proven"], &finished["moves"]), (&json!("black"), &json!([])));
}

#[test]
fn a_bad_game_among_many_is_reported_and_the_rest_go_on() {
    let games = "(;GM[11]SZ[3];B[b2])\n(;GM[11]SZ[3];B[b2];W[b2])\n(;GM[11]SZ[3])";
    for command in ["analyze", "review"] {
        let outcome = run_in(".", &format!("{command} - --json"), games);
        let results: Value = outcome
            .stdout
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap())
            .collect();
        assert_eq!(column(&results, "game"), json!([1, 3]));
        outcome.fails_with(1, "occupied");
    }
}

#[test]
fn only_the_named_moves_are_searched_and_each_is_reported() {
    for (board, moves) in [("--size 11", "a1, F6 k11"), ("--size 3", "b2 a1 c1 c3")] {
        let report = json(&format!("analyze {board} --visits 60 --only '{moves}'"));
        let found = report["moves"].as_array().unwrap();
        assert_eq!(found.len(), moves.split(' ').count(), "{report}");
        for found in found {
            let is_named = moves.to_lowercase().contains(found["move"].as_str().unwrap());
            assert!(is_named && found["win_rate"].is_f64(), "{report}");
        }
    }
    run_in(".", "analyze b2 --size 3 --only b2", "").fails_with(1, "b2 is occupied");
    run_in(".", "analyze b2 --size 3 --only swap", "").fails_with(1, "--only");
}

#[test]
fn under_the_swap_rule_an_analysis_says_whether_to_swap() {
    let swap = |line: &str| json(&format!("analyze --size 3 {line}"))["swap"].clone();
    let lines = ["b2 --swap", "a1 --swap", "b2", "'b2 swap' --swap", "'b2 a1' --swap"];
    assert_eq!(Value::from_iter(lines.map(swap)), json!([true, false, null, null, null]));
    assert!(text("analyze b2 --size 3 --swap").contains("White should swap"));
}

#[test]
fn then_and_to_move_change_the_position_of_any_record() {
    let shown =
        json("show '(;GM[11]SZ[5];B[a1];W[b2];B[c3])' --move 1 --to-move black --then 'e5 d4'");
    assert_eq!((&shown["black"], &shown["white"]), (&json!(["a1", "e5"]), &json!(["d4"])));
    assert_eq!(json("solve --size 3 --to-move white")["winner"], "white");
    let review = json("review 'a1 c3 b2' --size 3 --move 1 --then b2");
    assert_eq!(column(&review["moves"], "move"), json!(["a1", "b2"]));
    let sgf = text("show '(;GM[11]SZ[5];B[a1]C[mine];W[b2])' --then c3 --to sgf");
    assert!(sgf.contains("C[mine]") && sgf.contains("B[c3]"), "{sgf}");
    run_in(".", "show a1 --then 'b2 a1'", "").fails_with(1, "a1 is occupied");
}

#[test]
fn an_output_never_replaces_its_input() {
    let (folder, game) = (tempfile::tempdir().unwrap(), "(;GM[11]SZ[3];B[a1])");
    fs::write(folder.path().join("game.sgf"), game).unwrap();
    for line in [
        "review game.sgf --sgf ./game.sgf",
        "review game.sgf --html game.sgf",
        "analyze game.sgf --svg game.sgf",
    ] {
        run_in(&folder, line, "").fails_with(1, "is the input");
    }
    run_in(&folder, "review game.sgf --html missing/page.html", "")
        .fails_with(1, "folder does not exist");
    assert_eq!(fs::read_to_string(folder.path().join("game.sgf")).unwrap(), game);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn the_swap_map_is_proven_on_small_boards_and_estimated_on_large() {
    let map = json("swap-map --size 4");
    let winners =
        map["moves"].as_array().unwrap().iter().filter(|first| first["proven"] == "black");
    assert_eq!(column(&winners.cloned().collect(), "move"), json!(["d1", "c2", "b3", "a4"]));
    let from_book = json("swap-map --size 11 --visits 10");
    let map = json("swap-map --size 11 --visits 10 --set own_book=0");
    assert_ne!(from_book, map);
    assert_eq!(from_book, json("swap-map --size 11 --visits 5000"));
    let (corner, centre) = (&map["moves"][0], &map["moves"][60]);
    assert!(
        corner["win_rate"].as_f64() < Some(0.45)
            && centre["win_rate"].as_f64() > Some(0.55)
            && centre["proven"].is_null()
    );
    assert_eq!(
        (&map["moves"][120]["move"], &map["moves"][120]["win_rate"]),
        (&json!("k11"), &corner["win_rate"])
    );
}

#[test]
fn pictures_are_written() {
    let folder = tempfile::tempdir().unwrap();
    for (line, mark) in [("swap-map --size 3x2", ">W<"), ("analyze a1 --size 3", ">win<")] {
        run_in(&folder, &format!("{line} --svg out.svg"), "").text();
        let svg = fs::read_to_string(folder.path().join("out.svg")).unwrap();
        assert!(svg.contains("<svg") && svg.contains(mark), "{svg}");
    }
}

/// A refactoring leaves the signature as it is. A new network or a change to the search does not.
#[test]
fn the_bench_signature_is_the_pinned_one() {
    let figures = json("bench --visits 20");
    assert_eq!(figures["signature"], include_str!("signature.txt").trim());
    assert_eq!(figures["kernel"], figures["kernels"][0]["kernel"]);
    assert!(figures["visits_per_second"].as_u64() > Some(0));
}

#[test]
fn two_outputs_or_an_output_and_the_network_may_not_be_one_file() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy("tests/inputs/network/1.net", folder.path().join("a.net")).unwrap();
    let review = |flags| run_in(&folder, &format!("review a1 --size 2 {flags}"), "");
    review("--html ./same --sgf same").fails_with(2, "files of their own");
    review("--net a.net --sgf ./a.net").fails_with(1, "is an input");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
