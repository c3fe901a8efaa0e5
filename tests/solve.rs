//! `hein solve`, as a user runs it.

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use serde_json::{Value, json};

fn solve(arguments: &[&str], input: &str) -> Assert {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hein"));
    command.arg("solve").args(arguments).write_stdin(input).assert()
}

fn printed(arguments: &[&str], input: &str) -> String {
    String::from_utf8(solve(arguments, input).success().get_output().stdout.clone()).unwrap()
}

fn answers(arguments: &[&str], input: &str) -> Vec<Value> {
    let text = printed(&[arguments, &["--json"]].concat(), input);
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn all_lists_every_winning_first_move() {
    let answer = &answers(&["--size", "4", "--all"], "")[0];
    assert_eq!(answer["winner"], "black");
    assert_eq!(answer["winning_moves"], json!(["d1", "c2", "b3", "a4"]));
    assert_eq!(answer["unsettled_moves"], json!([]));
    let refutations = answer["refutations"].as_object().unwrap();
    assert_eq!(refutations.len(), 12);
    for (lost, reply) in refutations {
        let line = format!("{lost} {}", reply.as_str().unwrap());
        assert_eq!(answers(&[&line, "--size", "4"], "")[0]["winner"], "white", "{line}");
    }
    assert!(answer["nodes"].is_u64() && answer["seconds"].is_f64());

    let text = printed(&["--size", "4", "--all"], "");
    assert!(text.starts_with("Black to move: Black wins.\nWinning moves: d1 c2 b3 a4\n"), "{text}");
}

#[test]
fn one_winning_move_starts_the_line_and_a_loser_has_none() {
    let won = &answers(&["a1", "--size", "5"], "")[0];
    assert_eq!(won["winner"], "white");
    assert_eq!(won["winning_moves"], json!([won["pv"][0]]));

    let lost = &answers(&["c3", "--size", "5", "--all"], "")[0];
    assert_eq!((&lost["winner"], &lost["winning_moves"]), (&json!("black"), &json!([])));
}

#[test]
fn each_game_of_a_file_is_solved_as_it_stands() {
    let uneven = "(;FF[4]GM[11]SZ[3]AW[a2][b2]PL[B])";
    let finished = "(;FF[4]GM[11]SZ[2]AB[a1][a2])";
    let narrow = "(;FF[4]GM[11]SZ[4:1])";
    let answers = answers(&["-", "--all"], &[uneven, finished, narrow].concat());
    let field = |name| Value::from_iter(answers.iter().map(|answer| answer[name].clone()));
    assert_eq!(field("winner"), json!(["white", "black", "black"]));
    assert_eq!(field("winning_moves"), json!([[], [], ["a1", "b1", "c1", "d1"]]));
    assert_eq!(printed(&["-"], finished), "Black has won.\n");
}

#[test]
fn out_of_time_is_not_solved() {
    let answer = &answers(&["--size", "13", "--time", "0.05"], "")[0];
    assert_eq!((&answer["winner"], &answer["winning_moves"]), (&Value::Null, &json!([])));
    let text = printed(&["--size", "32", "--visits", "3", "--all"], "");
    assert!(text.starts_with("Black to move: not solved.\n"), "{text}");
}

#[test]
fn bad_input_is_refused() {
    solve(&[], "").code(2);
    solve(&["--size", "5", "--time", "-1"], "").code(2);
    solve(&["--size", "5", "--evaluator", "playout"], "").code(2);
    solve(&["a1 a1", "--size", "5"], "").code(1).stdout("");
}
