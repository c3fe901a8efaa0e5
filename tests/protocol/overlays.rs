//! The analyze menu, in the forms that HexGui draws.

use crate::client::{Client, is_cell};

#[test]
fn every_menu_entry_answers_in_the_form_of_its_type() {
    let mut client = Client::quick();
    client.run("boardsize 6; play-game d3 c5 c4 b5");
    for entry in
        client.ask("hexgui-analyze_commands").lines().filter(|entry| !entry.contains("gogui-gfx"))
    {
        let [kind, _, command] = entry.split('/').collect::<Vec<_>>()[..] else {
            panic!("{entry}")
        };
        let reply = client.ask(
            &command
                .replace("%m", "b")
                .replace("%c", "b")
                .replace("%P", "d3 north")
                .replace("%p", "d3"),
        );
        let words: Vec<&str> = reply.split_whitespace().collect();
        let has_form = match kind {
            "string" => reply.lines().count() == 1,
            "var" => words.iter().all(|word| is_cell(word)),
            "plist" => words.iter().all(|word| is_cell(word) || ["north", "south"].contains(word)),
            "pspairs" | "inferior" => {
                words.len().is_multiple_of(2) && words.iter().step_by(2).all(|word| is_cell(word))
            }
            "vc" => reply
                .lines()
                .all(|line| line.starts_with("black d3 north ") && line.contains(" ] [ ]")),
            "param" => {
                reply.lines().all(|line| line.starts_with('[') && line.split(' ').count() == 3)
            }
            _ => false,
        };
        assert!(has_form, "{entry}: {reply}");
    }
}

#[test]
fn each_dialog_takes_back_the_values_that_it_lists() {
    let mut client = Client::quick();
    for command in ["param_hein", "param_game", "param_dfpn", "param_mohex"] {
        let listing = client.ask(command);
        for line in listing.lines() {
            client.ask(&format!("{command} {}", line.split_once(' ').unwrap().1));
        }
        assert_eq!(client.ask(command), listing);
    }
}

#[test]
fn connections_and_inferior_cells_are_named() {
    let mut client = Client::quick();
    client.run("boardsize 9; play b e2; play b e5; play b d7");
    assert!(
        client
            .ask("vc-between-cells-full b e5 d7")
            .starts_with("black e5 d7 full hein [ d6 e6 ] [ ]")
    );
    assert!(
        client
            .ask("vc-between-cells-semi b e5 g5")
            .lines()
            .any(|line| line == "black e5 g5 semi hein [ f5 ] [ ] f5")
    );
    assert_eq!(client.ask("vc-between-cells-full w e5 d7"), "");
    let connected = client.ask("vc-connected-to-full b e5");
    assert!(connected.contains("d7") && connected.contains("south") && !connected.contains("a1"));
    assert_eq!(client.ask("compute-fillin w"), "e1 fbb f1 fbb");
    assert!(client.ask("compute-inferior w").contains("e1 fbb"));
}

#[test]
fn the_mustplay_greys_out_all_but_the_block() {
    let mut client = Client::quick();
    client.run("boardsize 3; set_position b b1 b b2 w a3");
    let marks = client.ask("vc-get-mustplay w");
    assert!(marks.contains("a1 x") && !marks.contains("b3"), "{marks}");
}

#[test]
fn the_solver_names_the_winner_every_winning_move_and_a_line() {
    let mut client = Client::quick();
    assert_eq!(client.run("boardsize 4; dfpn-solver-find-winning b"), "d1 c2 b3 a4");
    assert_eq!(client.ask("dfpn-solve-state w"), "white");
    assert_eq!(client.run("play b a1; dfpn-solve-state"), "white");
    let (winning, line) = (client.ask("dfpn-solver-find-winning w"), client.ask("dfpn-get-pv w"));
    assert!(winning.contains(&line[..2]), "{line}");
}
