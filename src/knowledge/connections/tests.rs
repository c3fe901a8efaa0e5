//! Inherited connections, against brute force and against a search from nothing.

use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::board::{Board, Geometry};
use crate::game::Color;
use crate::knowledge::half_turn;
use crate::knowledge::tests::oracle::{LinkOracle, joins, random_position};

static NO_STOP: AtomicBool = AtomicBool::new(false);
const FRESH: Effort = Effort::new(u32::MAX, 7, 8_000_000, &NO_STOP);
const INHERITED: Effort = Effort { descent: Descent::Heir, ..FRESH };

/// Boards as a depth-first search meets them: each adds stones to an earlier one, and may be filled
/// in and turned.
fn walk(random: &mut Xoshiro256PlusPlus, patterns: &Patterns<2>, root: Board<2>) -> Vec<Board<2>> {
    let geometry = &patterns.geometry;
    let (mut line, mut boards) = (vec![root], vec![root]);
    for _ in 0..10 {
        line.truncate(1.max(line.len() - random.random_range(0..4) / 3));
        let mut board = line[line.len() - 1];
        let count = random.random_range(1..=2);
        for cell in board.empty(geometry).into_iter().sample(random, count) {
            board.stones[Color::BOTH[random.random_range(0..2)]].insert(cell);
        }
        if random.random_bool(0.5) {
            board = patterns.fill(board).board;
        }
        if board.winner(geometry).is_none() {
            line.push(board);
            if random.random_bool(0.3) {
                board.stones.0 = board.stones.0.map(|cells| half_turn(geometry, cells));
            }
            boards.push(board);
        }
    }
    boards
}

/// Checks the links from an end, and its pair with another. Returns how many there were.
fn check_ends(
    found: &mut Connections<2>,
    geometry: &Geometry<2>,
    (board, color): (&Board<2>, Color),
    [x, y]: [EndId; 2],
) -> usize {
    found.pair_of([x, y]);
    let links = found.ends[usize::from(x)].links.into_iter().flat_map(|list| found.links.get(list));
    let (fulls, semis) = found.between(x, y);
    let claims: Vec<_> = (links.map(|link| (link.to, link.carrier, Bits::EMPTY)))
        .chain(fulls.iter().map(|&carrier| (y, carrier, Bits::EMPTY)))
        .chain(semis.iter().map(|semi| (y, semi.carrier, Bits::single(semi.key.into()))))
        .collect();
    let dead = board.stones[color] & board.stones[color.opponent()];
    let orient = |cells| found.orient(geometry, cells);
    let terminal = |end: EndId| match usize::from(end) {
        edge @ 0..2 => (Bits::EMPTY, Some(edge ^ usize::from(found.is_turned))),
        end => (orient(Bits::single(found.ends[end].cell.into())), None),
    };
    for &(to, carrier, key) in &claims {
        let (carrier, key, ends) = (orient(carrier), orient(key), [x, to].map(terminal));
        let is_joined = |new| joins(geometry, color, board.stones[color] | new, ends);
        assert!(key.is_subset(carrier) && carrier.is_subset(board.empty(geometry)));
        // Captures take it that no way needs a dead cell, so they may cut off one that ends there.
        if ends.iter().all(|end| !end.0.intersects(dead)) {
            let holds = LinkOracle::new(is_joined).holds(key, carrier - key);
            assert!(holds, "{ends:?} by {carrier:?}");
        }
    }
    claims.len()
}

#[test]
fn inherited_connections_hold_within_their_carriers() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(6);
    let (mut checked, mut turned) = (0, 0);
    for _ in 0..200 {
        let position = random_position(random, 18);
        let patterns = Patterns::new(Geometry::<2>::new(position.size()));
        let mut found = Connections::new();
        for board in walk(random, &patterns, Board::from_position(&position)) {
            let color = Color::BOTH[random.random_range(0..4) / 3];
            // Some searches stop half way, and some have too little room for their ancestors.
            let work = [300, u32::MAX, u32::MAX][random.random_range(0..3)];
            let bytes = [30_000, FRESH.bytes, FRESH.bytes][random.random_range(0..3)];
            let effort = Effort { work, bytes, ..INHERITED };
            found.search(&patterns, &board, color, Goal::Everything, effort);
            let any = [(); 2].map(|()| random.random_range(0..found.ends.len() as EndId));
            for ends in [[0, 1], any] {
                checked += check_ends(&mut found, &patterns.geometry, (&board, color), ends);
            }
            turned += usize::from(found.is_turned);
        }
    }
    assert!(checked > 5000 && turned > 100, "{checked} connections, {turned} turned boards");
}

#[test]
fn an_heir_finds_the_same_wins_with_less_work() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(7);
    let (mut wins, mut work) = ([0; 2], [0; 2]);
    for _ in 0..100 {
        let position = random_position(random, 30);
        let patterns = Patterns::new(Geometry::<2>::new(position.size()));
        let boards = walk(random, &patterns, Board::from_position(&position));
        for (side, effort) in [FRESH, INHERITED].into_iter().enumerate() {
            let mut found = Connections::new();
            for board in &boards {
                found.search(&patterns, board, Color::Black, Goal::Everything, effort);
                wins[side] += u32::from(found.has_reached(Goal::Semi));
                work[side] += found.work();
            }
        }
    }
    assert!(wins[0] > 200 && 100 * wins[1] >= 98 * wins[0], "{wins:?}");
    assert!(3 * work[1] < 2 * work[0], "{work:?}");
}
