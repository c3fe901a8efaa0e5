//! The search, the evaluators and the engine together.

mod own_book;
mod requests;
mod solver;

use std::collections::{HashMap, HashSet};

use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::game::testing::{position_of, random_position_with, telling_sizes, true_winner};
use crate::game::{Cell, Color};

/// With no book, which would answer in place of the search.
fn engine(settings: &str) -> Engine {
    let mut options = Options { threads: 1, memory: 16, own_book: false, ..Options::default() };
    for (name, value) in settings.split(' ').filter_map(|setting| setting.split_once('=')) {
        options.set(name, value).unwrap();
    }
    Engine::new(options).unwrap()
}

/// With a tiny network, for tests of the tree itself. Emulated, the shipped one takes minutes.
fn quick_engine(settings: &str) -> Engine {
    engine(&format!("{settings} net=tests/inputs/network/1.net"))
}

fn search(engine: &mut Engine, position: &Position) -> Report {
    engine.run(&Request::search(position, SolverUse::NONE), |_| true)
}

fn decide(engine: &mut Engine, position: &Position, swap_is_open: bool) -> Move {
    let (position, timing) = (position.clone(), Timing::Untimed);
    engine
        .choose(
            &Turn { position, swap_is_open, level: None, timing, moves: MoveFilter::default() },
            |_| true,
        )
        .0
}

fn opened(size: usize, cells: &str) -> Position {
    let empty = Position::new(Size::square(size).unwrap());
    cells.split_whitespace().fold(empty, |position, cell| position.after(cell.parse().unwrap()))
}

/// A level is a promise of strength, so a new network or new settings must not change its play.
#[test]
fn the_levels_play_as_they_did_when_they_were_released() {
    for (level, released) in [
        (3, "d6 d3 e3 f6 h4 e4 d4 d5 c6 c7"),
        (5, "f4 d8 g7 f5 d6 d7 c7 b9 h4 g4"),
        (6, "f4 d8 g7 g6 b8 e5 h4 h7 f6 f5"),
    ] {
        let (mut engine, mut position) = (engine(&format!("level={level} seed=0")), opened(9, ""));
        for cell in released.split(' ') {
            assert_eq!(decide(&mut engine, &position, false).to_string(), cell, "level {level}");
            position = position.after(cell.parse().unwrap());
        }
    }
}

#[test]
fn a_level_never_takes_a_position_for_the_one_two_stones_before() {
    let before = opened(3, "");
    let pairs = before.empty_cells().flat_map(|a| before.empty_cells().map(move |b| (a, b)));
    for (black, white) in pairs.filter(|(a, b)| a != b) {
        let (mut engine, after) = (quick_engine("level=5"), before.after(black).after(white));
        decide(&mut engine, &before, false);
        let turn = Turn { position: after, ..Turn::next_in(engine.game()) };
        let report = engine.choose(&turn, |_| true).1.unwrap();
        assert!(report.moves.iter().all(|found| ![black, white].contains(&found.cell)));
    }
}

#[test]
fn a_random_player_can_beat_level_0_but_loses_more_often() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let mut engine = engine("level=0");
    let mut wins = 0;
    for round in 0..100 {
        engine.set_option("seed", &round.to_string()).unwrap();
        let (mut position, color) = (opened(5, ""), Color::BOTH[round % 2]);
        while position.winner().is_none() {
            let cell = if position.to_move() == color {
                decide(&mut engine, &position, false).cell()
            } else {
                position.empty_cells().choose(random)
            };
            position = position.after(cell.unwrap());
        }
        wins += usize::from(position.winner() == Some(color));
    }
    assert!((55..92).contains(&wins), "{wins}");
}

#[test]
fn every_proof_agrees_with_brute_force() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let kinds = [
        "",
        "knowledge=0",
        "examine_visits=1 threads=4",
        "examine_visits=3 connection_budget=30 evaluator=playout",
        "knowledge=0 threads=8 memory=1",
        "knowledge=0 threads=16 memory=128",
        "examine_visits=2 connection_budget=30 threads=16 memory=128",
    ];
    for settings in kinds {
        let mut engine = quick_engine(&format!("visits=100000 {settings}"));
        for _ in 0..150 {
            let size = Size::new(random.random_range(3..=5), random.random_range(3..=5)).unwrap();
            let position = random_position_with(size, 1.0 - 9.0 / size.area() as f64, random);
            if position.winner().is_some() || position.empty_cells().count() > 11 {
                continue;
            }
            let (report, known) = (search(&mut engine, &position), &mut HashMap::new());
            assert_eq!(
                report.proven,
                Some(true_winner(&position, known)),
                "{settings}: {position:?}"
            );
            assert_eq!(report.moves[0].proven, report.proven);
            for found in report.moves.iter().filter(|found| found.proven.is_some()) {
                assert_eq!(
                    found.proven,
                    Some(true_winner(&position.after(found.cell), known)),
                    "{settings}: {} in {position:?}",
                    found.cell
                );
            }
        }
    }
}

#[test]
fn one_thread_repeats_exactly_and_the_seed_matters() {
    for evaluator in ["network", "playout"] {
        let run = |seed| {
            search(
                &mut quick_engine(&format!("visits=700 evaluator={evaluator} seed={seed}")),
                &opened(9, "a3 e5"),
            )
        };
        assert_eq!(run(1), run(1));
        assert_ne!(run(1), run(2));
        assert_eq!(run(1).visits, 700);
    }
}

#[test]
fn eight_threads_go_on_in_a_tree_that_is_pruned_again_and_again() {
    // Far more nodes than 1 MiB holds, and a sharp policy for a long line.
    let settings = "threads=8 memory=1 visits=30000 policy_temperature=0.2";
    let report = search(&mut quick_engine(settings), &opened(11, "a3"));
    assert_eq!(report.visits, 30_000);
    assert!(report.moves.iter().map(|found| found.visits).sum::<u64>() > 28_000);
    let line = &report.moves[0].pv;
    assert!(line.len() > 3 && line.iter().collect::<HashSet<_>>().len() == line.len());
}

#[test]
fn the_largest_board_is_searched_in_the_least_memory() {
    let report = search(
        &mut quick_engine(
            "threads=3 memory=1 visits=3000 policy_temperature=50 first_play_reduction=0",
        ),
        &opened(32, ""),
    );
    assert_eq!(report.visits, 3000);
}

#[test]
fn the_tree_is_kept_over_a_move_and_its_answer() {
    for (reuse, keeps) in [("reuse_tree=1", true), ("reuse_tree=0", false)] {
        let mut engine = quick_engine(&format!("visits=600 {reuse}"));
        let position = opened(11, "a3");
        let line = search(&mut engine, &position).moves[0].pv.clone();
        assert_eq!(
            search(&mut engine, &position.after(line[0]).after(line[1])).visits > 600,
            keeps
        );
    }
}

#[test]
fn the_playout_evaluator_beats_random_moves() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(2);
    let mut engine = engine("evaluator=playout knowledge=0 visits=20");
    for _ in 0..5 {
        let mut position = opened(7, "");
        while position.winner().is_none() {
            let cell = match position.to_move() {
                Color::Black => position.empty_cells().choose(random),
                Color::White => decide(&mut engine, &position, false).cell(),
            };
            position = position.after(cell.unwrap());
        }
        assert_eq!(position.winner(), Some(Color::White));
    }
}

#[test]
fn there_is_a_legal_move_on_every_board_even_with_no_time() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(3);
    for settings in [
        "time=0.000001 swap=1",
        "visits=1",
        "level=1 swap=1",
        "visits=9 solver_share=0.5 solver_win_rate=0.5",
    ] {
        let mut engine = quick_engine(settings);
        for (size, density) in telling_sizes().flat_map(|size| [(size, 0.0), (size, 0.6)]) {
            let position = random_position_with(size, density, random);
            match decide(&mut engine, &position, false) {
                Move::Place(cell) => assert!(size.contains(cell) && position.stone(cell).is_none()),
                other => assert!(other == Move::Resign && position.winner().is_some()),
            }
        }
    }
}

#[test]
fn a_won_game_is_finished_without_dawdling() {
    // Two bridges to the edges and one between the stones: three more stones connect.
    let mut position = position_of("....../...B../....../..B.../......");
    let mut engine = engine("visits=100");
    for _ in 0..3 {
        position = position.with_to_move(Color::Black);
        position = position.after(decide(&mut engine, &position, false).cell().unwrap());
    }
    assert_eq!(position.winner(), Some(Color::Black));
}

#[test]
fn a_lost_game_is_resisted_unless_resigning_is_on() {
    // Black connects at c5 at once, unless White blocks there.
    let position = position_of("..B../..B../..B../.WB../.W.B.").with_to_move(Color::White);
    let lost = position_of("..B../..B../..B../..B../.....").with_to_move(Color::White);
    assert_eq!(decide(&mut engine("visits=500"), &position, false).to_string(), "c5");
    assert!(decide(&mut engine("visits=500"), &lost, false).cell().is_some());
    assert_eq!(decide(&mut engine("visits=500 resign=1"), &lost, false), Move::Resign);
}

#[test]
fn on_three_by_three_it_swaps_exactly_the_winning_openings() {
    let mut engine = engine("swap=1");
    let empty = opened(3, "");
    let swaps = |cell: &Cell| decide(&mut engine, &empty.after(*cell), true) == Move::SwapPieces;
    let swapped: Vec<String> =
        empty.empty_cells().filter(swaps).map(|cell| cell.to_string()).collect();
    assert_eq!(swapped, ["c1", "a2", "b2", "c2", "a3"]);
}

#[test]
fn under_the_swap_rule_it_opens_nearer_even_than_without() {
    let imbalance = |settings| {
        let first = decide(&mut engine(settings), &opened(11, ""), false).cell().unwrap();
        (search(&mut engine("visits=500"), &opened(11, "").after(first)).win_rate - 0.5).abs()
    };
    assert!(2.0 * imbalance("visits=3000 swap=1") < imbalance("visits=300"));
}

#[test]
fn default_openings_repeat_vary_and_leave_the_game_open() {
    let openings: Vec<_> =
        (0..4).map(|index| even_opening(Size::default(), 7, index, false).unwrap()).collect();
    assert_eq!(openings[3], even_opening(Size::default(), 7, 3, false).unwrap());
    assert_eq!(openings.iter().collect::<HashSet<_>>().len(), 4);
    let mut judge = engine("visits=500");
    let played = |size, cells: &[Cell]| {
        cells.iter().fold(Position::new(size), |position, &cell| position.after(cell))
    };
    let imbalances = openings
        .iter()
        .map(|cells| (search(&mut judge, &played(Size::default(), cells)).win_rate - 0.5).abs());
    assert!(imbalances.sum::<f32>() / 4.0 < 0.12);
    for size in telling_sizes().filter(|size| size.area() < 64) {
        assert_eq!(played(size, &even_opening(size, 1, 0, false).unwrap()).winner(), None);
    }
}

#[test]
fn a_refused_option_changes_nothing() {
    let mut engine = engine("visits=5");
    let before = engine.options().clone();
    for (name, value) in [
        ("visits", "-1"),
        ("time", "nan"),
        ("time", "inf"),
        ("memory", "0"),
        ("level", "9"),
        ("net", "no-such.net"),
        ("colour", "1"),
    ] {
        let refusal = engine.set_option(name, value).unwrap_err().to_string();
        assert!(refusal.contains(value) || refusal.contains(name), "{refusal}");
    }
    assert_eq!(engine.options(), &before);
}
