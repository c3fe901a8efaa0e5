//! Bad input gets a refusal that names the cause, and changes nothing.

use assert_cmd::cargo::cargo_bin_cmd;

use crate::client::{Client, is_cell, piped};

#[test]
fn a_refusal_names_the_cause_and_changes_nothing() {
    let mut client = Client::quick();
    client.run("boardsize 5; play-game c3 b4");
    let state = |client: &mut Client| {
        ["showboard", "param_hein", "param_game", "param_dfpn", "time_left"]
            .map(|command| client.ask(command))
    };
    let before = state(&mut client);
    for (command, cause) in [
        ("play b c3", "c3 is occupied"),
        ("play b f1", "f1 is off the 5x5 board"),
        ("play b zz9", "zz9"),
        ("play red a1", "red"),
        ("play b", "usage: play COLOR MOVE"),
        ("play b a1 a2", "usage"),
        ("play w swap-pieces", "swap"),
        ("play-game a1 b1 a1", "move 3: a1 is occupied"),
        ("set_position b a1 w", "needs a cell"),
        ("set_position b a1 w a1", "occupied"),
        ("boardsize 33", "32x32"),
        ("boardsize 5 0", "32x32"),
        ("boardsize five", "five"),
        ("boardsize 40", "unacceptable size"),
        ("play b (2,3)", "--cells katahex"),
        ("kata-analyze b 10 allow b c3 1", "no move is left"),
        ("kata-analyze b 10 avoid b a1", "avoid takes"),
        ("kata-genmove_analyze b 10 maxmoves", "missing"),
        ("kata-set-param maxVisit 1", "maxVisit"),
        ("kata-set-param analysisWideRootNoise much", "much"),
        ("kata-time_settings fischer 10 -1", "-1"),
        ("kata-raw-nn 8", "from 0 to 7"),
        ("komi none", "none"),
        ("genmove", "usage"),
        ("genmove x", "colour"),
        ("time_settings 10 -1 0", "-1"),
        ("time_settings 10 1 x", "\"x\""),
        ("time_left b nan", "nan"),
        ("time_left b 5 -2", "-2"),
        ("param_hein threads 1025", "from 0 to 1024"),
        ("param_hein time", "needs a value"),
        ("param_hein net missing.net", "missing.net"),
        ("param_game allow_swap 2", "allow_swap takes 0 or 1"),
        ("param_game game_time 1e99", "1e99"),
        ("param_dfpn threads many", "many"),
        ("param_mohex max_tim 1", "max_tim"),
        ("param_mohex max_memory 5", "max_memory"),
        ("loadsgf missing.sgf", "missing.sgf"),
        ("savesgf no/such/folder.sgf", "folder.sgf"),
        ("vc-connected-to-full b k9", "off the 5x5 board"),
        ("kata-analyze b soon", "soon"),
    ] {
        let refusal = client.refusal(command);
        assert!(refusal.contains(cause), "{command}: {refusal}");
    }
    assert_eq!(state(&mut client), before);
}

#[test]
fn bad_bytes_and_long_lines_do_no_harm() {
    let script =
        [&b"1 play b \xff\xfe\n2 name\x00\n3 "[..], &[b'x'; 200_000], b"\n4\n5 name"].concat();
    let replies = "?1 the line is not valid UTF-8\n\n=2 hein\n\n?3 the line is too long: the limit is 64 KiB\n\n?4 the command is missing\n\n=5 hein\n\n";
    assert_eq!(piped("", script).0, replies);
}

#[test]
fn the_end_of_the_input_does_not_cut_a_move_short_but_ends_pondering() {
    let (replies, log) = piped("--visits 2000 --ponder --verbose", "play b a3\ngenmove w\n");
    assert!(is_cell(replies.strip_prefix("= \n\n= ").unwrap().trim()));
    assert!(log.contains("after 2000 visits"), "{log}");
}

#[test]
fn a_bad_start_exits_with_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let mut network = include_bytes!("../../src/net/shipped.net").to_vec();
    std::fs::write(folder.path().join("good.net"), &network).unwrap();
    network[100] ^= 1;
    std::fs::write(folder.path().join("bad.net"), &network).unwrap();
    std::fs::write(folder.path().join("bad.htp"), "name\nboardsize 99\n").unwrap();
    for (flags, code, cause) in [
        ("--net good.net", 0, ""),
        ("--net bad.net", 1, "bad.net: it is damaged"),
        ("--config bad.htp", 1, "bad.htp: line 2"),
        ("--config none.htp", 1, "none.htp"),
        ("--time -1", 2, "--time takes a number"),
        ("--level 9", 2, "from 0 to 8"),
        ("--set nothing=1", 2, "nothing"),
    ] {
        let output =
            cargo_bin_cmd!("hein").current_dir(&folder).args(flags.split(' ')).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(code)
                && message.contains(cause)
                && output.stdout.is_empty(),
            "{flags}: {message}"
        );
    }
}
