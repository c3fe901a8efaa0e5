use std::sync::atomic::AtomicBool;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::board::Bits;
use crate::game::Size;
use crate::knowledge::DEFAULT_WORK_BUDGET;
use crate::knowledge::tests::oracle::{LinkOracle, Oracle, random_position};
use crate::knowledge::tests::{check_connections, check_position};

static NO_STOP: AtomicBool = AtomicBool::new(false);

fn pool(threads: usize) -> ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

fn unlimited(pool: &ThreadPool) -> Limits<'_> {
    Limits { pool, stop: &NO_STOP, deadline: None, nodes: None }
}

fn empty_board(side: usize) -> Position {
    Position::new(Size::square(side).unwrap())
}

/// The winning first moves as rows from the top.
fn first_moves(solver: &mut Solver, side: usize, pool: &ThreadPool) -> String {
    let position = empty_board(side);
    let solution = solver.solve(&position, Wanted::EveryMove, &unlimited(pool), &mut |_| {});
    assert_eq!(solution.unsettled, []);
    let marks: Vec<_> = (position.empty_cells())
        .map(|cell| if solution.winning_moves.contains(&cell) { "W" } else { "." })
        .collect();
    marks.chunks(side).map(<[_]>::concat).collect::<Vec<_>>().join("/")
}

const FIRST_MOVES: [&str; 7] = [
    "W",
    ".W/W.",
    "..W/WWW/W..",
    "...W/..W./.W../W...",
    "....W/.WWWW/.WWW./WWWW./W....",
    ".....W/.WWWWW/WWWWWW/WWWWWW/WWWWW./W.....",
    "......W/..W.WWW/.WWWWW./WWWWWWW/.WWWWW./WWW.W../W......",
];

fn check_solution(
    solver: &mut Solver,
    oracle: &mut Oracle,
    position: &Position,
    pool: &ThreadPool,
) {
    let solution = solver.solve(position, Wanted::EveryMove, &unlimited(pool), &mut |_| {});
    let mut board = Board::from_position(position);
    let (winner, winning) = (oracle.winner(&board), oracle.winning_moves(&board));
    assert_eq!(solution.winner, Some(winner), "{position:?}");
    let expected: Vec<Cell> = oracle.geometry.cells(winning).collect();
    assert_eq!(solution.winning_moves, expected, "{position:?}");
    for cell in solution.pv.iter().map(|&cell| position.size().index(cell)) {
        assert!(board.empty(&oracle.geometry).contains(cell), "{solution:?} in {position:?}");
        board.play(cell);
        assert_eq!(oracle.winner(&board), winner, "{solution:?} in {position:?}");
    }
}

fn compare_with_brute_force(positions: usize) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    let mut solver = Solver::new(Network::shipped(), 1 << 20);
    let pools = [pool(1), pool(2)];
    for round in 0..positions {
        let position = random_position(&mut random, if round % 32 == 0 { 13 } else { 10 });
        let mut oracle = Oracle::new(position.size());
        let budget = [300, DEFAULT_WORK_BUDGET][random.random_range(0..2)];
        check_position(&mut oracle, &position, budget);
        check_connections(&mut random, &position);
        check_solution(&mut solver, &mut oracle, &position, &pools[random.random_range(0..2)]);
    }
}

#[test]
fn agrees_with_brute_force() {
    compare_with_brute_force(500);
}

#[test]
#[ignore = "takes minutes"]
fn agrees_with_brute_force_on_100_000_positions() {
    compare_with_brute_force(100_000);
}

/// Positions with enough room for learned templates and captured regions to play a part.
fn compare_with_plain_search(positions: usize) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(4);
    let (mut solver, pool) = (Solver::new(Network::shipped(), 1 << 20), pool(1));
    for _ in 0..positions {
        let position = random_position(&mut random, 19);
        let (geometry, board) = (Geometry::new(position.size()), Board::from_position(&position));
        let (mover, empty) = (board.to_move, board.empty(&geometry));
        let mut oracle =
            LinkOracle::new(|new| geometry.joins_edges(board.stones[mover] | new, mover));
        let wins = |&cell: &usize| oracle.holds(Bits::single(cell), empty - Bits::single(cell));
        let expected: Vec<Cell> =
            geometry.cells(empty.into_iter().filter(wins).collect()).collect();
        let solution = solver.solve(&position, Wanted::EveryMove, &unlimited(&pool), &mut |_| {});
        assert_eq!(solution.winning_moves, expected, "{position:?}");
    }
}

#[test]
fn agrees_with_plain_search_on_larger_positions() {
    compare_with_plain_search(20);
}

#[test]
#[ignore = "needs a release build to be quick"]
fn agrees_with_plain_search_on_300_larger_positions() {
    compare_with_plain_search(300);
}

#[test]
fn finds_the_known_first_moves_with_one_table_for_all_sizes() {
    let mut solver = Solver::new(Network::shipped(), 16 << 20);
    for side in 1..=6 {
        assert_eq!(first_moves(&mut solver, side, &pool(1 + side % 3)), FIRST_MOVES[side - 1]);
    }
}

#[test]
#[ignore = "needs a release build to be quick"]
fn finds_the_known_first_moves_of_7x7() {
    let mut solver = Solver::new(Network::shipped(), 64 << 20);
    assert_eq!(first_moves(&mut solver, 7, &pool(2)), FIRST_MOVES[6]);
}

#[test]
fn the_smallest_table_is_slow_but_right() {
    for threads in [1, 3] {
        let mut solver = Solver::new(Network::shipped(), 0);
        let position = empty_board(6).after(Cell::at(0, 2));
        let solution =
            solver.solve(&position, Wanted::Winner, &unlimited(&pool(threads)), &mut |_| {});
        assert_eq!(solution.winner, Some(Color::Black));
        assert!(solution.nodes > 500, "the table has 256 entries, and should have overflowed");
    }
}

#[test]
fn a_limit_gives_no_guess_and_the_next_call_carries_on() {
    let (pool, position) = (pool(1), empty_board(6).after(Cell::at(0, 1)));
    let solve = |solver: &mut Solver, nodes| {
        let limits = Limits { nodes, ..unlimited(&pool) };
        solver.solve(&position, Wanted::Winner, &limits, &mut |_| {})
    };
    let mut solver = Solver::new(Network::shipped(), 16 << 20);
    let cut_short = solve(&mut solver, Some(5));
    assert_eq!((cut_short.winner, cut_short.nodes), (None, 5));
    assert!(cut_short.winning_moves.is_empty() && !cut_short.unsettled.is_empty());
    assert_eq!(solve(&mut solver, None).winner, Some(Color::White));
    let again = solve(&mut solver, None);
    assert_eq!((again.winner, again.nodes), (Some(Color::White), 0));
}

#[test]
fn the_largest_board_reports_progress_and_can_be_stopped() {
    let (pool, stop) = (pool(2), AtomicBool::new(false));
    let limits = Limits { stop: &stop, ..unlimited(&pool) };
    let mut solver = Solver::new(Network::shipped(), 16 << 20);
    let solution = solver.solve(&empty_board(32), Wanted::EveryMove, &limits, &mut |progress| {
        assert!(progress.won.is_empty() && !progress.open.is_empty());
        stop.store(true, Ordering::Relaxed);
    });
    assert_eq!((solution.winner, solution.unsettled.len()), (None, 1024));
}
