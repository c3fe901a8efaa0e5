//! Every claim of the knowledge, checked by brute force.

pub(crate) mod oracle;

use std::sync::atomic::AtomicBool;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::report::Connection;
use super::templates::Placement;
use super::*;
use crate::game::{Cell, Color, Position};
use oracle::{LinkOracle, Oracle, joins, random_position};

static NO_STOP: AtomicBool = AtomicBool::new(false);

fn check_verdict(oracle: &mut Oracle, board: &Board<2>, verdict: Verdict<2>) -> bool {
    let mover = board.to_move;
    match verdict {
        Verdict::Won { cell, plies, carrier } => {
            let can_join = oracle.wins_within(board, mover, 1);
            board.empty(&oracle.geometry).contains(cell)
                && oracle.wins_within(&board.after(cell), mover, plies - 1)
                && oracle.carries(&board.after(cell), mover, carrier - Bits::single(cell))
                && (plies == 1) == can_join
        }
        Verdict::Lost { plies, carrier } => {
            oracle.wins_within(board, mover.opponent(), plies)
                && oracle.carries(board, mover.opponent(), carrier)
        }
        Verdict::Open { moves, .. } => {
            let winning = oracle.winning_moves(board);
            !moves.is_empty()
                && moves.is_subset(board.empty(&oracle.geometry))
                && (winning.is_empty() || winning.intersects(moves))
        }
    }
}

/// Checks the verdicts, carriers and mustplay of one position.
pub(crate) fn check_position(oracle: &mut Oracle, position: &Position, budget: u32) {
    let board = Board::from_position(position);
    let mut knowledge = Knowledge::new(oracle.geometry.clone());
    let without_connections = knowledge.without_connections(&board);
    let examined = knowledge.examine(&board, budget, &NO_STOP);
    assert!(
        check_verdict(oracle, &board, without_connections),
        "{without_connections:?} without connections in {position:?}"
    );
    assert!(check_verdict(oracle, &board, examined), "{examined:?} in {position:?}");
    if let Verdict::Open { moves, .. } = examined {
        assert!(
            matches!(without_connections, Verdict::Open { moves: all, .. } if moves.is_subset(all)),
            "{position:?}"
        );
    }
    let quickest = knowledge.quickest_win(&board, budget, &NO_STOP);
    assert_eq!(quickest.is_some(), matches!(examined, Verdict::Won { .. }));
    if let Some(verdict) = quickest {
        assert!(check_verdict(oracle, &board, verdict), "{position:?}");
    }
    if let Err(proof) = knowledge.prove(&board, budget, &NO_STOP) {
        assert!(oracle.carries(&board, proof.winner, proof.carrier), "{proof:?} in {position:?}");
    }
}

#[test]
fn verdicts_agree_with_brute_force() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..1500 {
        let position = random_position(&mut random, 10);
        let budget = [0, 300, DEFAULT_WORK_BUDGET][random.random_range(0..3)];
        check_position(&mut Oracle::new(position.size()), &position, budget);
    }
}

#[test]
fn every_template_holds() {
    for picture in templates::PICTURES {
        // The small ones check the placing everywhere; once is enough for the others.
        let places = if picture.matches('+').count() <= 13 { usize::MAX } else { 1 };
        for (size, color) in [("9x5", Color::Black), ("5x8", Color::White)].into_iter().take(places)
        {
            let geometry = Geometry::<2>::new(size.parse().unwrap());
            let placements = templates::placements(&geometry, color, &[picture]);
            assert!(!placements.is_empty());
            for Placement { edge, stone, helpers, room } in placements.into_iter().take(places) {
                let (start, goal) = (Bits::single(stone), geometry.edges[color][edge]);
                let is_joined = |stones| geometry.flood(start, stones | start).intersects(goal);
                assert!(LinkOracle::new(is_joined).holds(helpers, room), "{picture}");
            }
        }
    }
}

/// Checks every connection of the mover between two ends drawn at random.
pub(crate) fn check_connections(random: &mut Xoshiro256PlusPlus, position: &Position) -> usize {
    let (size, color) = (position.size(), position.to_move());
    let geometry = Geometry::<2>::new(size);
    let own = Board::<2>::from_position(position).stones[color];
    let cells = size.cells().filter(|&cell| position.stone(cell) != Some(color.opponent()));
    let ends: Vec<End> = cells.map(End::Cell).chain(End::edges(color)).collect();
    let pair = [(); 2].map(|()| ends[random.random_range(0..ends.len())]);
    let terminals = pair.map(|end| match end {
        End::Cell(cell) => (Bits::single(size.index(cell)), None),
        edge => (Bits::EMPTY, End::edges(color).iter().position(|&side| side == edge)),
    });
    let is_joined = |stones| joins(&geometry, color, stones | own, terminals);
    let found = connections_between(position, color, pair[0], pair[1]);
    for Connection { carrier, key } in &found {
        let room: Bits<2> = carrier.iter().map(|&cell| size.index(cell)).collect();
        let key: Bits<2> = key.iter().map(|&cell| size.index(cell)).collect();
        assert!(key.is_subset(room) && carrier.iter().all(|&cell| position.stone(cell).is_none()));
        let holds = LinkOracle::new(&is_joined).holds(key, room - key);
        assert!(holds, "{pair:?} by {carrier:?} in {position:?}");
    }
    found.len()
}

#[test]
fn connections_hold_within_their_carriers() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let checked: usize = (0..1500)
        .map(|_| {
            let position = random_position(&mut random, 16);
            check_connections(&mut random, &position)
        })
        .sum();
    assert!(checked > 1000, "only {checked} connections were found");
}

#[test]
fn learned_templates_hold_in_other_positions() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(5);
    let effort = Effort::new(u32::MAX, 12, CONNECTION_BYTES, &NO_STOP);
    // With no work allowed, a search has only its fixed and learned templates.
    let idle = Effort { work: 0, ..effort };
    let mut used = 0;
    for _ in 0..600 {
        let position = random_position(&mut random, 20);
        let geometry = Geometry::<2>::new(position.size());
        let (board, color) = (Board::from_position(&position), position.to_move());
        let mut prover = Prover::new(geometry.clone());
        let Some(proof) = prover.find_win(&board, effort) else { continue };
        prover.learn(&board, proof);
        let mut changed = position.clone();
        let cells: Vec<Cell> = position.size().cells().collect();
        let stone = [None, Some(color), Some(color.opponent())][random.random_range(0..3)];
        changed.put(cells[random.random_range(0..cells.len())], stone);
        let board = Board::from_position(&changed);
        if changed.winner().is_none()
            && let Some(Proof { carrier, key, .. }) = prover.find_win(&board, idle)
        {
            let key: Bits<2> = key.into_iter().collect();
            let is_joined = |new| geometry.joins_edges(board.stones[color] | new, color);
            assert!(LinkOracle::new(is_joined).holds(key, carrier - key), "{changed:?}");
            used += usize::from(carrier.len() >= 7);
        }
    }
    assert!(used >= 20, "only {used} templates were used");
}

fn position(size: &str, black: &str, white: &str, to_move: Color) -> Position {
    let mut position = Position::new(size.parse().unwrap());
    for (color, names) in [(Color::Black, black), (Color::White, white)] {
        cells(names).into_iter().for_each(|cell| position.put(cell, Some(color)));
    }
    position.with_to_move(to_move)
}

fn cells(names: &str) -> Vec<Cell> {
    names.split_whitespace().map(|name| name.parse().unwrap()).collect()
}

#[test]
fn a_stone_on_the_second_row_captures_the_cells_under_it() {
    let found = inferior_cells(&position("7", "d2", "", Color::White));
    let filled: Vec<_> = found.into_iter().filter(|(_, kind)| kind.is_filled()).collect();
    let captured = cells("d1 e1").into_iter().map(|cell| (cell, Inferior::Captured(Color::Black)));
    assert_eq!(filled, captured.collect::<Vec<_>>());
}

#[test]
fn reports_name_the_mustplay_and_the_winning_connection() {
    let threatened = position("5", "c3", "", Color::White);
    assert_eq!(winning_connection(&threatened).map(|(winner, _)| winner), Some(Color::Black));
    assert_eq!(mustplay(&threatened), []);

    let blocked = position("3", "b1 b2", "a3", Color::Black);
    let (winner, connection) = winning_connection(&blocked).unwrap();
    assert_eq!((winner, connection.key), (Color::Black, Some(cells("b3")[0])));
    assert_eq!(mustplay(&blocked.with_to_move(Color::White)), cells("b3"));

    let reached = connected_ends(&position("7", "c4", "", Color::White), Color::Black, End::North);
    assert!(reached.contains(&(End::Cell(cells("c4")[0]), Strength::Full)));
}

#[test]
fn a_won_game_is_finished_without_dawdling() {
    let start = position("7", "e2 d4 c6", "a1 a2 a3", Color::Black);
    let geometry = Geometry::<2>::new(start.size());
    let mut knowledge = Knowledge::new(geometry.clone());
    let mut board = Board::from_position(&start);
    for _ in 0..4 {
        assert_eq!(board.winner(&geometry), None);
        let quickest = knowledge.quickest_win(&board, DEFAULT_WORK_BUDGET, &NO_STOP);
        let Some(Verdict::Won { cell, .. }) = quickest else { panic!("{quickest:?}") };
        board.play(cell);
        board.to_move = Color::Black;
    }
    assert_eq!(board.winner(&geometry), Some(Color::Black));
}

#[test]
fn the_largest_board_keeps_to_its_budget() {
    let start = position("32", "p16 r12 e5", "q14 c20", Color::White);
    let mut knowledge = Knowledge::new(Geometry::<16>::new(start.size()));
    let verdict = knowledge.examine(&Board::from_position(&start), 5000, &NO_STOP);
    assert!(matches!(verdict, Verdict::Open { .. }));
    assert!(knowledge.prover.connections.work() < 10_000);
}
