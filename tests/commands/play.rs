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

#[test]
fn a_game_goes_on_from_a_record_and_is_saved_with_its_notes() {
    let folder = tempfile::tempdir().unwrap();
    let game = "(;GM[11]SZ[5];B[a1]C[mine];W[b2];B[e5])";
    std::fs::write(folder.path().join("game.sgf"), game).unwrap();
    let typed = "c3\nsave game.sgf\nsave on.sgf\n";
    let said = run_in(&folder, "play game.sgf --move 1 --level 1 --no-resign", typed).text();
    assert!(said.contains("You are White") && said.contains("is the input"), "{said}");
    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(read("game.sgf"), game);
    assert!(["C[mine]", "W[c3]", "B[e5]"].iter().all(|part| read("on.sgf").contains(part)));
    run_in(&folder, "play -", game).fails_with(2, "give the record as a file");
}
