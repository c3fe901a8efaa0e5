//! `hein play`.

use crate::run_in;

fn talk(flags: &str, typed: &str) -> String {
    run_in(".", &format!("play --seed 1 {flags}"), typed).text()
}

#[test]
fn the_engine_swaps_a_strong_opening_unless_the_rule_is_off() {
    assert!(talk("--size 3", "b2\n").contains("hein swaps"));
    assert!(talk("--size 3 --no-swap", "B2\r\n").contains("hein resigns"));
    assert!(talk("--size 3 --no-swap --no-resign", "b2\n").contains("hein plays"));
}

#[test]
fn hints_win_a_won_game() {
    let said = talk("--size 3 --no-swap --level 1 --color white", "hint\n");
    assert!(said.contains("Try ") && said.contains("has a proven win"), "{said}");
    assert!(talk("--size 2 --no-swap --no-resign", "b1\na2\nb2\n").contains("You win."));
}

#[test]
fn a_wrong_word_is_explained_and_the_game_goes_on() {
    let said = talk(
        "--size 5 --visits 20 --no-resign",
        "undo\nswap\nz9\nwhat now\na1\na1\nsave\nresign\nb2\nquit\nhelp\n",
    );
    let causes = [
        "no move to take back",
        "second move",
        "off the 5x5 board",
        "a1 is occupied",
        "needs a file name",
        "hein wins",
        "The game is over",
    ];
    for cause in causes {
        assert!(said.contains(cause), "{cause}: {said}");
    }
}

#[test]
fn swap_undo_and_save_give_the_game_as_it_stands() {
    let folder = tempfile::tempdir().unwrap();
    let typed = "swap\nsave swapped.sgf\nundo\nresign\nsave \"given up.sgf\"\n";
    run_in(&folder, "play --size 9 --color white --visits 20 --ponder", typed).text();
    let moves = |file| run_in(&folder, &format!("show '{file}' --to moves"), "").text();
    let (swapped, given_up) = (moves("swapped.sgf"), moves("given up.sgf"));
    let words: Vec<&str> = swapped.split_whitespace().collect();
    assert!(words.len() == 3 && words[1].starts_with("swap"), "{swapped}");
    assert_eq!(given_up.trim(), format!("{} resign", words[0]));
}
