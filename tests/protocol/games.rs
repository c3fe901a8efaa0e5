//! Whole games.

use hein::{Color, Game, Size};

use crate::client::Client;

/// Lets the engine play both sides, with the library as referee. Returns the winner.
fn play_out(client: &mut Client, size: &str) -> Color {
    let size: Size = size.parse().unwrap();
    client.ask(&format!("boardsize {} {}", size.width(), size.height()));
    let mut game = Game::new(size);
    while game.winner().is_none() {
        let mover = game.position().to_move();
        let chosen = client.ask(&format!("genmove {mover}")).parse().unwrap();
        game.play(mover, chosen).unwrap();
    }
    let winner = game.position().winner().expect("resigning is off");
    assert_eq!(client.ask("final_score"), if winner == Color::Black { "B+" } else { "W+" });
    winner
}

#[test]
fn games_on_every_shape_end_in_a_connection() {
    for flags in
        ["--visits 30 --threads 4 --ponder --swap", "--visits 5 --evaluator playout", "--level 2"]
    {
        let mut client = Client::start(flags);
        for size in ["1", "1x32", "32x1", "2x9", "11", "13", "28x7"] {
            play_out(&mut client, size);
        }
    }
}

#[test]
fn small_boards_are_won_by_the_side_that_should() {
    let mut client = Client::start("--visits 3000");
    for (size, winner) in
        [("4", Color::Black), ("5", Color::Black), ("4x5", Color::White), ("6x5", Color::Black)]
    {
        assert_eq!(play_out(&mut client, size), winner, "{size}");
    }
}

#[test]
fn a_game_is_played_with_no_time_left() {
    let mut client = Client::start("");
    client.ask("time_settings 0.001 0 0");
    play_out(&mut client, "9");
}

#[test]
fn a_seed_and_visits_on_one_thread_repeat_a_game() {
    let [first, second] = [(); 2].map(|()| {
        let mut client = Client::quick();
        play_out(&mut client, "9");
        client.board()
    });
    assert_eq!(first, second);
}

#[test]
fn reg_genmove_leaves_the_board_alone() {
    let mut client = Client::quick();
    assert_eq!(client.run("boardsize 3; play-game a1 c1 a2 c2 b1 b3; reg_genmove b"), "a3");
    assert_eq!(client.board(), "BBW/B.W/.W.");
}
