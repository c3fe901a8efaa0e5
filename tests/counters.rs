//! `hein counters`, as a user runs it.

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::{Value, json};

fn run(args: &str, input: impl Into<Vec<u8>>) -> Assert {
    cargo_bin_cmd!("hein").arg("counters").args(args.split(' ')).write_stdin(input).assert()
}

/// The output of a run that ends quietly.
fn output(args: &str, input: impl Into<Vec<u8>>) -> String {
    let result = run(args, input).success().stderr("");
    String::from_utf8(result.get_output().stdout.clone()).unwrap()
}

fn proof(k: usize) -> Value {
    serde_json::from_str(&output(&format!("prove {k} --json"), "")).unwrap()
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in its place in:\n{text}")).1
    });
}

#[test]
fn a_wins_up_to_five() {
    for (k, moves) in (1..=5).zip([1, 1, 2, 4, 6]) {
        let proof = proof(k);
        assert_eq!((&proof["winner"], &proof["moves"]), (&json!("A"), &json!(moves)));
        assert_eq!(proof["line"].as_array().unwrap().len(), moves);
    }
    assert_in_order(&output("prove 5", ""), &["A wins", "6x2", "1. A places", "6. A", "and wins"]);
}

#[test]
fn b_holds_from_six() {
    for k in [6, 7, 1000] {
        let proof = proof(k);
        assert_eq!((&proof["winner"], &proof["moves"]), (&json!("B"), &Value::Null));
        assert_eq!(proof["marking"], json!({"period": 3, "cells": [[0, 0], [1, 1], [2, 2]]}));
    }
    assert_in_order(&output("prove 6", ""), &["B holds", "0   #   .   .   #", "1   .   #   .   ."]);
}

#[test]
fn any_other_k_is_a_clear_error() {
    for args in ["prove 0", "prove 1001", "prove -1", "prove 2.5", "play five"] {
        let result = run(args, "").code(2).stdout("");
        assert_in_order(&String::from_utf8_lossy(&result.get_output().stderr), &["1 to 1000"]);
    }
}

#[test]
fn bad_lines_are_explained_and_asked_for_again() {
    let mut input = b"\xff\n0,0\n0,0 1,1\n1,2,3\nx\n0,0 99999999999999999999,0\n".to_vec();
    input.extend([b'1'; 5000]);
    input.extend(b"\n(0, 0) (1, 0)\r\n1,0 2,0");
    let replies = [
        "not UTF-8",
        "A names two adjacent cells",
        "0,0 does not touch 1,1",
        "written x,y",
        "\"x\" is neither",
        "beyond the limit",
        "longer than 1024 bytes",
        "B takes 0,0",
        "1,0 already holds a counter",
        "Your move",
    ];
    assert_in_order(&output("play 6", input), &replies);
    let replies = ["9,9 holds no counter", "B names one cell"];
    assert_in_order(&output("play 6 --side b", "9,9\n0,0 1,0\n"), &replies);
}

#[test]
fn undo_restores_the_position_on_either_side() {
    for (side, first) in [("a", "0,0 1,0"), ("b", "0,0")] {
        let text = output(&format!("play 5 --side {side}"), format!("undo\n{first}\nundo\nshow"));
        let replies: Vec<&str> = text.split("Your move").collect();
        let picture = replies[3].split_once('\n').unwrap().1;
        assert!(replies[1].contains("Nothing to undo"), "{text}");
        assert!(replies[0].ends_with(picture) && !replies[2].ends_with(picture), "{text}");
    }
}

#[test]
fn following_the_hints_ends_in_a_win_for_a() {
    for side in ["a", "b"] {
        let mut moves = String::new();
        let over = (0..=6).any(|_| {
            let text = output(&format!("play 5 --side {side}"), format!("{moves}hint\n"));
            let Some((_, hint)) = text.split_once("Hint: ") else {
                return text.contains("A wins with 5 in a line, after");
            };
            moves += hint.split_once('.').unwrap().0.splitn(3, ' ').last().unwrap();
            moves += "\n";
            false
        });
        assert!(over, "{moves}");
    }
}

#[test]
fn counters_may_lie_as_far_apart_as_the_limit() {
    let far = 10_i64.pow(18);
    let input = format!("{far},{far} {},{far}\n-{far},-{far} -{far},{}\nhint\n", far - 1, 1 - far);
    assert_in_order(&output("play 5", input), &["x runs from", "Out of view", "Hint: A places"]);
}
