//! The solver against brute force and known results.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{engine, opened, quick_engine};
use crate::board::{Bits, Board, Geometry};
use crate::certificate;
use crate::engine::{Engine, Limits, Options, Request, Solution, SolverUse};
use crate::game::{Cell, Color, Position, Size};
use crate::knowledge::DEFAULT_WORK_BUDGET;
use crate::knowledge::tests::oracle::{LinkOracle, Oracle, random_position};
use crate::knowledge::tests::{check_connections, check_position};

fn solve(engine: &mut Engine, request: Request, threads: usize) -> Solution {
    engine.start_threads(threads).unwrap();
    let position = request.position.clone();
    Solution::of(&position, engine.run(&request.on_threads(threads), |_| true))
}

/// The winning first moves as rows from the top.
fn first_moves(solver: &mut Engine, side: usize, threads: usize) -> String {
    let position = opened(side, "");
    let solution = solve(solver, Request::winning_moves(&position), threads);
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

fn check_solution(solver: &mut Engine, oracle: &mut Oracle, position: &Position, threads: usize) {
    let solution = solve(solver, Request::winning_moves(position), threads);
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

fn check_refutations(solver: &mut Engine, oracle: &mut Oracle, position: &Position) {
    let mut report = solver.run(&Request::winning_moves(position), |_| true);
    let replies = solver.refute(position, &mut report, Limits::default(), |_| true);
    let opponent = position.to_move().opponent();
    for cell in position.empty_cells().filter(|_| position.winner().is_none()) {
        let mut winner = |position: &Position| oracle.winner(&Board::from_position(position));
        let (after, reply) = (position.after(cell), replies.get(&cell));
        assert_eq!(reply.is_some(), winner(&after) == opponent, "{cell} in {position:?}");
        if let Some(&reply) = reply {
            assert_eq!(winner(&after.after(reply)), opponent, "{cell} {reply} in {position:?}");
        }
    }
}

#[test]
fn the_refutations_of_a_symmetric_board_win() {
    for (width, height) in [(3, 3), (4, 3), (3, 4)] {
        let size = Size::new(width, height).unwrap();
        check_refutations(&mut engine(""), &mut Oracle::new(size), &Position::new(size));
    }
}

fn compare_with_brute_force(positions: usize) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    let mut solver = engine("memory=1");
    for round in 0..positions {
        let position = random_position(&mut random, if round % 32 == 0 { 13 } else { 10 });
        let mut oracle = Oracle::new(position.size());
        let budget = [300, DEFAULT_WORK_BUDGET][random.random_range(0..2)];
        check_position(&mut oracle, &position, budget);
        check_connections(&mut random, &position);
        check_solution(&mut solver, &mut oracle, &position, 1 + random.random_range(0..2usize));
        check_refutations(&mut solver, &mut oracle, &position);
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

fn winning_moves_by_plain_search(position: &Position) -> Vec<Cell> {
    let (geometry, board) = (Geometry::new(position.size()), Board::from_position(position));
    let (mover, empty) = (board.to_move, board.empty(&geometry));
    let mut oracle = LinkOracle::new(|new| geometry.joins_edges(board.stones[mover] | new, mover));
    let wins = |&cell: &usize| oracle.holds(Bits::single(cell), empty - Bits::single(cell));
    geometry.cells(empty.into_iter().filter(wins).collect()).collect()
}

/// Positions with enough room for learned templates and captured regions to play a part.
fn compare_with_plain_search(positions: usize) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(4);
    let mut solver = engine("memory=1");
    for _ in 0..positions {
        let position = random_position(&mut random, 19);
        let expected = winning_moves_by_plain_search(&position);
        let solution = solve(&mut solver, Request::winning_moves(&position), 1);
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
    let mut solver = engine("");
    for side in 1..=6 {
        assert_eq!(first_moves(&mut solver, side, 1 + side % 3), FIRST_MOVES[side - 1]);
    }
}

#[test]
#[ignore = "needs a release build to be quick"]
fn finds_the_known_first_moves_of_7x7() {
    let mut solver = engine("memory=64");
    assert_eq!(first_moves(&mut solver, 7, 2), FIRST_MOVES[6]);
}

#[test]
fn the_smallest_table_is_slow_but_right() {
    for threads in [1, 3] {
        let mut solver = Engine::new(Options { memory: 0, ..Options::default() }).unwrap();
        assert_eq!(first_moves(&mut solver, 6, threads), FIRST_MOVES[5]);
    }
}

#[test]
fn a_limit_gives_no_guess_and_the_next_call_carries_on() {
    let (mut solver, request) = (engine(""), Request::winner(&opened(6, "a2")));
    let cut_short = solve(&mut solver, Request::winner(&opened(19, "")).visits(5), 1);
    assert_eq!((cut_short.winner, cut_short.nodes), (None, 5));
    assert!(cut_short.winning_moves.is_empty() && !cut_short.unsettled.is_empty());
    assert_ne!(solve(&mut solver, request.clone().visits(5), 1).winner, Some(Color::Black));
    assert_eq!(solve(&mut solver, request.clone(), 1).winner, Some(Color::White));
    // The table gives up memory to the tree, and keeps its costliest proofs.
    solver.run(&Request::analysis(&opened(6, "a1")).visits(2), |_| true);
    let again = solve(&mut solver, request, 1);
    assert_eq!((again.winner, again.nodes), (Some(Color::White), 0));
}

#[test]
fn the_largest_board_reports_progress_and_can_be_stopped() {
    let position = opened(32, "");
    let report = engine("threads=2").run(&Request::winning_moves(&position), |progress| {
        let moves = progress.report().unwrap().moves;
        assert!(!moves.is_empty() && moves.iter().all(|found| found.proven.is_none()));
        false
    });
    let solution = Solution::of(&position, report);
    assert_eq!((solution.winner, solution.unsettled.len()), (None, 1024));
}

#[test]
fn a_visit_with_a_larger_network_earns_the_solver_more_nodes() {
    let half = SolverUse { share: 0.5, least_imbalance: 0.0 };
    let request = Request::search(&opened(11, "a2 f6"), half).visits(400);
    let [small, large] = ["net=src/net/solver.net", ""]
        .map(|settings| engine(settings).run(&request, |_| true).nodes);
    assert!(small > 0 && large > 3 * small, "{small} and {large}");
}

/// Tree and solver together, on positions with room for shared nodes and for carriers to prune.
#[test]
fn what_16_threads_prove_together_agrees_with_plain_search() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(5);
    let eager = SolverUse { share: 0.9, least_imbalance: 0.0 };
    let mut engine = quick_engine("threads=16 memory=512 connection_budget=30 examine_visits=8");
    let mut solver_nodes = 0;
    for round in 0..150 {
        let position = random_position(&mut random, 17);
        let winning = winning_moves_by_plain_search(&position);
        let usage = if round % 3 == 0 { SolverUse::NONE } else { eager };
        let report = engine.run(&Request::search(&position, usage).visits(1_000_000), |_| true);
        let winner = |wins| if wins { position.to_move() } else { position.to_move().opponent() };
        assert_eq!(report.proven, Some(winner(!winning.is_empty())), "{position:?}");
        for found in report.moves.iter().filter(|found| found.proven.is_some()) {
            assert_eq!(found.proven, Some(winner(winning.contains(&found.cell))), "{position:?}");
        }
        solver_nodes += report.nodes;
    }
    assert!(solver_nodes > 0);
}

#[test]
fn every_winner_gets_a_certificate_that_is_accepted() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(6);
    let mut solver = engine("memory=1");
    let scattered = (0..400).map(|round| random_position(&mut random, 10 + round % 24));
    for position in scattered.chain(["", "a1", "b1", "a3", "b2"].map(|first| opened(6, first))) {
        let winner = solve(&mut solver, Request::winner(&position), 1).winner.unwrap();
        let proof = solver.certify(&position, winner, &mut |_| true).unwrap();
        let claim =
            certificate::check(&proof).unwrap_or_else(|cause| panic!("{cause}: {position:?}"));
        assert_eq!((claim.winner, claim.to_move), (winner, position.to_move()));
        assert_eq!(claim.white, position.stones(Color::White).collect::<Vec<_>>());
    }
}
