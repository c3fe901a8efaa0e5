//! Fair games between sound engines, and what is reported of them.

use serde_json::json;

use super::*;

#[test]
fn a_sweep_is_reported_with_finite_numbers() {
    let arena = Arena::new();
    let result = json(arena.small(&["", "style=line"], "--games 6 --concurrency 3 --out out"));
    assert_eq!((&result["games"], &result["wins"]), (&json!(6), &json!([0, 6])));
    assert_eq!(result["wins_as_black"], json!([0, 3]));
    let endings =
        json!({"connection": 6, "resignation": 0, "time": 0, "illegal": 0, "crash": 0, "hang": 0});
    assert_eq!(result["endings"], endings);
    let [low, high] = [0, 1].map(|end| result["elo_interval"][end].as_f64().unwrap());
    assert!((low..high).contains(&result["elo"].as_f64().unwrap()));
    assert_holds(&text(arena.command("--report out")), &["one v two: 0-6", "cannot tell"]);
}

#[test]
fn each_opening_is_played_with_both_colours() {
    let arena = Arena::new();
    let result = json(arena.small(&["", ""], "--games 7 --out out"));
    let openings = [";B[b3];W[a1]", ";B[c3];W[c2];B[a1]", ";B[d2];W[a1]"];
    for (index, game) in arena.games("out").values().enumerate() {
        let players = ["PB[one]PW[two]", "PB[two]PW[one]"][index % 2];
        assert_holds(&game.replace('\n', ""), &[players, openings[index / 2 % 3]]);
    }
    assert_eq!((&result["games"], &result["repeats"]), (&json!(7), &json!(1)));
    assert_eq!((&result["pairs"], &result["elo"]), (&json!([0, 3, 0]), &json!(0.0)));
}

#[test]
fn default_openings_follow_the_seed() {
    let arena = Arena::new();
    let commands = |log: &str, seed| {
        text(
            arena.mocks(&[&format!("log={log}"), ""], &format!("--size 7 --games 8 --seed {seed}")),
        );
        arena.read(log).split_once('\n').unwrap().1.to_owned()
    };
    let first = commands("first", 1);
    assert_eq!(first, commands("again", 1));
    assert_ne!(first, commands("other", 2));
}

#[test]
fn the_smallest_and_narrowest_boards_can_be_played() {
    for size in ["1", "1x4", "2", "6x3"] {
        let result = json(Arena::new().mocks(&["", ""], &format!("--size {size} --games 2")));
        assert_eq!(result["endings"]["connection"], 2, "{size}");
    }
}

#[test]
fn every_swap_word_is_relayed_as_a_mirrored_stone() {
    for word in ["swap-pieces", "swap-sides", "SWAP"] {
        let arena = Arena::new();
        let white = format!("swap={word} list=param_game log=two");
        let result = json(arena.small(&["log=one", &white], "--games 1 --swap --out out"));
        assert_eq!((&result["swaps"], &result["faults"]), (&json!(1), &json!([0, 0])));
        assert_holds(&arena.read("one"), &["play b b3\nclear_board\nplay w c2\ngenmove b\n"]);
        assert_holds(&arena.read("two"), &["allow_swap 1", "genmove w\nclear_board\nplay w c2\n"]);
        assert!(!arena.read("one").contains("swap"));
        let game = arena.read("out/game-000001.sgf").replace('\n', "");
        assert_holds(&game, &[";B[b3];W[swap-pieces];B[a1]"]);
    }
}

#[test]
fn names_and_setup_belong_to_the_engine_before_them() {
    let arena = Arena::new();
    let mut command = arena.command("--size 3 --games 2 --no-openings --out out");
    command.args(["--engine", &mock("'log=first log'"), "--setup", "a 1", "--setup", "b 2"]);
    command.args(["--engine", &mock("log=second"), "--name", "[ü]\\;", "--setup", "c 3"]);
    let result = json(command);
    assert_eq!(result["engines"][1], "[ü]\\;");
    assert_holds(&arena.read("first log"), &["list_commands\na 1\nb 2\nboardsize 3 3\n", "quit"]);
    assert_holds(&arena.read("second"), &["list_commands\nc 3\nboardsize"]);
    assert_eq!(json(arena.command("--report out")), result);
}

#[test]
fn time_is_told_only_by_listed_commands_and_always_recorded() {
    let arena = Arena::new();
    let engines = ["log=one think=20", "log=two mohex list=time_left"];
    let result = json(arena.small(&engines, "--games 2 --game-time 100.9 --increment 10"));
    assert!(!arena.read("one").contains("time_"));
    let told = arena.read("two");
    assert_holds(&told, &["time_left w 100 0\ntime_left w 100\ngenmove w", "\ntime_left w 110\n"]);
    assert_eq!(told.lines().filter(|line| line.ends_with(" 0")).count(), 1);
    let moves = result["moves"][0].as_f64().unwrap();
    assert!(moves > 4.0 && result["seconds"][0].as_f64().unwrap() >= 0.02 * moves);

    text(
        arena.small(&["log=three 'list=time_settings time_left'", ""], "--games 1 --move-time 30"),
    );
    assert_holds(&arena.read("three"), &["time_settings 0 30 1\n", "time_left b 30 1\ngenmove b"]);
}

#[test]
fn three_engines_play_a_round_robin_or_a_gauntlet() {
    let arena = Arena::new();
    let engines = ["", "style=line", ""];
    let wins = |flags| -> Value {
        json_lines(arena.small(&engines, flags)).iter().map(|it| it["wins"].clone()).collect()
    };
    assert_eq!(wins("--games 2 --out out"), json!([[0, 2], [1, 1], [2, 0]]));
    assert_eq!(wins("--games 2 --gauntlet"), json!([[0, 2], [1, 1]]));
    assert_holds(&text(arena.command("--report out")), &["score\ntwo         4       0  100.0%"]);
}

#[test]
fn a_sequential_test_stops_at_its_verdict_and_stays_stopped() {
    let arena = Arena::new();
    let sweep = || json(arena.small(&["style=line", ""], "--sprt 0,100 --out out"));
    let result = sweep();
    // Each pair won adds ln(0.640 / 0.5), and the twelfth passes ln(19).
    assert_eq!((&result["sprt"]["verdict"], &result["games"]), (&json!("H1"), &json!(24)));
    assert_eq!(sweep(), result);
    assert_eq!(json(arena.command("--report out --sprt -50,900"))["sprt"]["pairs"][2], 4);
    let equals = json(arena.small(&["", ""], "--sprt 0,100 --concurrency 2"));
    assert_eq!(equals["sprt"]["verdict"], "H0");
}

#[test]
fn an_openings_file_may_be_untidy_but_not_wrong() {
    let arena = Arena::new();
    arena.write("book", "\u{feff}# two openings\r\n\r\n1. B3 2. swap # even\r\nc3,c2");
    text(arena.small(&["log=one", ""], "--games 4"));
    let expected = ["clear_board\nplay w c2\ngenmove b", "clear_board\nplay b c3\nplay w c2\n"];
    assert_holds(&arena.read("one"), &expected);
    for (book, cause) in [
        ("a1\nb2 b2", "line 2"),
        ("f1", "f1 is off"),
        ("a1 pass", "cannot hold pass"),
        ("a1 b1 a2 b2 a3 b3 a4 b4 a5", "already connected"),
        ("\n", "no openings"),
    ] {
        arena.write("book", book);
        assert_fails(arena.small(&["", ""], ""), 1, &["book", cause]);
    }
}

#[test]
fn a_wrong_command_line_exits_with_2() {
    for (flags, cause) in [
        ("--engine a", "twice"),
        ("--name x --engine a --engine b", "must follow"),
        ("--engine a --engine b --name x --name y", "two names"),
        ("--engine a --engine \"b 'c\"", "quote"),
        ("--engine a --engine ''", "no program"),
        ("--engine a --engine b --games 0", "--games"),
        ("--engine a --engine b --timeout nan", "--timeout"),
        ("--engine a --engine b --increment 1", "--game-time"),
        ("--engine a --engine b --swap --size 5x4", "square"),
        ("--engine a --engine b --sprt 5,0", "smaller first"),
        ("--engine a --engine b --engine c --sprt 0,5", "two engines"),
        ("--engine a --report out", "--report"),
    ] {
        assert_fails(Arena::new().command(flags), 2, &[cause]);
    }
}

#[test]
fn a_game_keeps_each_moves_time_and_value_and_can_end_at_a_proof() {
    let arena = Arena::new();
    let hein = format!("{} --threads 1 --visits 20", shell_words::quote(HEIN));
    let mut command = arena.small(&[""], "--games 2 --adjudicate --out out");
    command.args(["--engine", &hein]);
    assert_eq!(json(command)["endings"]["proof"], 2);
    assert_eq!(json(arena.command("--report out"))["endings"]["proof"], 2);

    let mut command = arena.small(&[""], "--games 2 --out whole");
    command.args(["--engine", &hein]);
    let moves = json(command)["moves"].clone();
    let games: String = arena.games("whole").into_values().collect();
    let [times, values] = ["XT[", "XV["].map(|name| {
        let words = games
            .split(name)
            .skip(1)
            .flat_map(|rest| rest.split(']').next().unwrap().split_whitespace());
        words.filter(|word| word.parse::<f64>().is_ok()).count() as u64
    });
    assert_eq!([times - values, values], [0, 1].map(|engine| moves[engine].as_u64().unwrap()));
}

#[test]
fn an_engine_can_have_a_clock_of_its_own() {
    let arena = Arena::new();
    let slow = mock("think=50");
    let mut command = arena.small(&["think=50"], "--games 2 --move-time 30 --margin 0");
    command.args(["--engine", &slow, "--clock", "0.01/move"]);
    let result = json(command);
    assert_eq!((&result["faults"], &result["endings"]["time"]), (&json!([0, 2]), &json!(2)));
    assert_fails(arena.small(&["", ""], "--clock soon"), 2, &["2/move"]);
}
