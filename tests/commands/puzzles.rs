//! `hein puzzles`.

use serde_json::{Value, json};

use crate::run_in;

#[test]
fn each_puzzle_has_one_winning_move_and_true_refutations() {
    let folder = tempfile::tempdir().unwrap();
    // A weak network overlooks enough to give puzzles on a small board.
    std::fs::copy("tests/inputs/network/1.net", folder.path().join("weak.net")).unwrap();
    let games = "a1 e1 b4 d2 a5 c4 e5 b2\nb1 a4 e2 c2 d5 a2 b5\nd1 b3 a3 e4 c5 d3 a2 c1\ne3 a1 b2 d4 c1 a5\n";
    let lines = |line: &str| -> Vec<Value> {
        let printed = run_in(&folder, &format!("{line} --json"), games).text();
        printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let puzzles = lines("puzzles - --game-per-line --size 5 --net weak.net --sgf found.sgf");
    let (shown, solved) = (lines("show found.sgf"), lines("solve found.sgf --all"));
    assert!(!puzzles.is_empty() && puzzles.len() == solved.len());
    for (number, puzzle) in puzzles.iter().enumerate() {
        for field in ["black", "white", "to_move"] {
            assert_eq!(puzzle[field], shown[number][field]);
        }
        assert_eq!(solved[number]["winning_moves"], json!([puzzle["solution"]]));
        assert!((1..=5).contains(&puzzle["difficulty"].as_u64().unwrap()));
        let refutations = puzzle["refutations"].as_object().unwrap();
        assert_eq!(refutations.len(), 3);
        for (lost, reply) in refutations {
            let then = format!("--game {} --then '{lost} {}'", number + 1, reply.as_str().unwrap());
            let winner = &lines(&format!("solve found.sgf {then}"))[0]["winner"];
            assert!(winner.is_string() && *winner != puzzle["to_move"], "{then}");
        }
    }
}

#[test]
fn a_game_without_puzzles_writes_no_file_and_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let outcome = run_in(&folder, "puzzles a1 --size 1 --sgf found.sgf", "");
    assert!(outcome.stderr.contains("no puzzles"));
    assert_eq!((outcome.text().as_str(), folder.path().read_dir().unwrap().count()), ("", 0));
}
