use super::*;
use crate::game::{Cell, Color, Game, Move, Position, Size};

fn cell(name: &str) -> Cell {
    name.parse().unwrap()
}

fn marked() -> Diagram {
    let mut game = Game::new(Size::new(4, 2).unwrap());
    game.play(Color::Black, cell("a1").into()).unwrap();
    Diagram {
        labels: [(cell("b1"), "57".to_owned()), (cell("z9"), "off".to_owned())].into(),
        heat: [(cell("b1"), 0.57), (cell("c1"), 1.0), (cell("d1"), f64::NAN)].into(),
        highlighted: [cell("a2")].into(),
        line: vec![(Color::White, cell("c2")), (Color::Black, cell("d2"))],
        ..Diagram::of_game(&game)
    }
}

#[test]
fn plain_text_shows_every_mark() {
    let expected =
        ["    a  b  c  d", " 1  (B)57  9  .  1", "  2   *  .  1  2  2", "        a  b  c  d"];
    assert_eq!(marked().text(false), expected.join("\n"));
}

#[test]
fn colour_adds_only_escapes() {
    let colored = format!("m{}", marked().text(true));
    assert!(colored.contains('\x1b'));
    let plain: String = colored.split('\x1b').map(|part| part.split_once('m').unwrap().1).collect();
    assert_eq!(plain, marked().text(false));
}

#[test]
fn every_size_shows_each_cell_once() {
    for (width, height) in [(1, 1), (1, 32), (32, 1), (26, 27), (32, 32)] {
        let diagram = Diagram::new(&Position::new(Size::new(width, height).unwrap()));
        let text = diagram.text(false);
        assert_eq!(text.matches('.').count(), width * height);
        assert_eq!(text.lines().filter(|line| !line.trim().is_empty()).count(), height + 2);
        assert_eq!(diagram.svg().matches("<polygon").count(), width * height + 4);
    }
}

#[test]
fn the_last_move_follows_a_swap() {
    let mut game = Game::new(Size::default());
    game.play(Color::Black, cell("b1").into()).unwrap();
    game.play(Color::White, Move::SwapPieces).unwrap();
    assert_eq!(Diagram::of_game(&game).last_move, Some(cell("a2")));
}

#[test]
fn svg_keeps_words_as_text() {
    let words = || "<&>\0".to_owned();
    let diagram = Diagram {
        title: Some(words()),
        legend: Some(words()),
        scale: Some([words(), words()]),
        ..marked()
    };
    assert_eq!(diagram.svg().matches(">&lt;&amp;&gt; <").count(), 5);
}
