//! `hein review`.

use std::fs;

use serde_json::{Value, json};

use crate::{column, json, run_in, text};

#[test]
fn a_review_finds_each_move_that_threw_the_win_away() {
    // a1 loses, and so does White's answer in the other corner; b2 then wins.
    let review = json("review 'a1 c3 b2 b1 a2 b3 a3' --size 3");
    let moves = &review["moves"];
    assert_eq!(column(moves, "threw_win"), json!([true, true, false, false, false, false, false]));
    assert_eq!(
        column(moves, "proven"),
        json!(["white", "black", "black", "black", "black", "black", "black"])
    );
    assert_eq!(column(moves, "loss"), json!([1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0]));
    assert_eq!(
        (&moves[1]["best"], &moves[2]["best"], &review["proven_from"]),
        (&json!("b2"), &json!("b2"), &json!(1))
    );
    assert!(
        text("review 'a1 c3' --size 3")
            .contains("Proven mistake: it threw a won game away; b2 wins.")
    );
}

#[test]
fn a_review_knows_the_swap_rule() {
    let threw = |record: &str| column(&json(&format!("review '{record}"))["moves"], "threw_win");
    assert_eq!(threw("b2 swap' --size 3"), json!([false, false]));
    assert_eq!(threw("a1 swap' --size 3"), json!([false, true]));
    assert_eq!(threw("b2 a1' --size 3"), json!([false, false]));
    assert_eq!(threw("b2 a1' --size 3 --swap"), json!([false, true]));
    assert_eq!(
        threw("(;GM[11]SZ[3];B[b2];W[swap-sides];W[pass];W[resign])'"),
        json!([false, false, false, false])
    );
    assert_eq!(threw("(;GM[11]SZ[3];B[a1];W[swap-sides])'"), json!([false, true]));
}

#[test]
fn the_reviewed_sgf_keeps_the_game_and_adds_comments_and_variations() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.sgf"), "(;GM[11]SZ[3]PB[o\\]ne];B[a1]C[mine];W[c3];B[b2])")
        .unwrap();
    run_in(&folder, "review game.sgf --sgf out.sgf", "").text();
    let shown = |file| {
        serde_json::from_str::<Value>(&run_in(&folder, &format!("show {file} --json"), "").text())
            .unwrap()
    };
    for field in ["moves", "black_player"] {
        assert_eq!(shown("out.sgf")[field], shown("game.sgf")[field]);
    }
    let sgf = fs::read_to_string(folder.path().join("out.sgf")).unwrap();
    assert!(
        sgf.contains("C[mine") && sgf.contains("Proven mistake") && sgf.contains("(;W[b2]"),
        "{sgf}"
    );
}

#[test]
fn a_proof_is_carried_forward() {
    let game = "a4 f5 a6 b2 c2 d6 c6 b5 d4 d5 c5 c7 a8 b7 a7 c3 b6 f3 e2 a9 b8 b9 c8 c9 d8 d9";
    for visits in [3, 30, 300] {
        let review =
            json(&format!("review '{game}' --size 9 --threads 1 --visits {visits} --from 16"));
        for pair in review["moves"].as_array().unwrap().windows(2) {
            let (winner, next) = (&pair[0]["proven"], &pair[1]);
            let is_losers_move = winner.is_string() && *winner != next["color"];
            assert!(!is_losers_move || next["proven"] == *winner, "{next} at {visits}");
        }
    }
}

#[test]
fn a_mistake_has_a_punishment_that_wins() {
    let review = json("review 'a1 e5 c3' --size 5");
    let punishment = &review["moves"][0]["punishment"];
    let reply = punishment["pv"][0].as_str().unwrap();
    assert_eq!(json(&format!("solve 'a1 {reply}' --size 5"))["winner"], "white");
    assert_eq!(punishment["connection"]["color"], "white");
    assert_eq!(review["moves"][2]["punishment"], Value::Null);
    assert!(text("review 'a1 e5 c3' --size 5").contains("Punished by "));
}

#[test]
fn the_opening_of_a_match_is_not_blamed() {
    let moves = &json("review '(;GM[11]SZ[3]XO[1];B[a1];W[c3])'")["moves"];
    assert_eq!(column(moves, "imposed"), json!([true, false]));
    assert_eq!(column(moves, "mistake"), json!([false, true]));
}

#[test]
fn a_range_of_moves_is_judged_as_in_the_whole_game() {
    let review = |flags: &str| format!("review 'a1 c3 b2 b1 a2' --size 3 {flags}");
    let (whole, part) = (json(&review("")), json(&review("--from 2 --to 3")));
    assert_eq!(column(&part["moves"], "number"), json!([2, 3]));
    assert_eq!(part["moves"][0]["threw_win"], whole["moves"][1]["threw_win"]);
    run_in(".", &review("--from 6"), "").fails_with(1, "there is no move 6");
    run_in(".", &review("--from 3 --to 2"), "").fails_with(2, "--from comes after --to");
}

#[test]
fn one_players_games_are_picked_by_name() {
    let games = "'(;GM[11]SZ[2]PB[one]PW[two];B[a1])(;GM[11]SZ[2]PB[two]PW[Three];B[a1])'";
    let review = json(&format!("review {games} --player three"));
    assert_eq!((&review["game"], &review["white_player"]), (&json!(2), &json!("Three")));
    run_in(".", &format!("review {games} --player four"), "").fails_with(1, "no game has a player");
}

fn reviewed(sgf: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "review - --threads 1 --sgf out.sgf", sgf).text();
    fs::read_to_string(folder.path().join("out.sgf")).unwrap()
}

#[test]
fn a_second_review_replaces_the_first_and_keeps_what_the_user_added() {
    let once = reviewed("(;GM[11]SZ[3]C[a game];B[a1]C[mine];W[c3];B[b2])");
    assert_eq!(reviewed(&once), once);

    assert!(reviewed("(;GM[11]SZ[3]C[White has a proven win.];B[b2])").contains("White has a"));

    let stale = once.replace("White has a proven win.", "Black 61% (estimate).");
    assert_eq!(reviewed(&stale), once);

    let edited = once.replace("b2 wins.", "b2 wins. I saw that!\nAnd more.");
    let again = reviewed(&edited);
    assert!(again.contains("b2 wins. I saw that!\nAnd more.") && again.contains("mine"), "{again}");

    let game = |variation: &str| {
        let heading = "Review by hein. The game has no moves.";
        reviewed(&format!(
            "(;GM[11]SZ[3]C[{heading}](;B[b2])(;B[c1]C[hein's line: c1]{variation}))"
        ))
    };
    assert!(!game("").contains("B[c1]"));
    for addition in [";W[a1]", "LB[a1:x]", ";C[why?]"] {
        assert!(game(addition).contains("B[c1]"), "{addition}");
    }
}

#[test]
fn the_reviewed_sgf_holds_every_game() {
    let sgf = reviewed("(;GM[11]SZ[2];B[a1])(;GM[11]SZ[3];B[b2])");
    assert_eq!(sgf.matches("Review by hein").count(), 2);
}

#[test]
fn a_summary_counts_one_players_games() {
    let games = "'(;GM[11]SZ[3]PB[me]RE[W+];B[a1];W[b2])(;GM[11]SZ[3]PW[me]RE[W+];B[a1];W[b2])'";
    let summary = json(&format!("review {games} --player me --summary"));
    let row = |score: &Value| {
        ["games", "wins", "moves", "mistakes", "accuracy"].map(|it| score[it].as_f64().unwrap())
    };
    assert_eq!(row(&summary["by_color"]["black"]), [1.0, 0.0, 1.0, 1.0, 0.0]);
    assert_eq!(row(&summary["by_color"]["white"]), [1.0, 1.0, 1.0, 0.0, 1.0]);
    assert_eq!(row(&summary["by_opening"]["3x3 a1"]), [2.0, 1.0, 2.0, 1.0, 0.5]);
    assert_eq!(column(&summary["costliest"], "game"), json!([1]));
    assert!(text(&format!("review {games} --summary")).contains("game 2, move 1: Black a1"));
}

#[test]
fn a_folder_shows_where_each_loss_was_thrown() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "review .", "").fails_with(1, "no SGF file");
    for (name, moves) in [("1.sgf", "RE[B+];B[a1];W[c3];B[b2]"), ("2.sgf", "RE[B+];B[b2];W[a1]")] {
        fs::write(folder.path().join(name), format!("(;GM[11]SZ[3]{moves})")).unwrap();
    }
    let shown = run_in(&folder, "review .", "").text();
    assert!(
        shown.contains("Game 1\nThrown at move 2, White c3.") && shown.contains("Game 2\nNo one"),
        "{shown}"
    );
    run_in(&folder, "review . --sgf 2.sgf", "").fails_with(1, "is the input");
    fs::write(folder.path().join("3.sgf"), "(;GM[11]SZ[3];B[z9])").unwrap();
    run_in(&folder, "review .", "").fails_with(1, "3.sgf");
}

#[test]
fn an_estimated_mistake_is_graded_and_comes_with_a_caution() {
    let line = "review 'a3 g7 a1 d10' --size 13 --threads 1 --visits 30";
    let review = json(line);
    let corner = &review["moves"][2];
    assert_eq!((&corner["mistake"], &corner["threw_win"]), (&json!(true), &json!(false)));
    assert!(corner["severity"].as_f64() > review["moves"][1]["severity"].as_f64());
    let caution = review["caution"].as_str().unwrap();
    assert!(
        text(line).contains(caution) && text("swap-map --size 10 --visits 1").contains(caution)
    );
    assert_eq!(json("review b2 --size 3")["caution"], Value::Null);
}
