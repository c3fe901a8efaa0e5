//! What each known client sends, in its order.

use crate::client::{Client, is_cell, piped};

const SWAPPING: &str = "--swap --visits 2000 --threads 1 --seed 1";

#[test]
fn framing_ids_and_the_list_of_commands() {
    let (replies, _) = piped(
        "",
        "protocol_version\r\n\n# a comment\n7\tname # another\n8 nonsense\nclear_board\nquit\nname\n",
    );
    assert_eq!(replies, "= 2\n\n=7 hein\n\n?8 unknown command: nonsense\n\n= \n\n= \n\n");
    let mut client = Client::start("gtp");
    for name in client.ask("list_commands").lines() {
        assert_eq!(client.ask(&format!("known_command {name}")), "true");
        assert!(client.ask(&format!("help {name}")).starts_with(name));
    }
    assert_eq!(client.ask("known_command fixed_handicap"), "false");
}

#[test]
fn hexgui_attaches_plays_steps_back_and_sets_up() {
    let mut client = Client::quick();
    client.run("name; version; hexgui-analyze_commands; boardsize 4 3; clear_board; clear_board; showboard");
    assert!(is_cell(&client.run("play black C2; showboard; genmove white")));
    client.run("undo; showboard");
    assert_eq!(client.board(), "..../..B./....");
    // After a human's pass one colour moves twice.
    client.run("genmove white; showboard; genmove white");
    assert_eq!(client.board().matches('W').count(), 2);
    client.run("clear_board; play white a1; play white b1; play black d3");
    assert_eq!(client.board(), "WW../..../...B");
    client.run("boardsize 4 3");
    assert_eq!(client.board(), "..../..../....");
}

#[test]
fn hexgui_mirrors_when_the_engine_swaps() {
    let mut client = Client::start(SWAPPING);
    assert_eq!(client.run("boardsize 3; play black c1; genmove white"), "swap-pieces");
    assert_eq!(client.board(), ".../.../W..");
    assert!(is_cell(&client.run("play black c1; genmove white")));
    client.run("undo; undo; undo");
    assert_eq!(client.board(), "..B/.../...");
}

#[test]
fn a_swap_by_hexguis_user_is_not_answered_by_another() {
    let mut client = Client::start(SWAPPING);
    assert!(is_cell(&client.run("boardsize 3; play white b2; genmove black")));
    for size in 2..=4 {
        assert!(is_cell(
            &client.run(&format!("boardsize {size}; genmove black; showboard; genmove white"))
        ));
    }
}

#[test]
fn older_clients_leave_the_stone_where_it_is() {
    let mut client = Client::quick();
    client.run("boardsize 3; play black c1; play white swap-pieces");
    assert!(client.refusal("play white c1").contains("occupied"));
    assert_eq!(client.board(), ".../.../W..");
    client.run("play white a3");
    assert_eq!(client.board(), "..B/.../W..");
    client.run("undo; undo; play white swap-pieces; genmove white");
    assert!(client.board().starts_with(['.', 'W']) && client.board().as_bytes()[2] == b'B');
    client.run("undo; undo; undo");
    assert!(client.refusal("undo").contains("cannot undo"));
}

#[test]
fn a_pass_or_a_resignation_is_one_step_and_no_stone() {
    let mut client = Client::quick();
    client.run("boardsize 2; play b a1; play w pass; play black resign; undo; undo");
    assert_eq!(client.board(), "B./..");
    assert_eq!(client.ask("all_legal_moves"), "resign b1 a2 b2");
    assert_eq!(
        client.run("param_game allow_swap 1; all_legal_moves"),
        "resign swap-pieces b1 a2 b2"
    );
    assert_eq!(client.ask("final_score"), "cannot score");
    client.run("play b a2");
    assert_eq!(client.run("genmove w"), "resign");
    assert_eq!(client.run("genmove b"), "resign");
    client.run("undo");
    assert_eq!(client.board(), "B./..");
}

#[test]
fn benzenes_referee_gets_equal_scores_after_a_swap() {
    let mut players = [Client::start(SWAPPING), Client::start(SWAPPING)];
    for player in &mut players {
        player.run("boardsize 5 5; name; version; play b d2");
    }
    assert_eq!(players[1].ask("genmove w"), "swap-pieces");
    players[0].ask("play w swap-pieces");
    for turn in 0.. {
        let color = ["w", "b"][turn % 2];
        let reply = players[turn % 2].ask(&format!("genmove {color}"));
        players[1 - turn % 2].ask(&format!("play {color} {reply}"));
        if reply == "resign" {
            break;
        }
    }
    assert_eq!(players[0].board(), players[1].board());
    assert_eq!(players.map(|mut player| player.ask("final_score")), ["B+", "B+"]);
}

#[test]
fn playhex_drives_it_as_mohex_and_as_katahex() {
    let mut client = Client::start("--seed 1 --name MoHex");
    assert_eq!(client.ask("name"), "MoHex");
    client.run("param_mohex reuse_subtree 0; param_mohex max_time 30; param_mohex max_memory 1073741824; param_mohex max_games 20");
    client.run("param_game allow_swap 0; boardsize 3 3; play-game a1 b2; play black c3");
    assert_eq!(client.board(), "B../.W./..B");
    assert!(is_cell(&client.ask("genmove white")));
    let options = client.ask("param_hein");
    for line in
        ["[string] time 30", "[string] visits 20", "[string] memory 1024", "[bool] reuse_tree 0"]
    {
        assert!(options.contains(line), "{options}");
    }

    client.run("boardsize 3 3; clear_board; set_position black a1 white b2 white c1");
    assert_eq!(client.board(), "B.W/.W./...");
    let raw = client.ask("kata-raw-nn 0");
    let lines: Vec<&str> = raw.lines().collect();
    assert!(
        lines[1].starts_with("whiteWin 0.")
            && lines[3] == "policy"
            && lines[7].starts_with("policyPass"),
        "{raw}"
    );
    let policy: Vec<f32> =
        lines[4..7].join(" ").split(' ').map(|word| word.parse().unwrap()).collect();
    assert!(policy[0] == 0.0 && (policy.iter().sum::<f32>() - 1.0).abs() < 1e-3);
    assert!(is_cell(&client.ask("genmove_debug black")));
}

#[test]
fn mohexs_flags_and_other_keys_work() {
    let folder = tempfile::tempdir().unwrap();
    let (config, log) = (folder.path().join("setup.htp"), folder.path().join("engine.log"));
    std::fs::write(&config, "param_mohex max_games 7\r\nparam_mohex use_rave 0\nparam_game on_little_golem 1\nparam_game allow_swap 1\n").unwrap();
    let flags = format!("--config {} --boardsize 3 --seed -1", config.display());
    let (replies, warnings) = piped(&flags, "param_mohex\nplay b b2\ngenmove w\n");
    assert!(
        replies.contains("[string] max_games 7") && replies.ends_with("= swap\n\n"),
        "{replies}"
    );
    assert!(warnings.contains("use_rave"));

    let (_, warnings) = piped(
        &format!("{flags} --quiet --logfile-name {} --logfile-level config", log.display()),
        "genmove b\ngenmove w\n",
    );
    assert_eq!(warnings, "");
    let logged = std::fs::read_to_string(&log).unwrap();
    assert!(logged.contains("use_rave") && logged.contains("visits"), "{logged}");
}

#[test]
fn a_config_file_is_read_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let config = folder.path().join("setup.htp");
    let script = "boardsize 3 # café\r\nplay b b2\r\n";
    let utf16 = format!("\u{feff}{script}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = piped("", "boardsize 3\nplay b b2\nshowboard\n").0;
    for saved in [utf16, script.replace('\n', "").into_bytes()] {
        std::fs::write(&config, saved).unwrap();
        let flags = format!("--config {}", config.display());
        assert_eq!(piped(&flags, "stop\nstop\nshowboard\n").0, expected);
    }
}

#[test]
fn both_dialects_of_time_left_set_the_clock() {
    let mut client = Client::quick();
    assert_eq!(client.ask("time_left"), "Black: 1800, White: 1800");
    assert_eq!(
        client.run("time_left b 100; time_left white 7.5 3; time_left"),
        "Black: 100, White: 7"
    );
    assert_eq!(client.run("time_settings 600 30 5; genmove b; time_left w"), "600");
    assert!(client.ask("time_left b").parse::<u32>().unwrap() < 600);
    assert_eq!(client.run("clear_board; time_left b"), "600");
}

#[test]
fn records_are_saved_and_loaded() {
    let folder = tempfile::tempdir().unwrap();
    let file = format!("\"{}\"", folder.path().join("a game.sgf").display());
    let mut client = Client::quick();
    client.run(&format!(
        "boardsize 3; play-game b1 swap-pieces c3; savesgf {file}; boardsize 5; loadsgf {file}"
    ));
    assert_eq!(client.board(), ".../W../..B");
    client.run(&format!("loadsgf {file} 1"));
    assert_eq!(client.board(), ".B./.../...");
}

#[test]
fn a_loaded_record_keeps_its_notes_and_variations_when_it_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("g.sgf");
    let saved_after = |loaded: &str, commands: &str| {
        std::fs::write(&path, loaded).unwrap();
        let (mut client, file) = (Client::quick(), path.display());
        client.run(&format!("loadsgf \"{file}\"; {commands}; savesgf \"{file}\""));
        let board = client.board();
        client.run(&format!("loadsgf \"{file}\""));
        assert_eq!(client.board(), board);
        let text = std::fs::read_to_string(&path).unwrap().replace('\n', "");
        text.split_once("SZ[3]").unwrap().1.to_owned()
    };
    let game = "(;GM[11]SZ[3]PB[one]RE[B+];B[a1]C[why](;W[b2];C[end])(;W[c3]C[or]))";
    for (commands, expected) in [
        ("play b c1", "PB[one]RE[B+];B[a1]C[why](;W[b2];C[end];B[c1])(;W[c3]C[or]))"),
        ("undo", "PB[one]RE[B+];B[a1]C[why]IP[](;W[b2];C[end])(;W[c3]C[or]))"),
        ("undo; play w c3", "PB[one];B[a1]C[why](;W[c3]C[or])(;W[b2];C[end]))"),
        ("clear_board; play b c1", ";B[c1])"),
    ] {
        assert_eq!(saved_after(game, commands), expected);
    }
    let set_up = saved_after("(;GM[11]SZ[3]AB[a1]PL[W];W[b2])", "undo; undo; play b c1");
    assert_eq!(set_up, "(;B[c1])(;AB[a1]PL[W];W[b2]))");

    std::fs::write(&path, game.repeat(2)).unwrap();
    let mut client = Client::quick();
    client.ask(&format!("loadsgf \"{}\"", path.display()));
    assert!(client.refusal(&format!("savesgf \"{}\"", path.display())).contains("other games"));
}
