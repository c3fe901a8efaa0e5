use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::testing::{naive_connects, position_of, random_position_with, telling_sizes};
use super::*;

#[test]
fn the_winner_is_that_of_a_naive_flood_fill() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    for size in telling_sizes() {
        for _ in 0..40 {
            let position = random_position_with(size, 0.9, random);
            assert_eq!(
                position.winner(),
                Color::BOTH.into_iter().find(|&color| naive_connects(&position, color))
            );
        }
    }
}

#[test]
fn a_full_board_has_exactly_one_winner() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(2);
    for size in
        (1..=32).flat_map(|width| (1..=32).map(move |height| Size::new(width, height).unwrap()))
    {
        let position = random_position_with(size, 1.0, random);
        let winner = position.winner().unwrap();
        assert!(naive_connects(&position, winner) && !naive_connects(&position, winner.opponent()));
    }
}

#[test]
fn only_the_short_diagonal_joins_cells() {
    assert_eq!(position_of(".B/B.").winner(), Some(Color::Black));
    assert_eq!(position_of(".W/W.").winner(), Some(Color::White));
    assert_eq!(position_of("B./.B").winner(), None);
}

#[test]
fn undo_restores_the_game_and_its_key_after_any_step() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(3);
    let words = [Move::SwapPieces, Move::SwapSides, Move::Pass, Move::Resign, Move::Forfeit];
    for size in telling_sizes().flat_map(|size| [size; 8]) {
        let mut game = Game::new(size);
        let mut earlier = Vec::new();
        for _ in 0..12 {
            let (before, color) = (game.clone(), Color::BOTH[random.random_range(0..2)]);
            let cell = game.position().size().cells().choose(random).unwrap();
            let step = match random.random_range(0..5) {
                0 => Step::Setup(Setup {
                    stones: vec![(cell, None), (cell, Some(color))],
                    to_move: color,
                }),
                1 | 2 => Step::Move(color, *words.choose(random).unwrap()),
                _ => Step::Move(color, cell.into()),
            };
            match game.apply(step) {
                Ok(()) => earlier.push(before),
                Err(_) => assert_eq!(game, before),
            }
        }
        while let Some(before) = earlier.pop() {
            assert!(game.undo());
            assert_eq!((game.position().key(), &game), (before.position().key(), &before));
        }
        assert!(!game.undo());
    }
}

#[test]
fn the_key_tells_positions_apart_but_not_move_orders() {
    let after = |cells: [&str; 3]| {
        cells.iter().fold(Position::new(Size::default()), |position, cell| {
            position.after(cell.parse().unwrap())
        })
    };
    let position = after(["a1", "b2", "c3"]);
    assert_eq!(position.key(), after(["c3", "b2", "a1"]).key());
    assert_ne!(position.key(), after(["b2", "a1", "c3"]).key());
    assert_ne!(position.key(), position.with_to_move(Color::Black).key());
    assert_ne!(position_of("../../..").key(), position_of(".../...").key());
}

#[test]
fn a_swap_comes_once_and_after_one_stone() {
    let mut game = Game::new(Size::new(3, 2).unwrap());
    assert_eq!(game.play(Color::Black, Move::SwapPieces), Err(RuleError::SwapNotAllowed));
    game.play(Color::Black, "c1".parse().unwrap()).unwrap();
    game.play(Color::White, Move::SwapPieces).unwrap();
    assert_eq!(game.position(), &position_of("../../W."));
    assert_eq!(game.play(Color::Black, Move::SwapSides), Err(RuleError::SwapNotAllowed));
}

#[test]
fn cells_and_sizes_read_back_and_bad_ones_are_refused() {
    for cell in Size::square(32).unwrap().cells() {
        assert_eq!(cell.to_string().to_uppercase().parse(), Ok(cell));
    }
    assert_eq!("af32".parse(), Ok(Cell::at(31, 31)));
    for text in
        ["", "a", "1", "a0", "a33", "ag1", "aaa1", "a-1", "a1x", "é1", "a99999999999999999999999"]
    {
        assert!(text.parse::<Cell>().is_err(), "{text}");
    }
    for text in ["0", "33", "5x", "x5", "5x33", "-1", "5x5x5"] {
        assert!(text.parse::<Size>().unwrap_err().to_string().contains("32x32"), "{text}");
    }
}
