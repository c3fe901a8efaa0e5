use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;

fn square(from: i64, to: i64) -> impl Iterator<Item = Cell> {
    (from..to).flat_map(move |x| (from..to).map(move |y| Cell::new(x, y)))
}

/// Counters scattered over a 5x5 square, with no `k` in a line.
fn random_grid(rng: &mut Xoshiro256PlusPlus, k: usize) -> Grid {
    let mut grid = Grid::default();
    let density = rng.random_range(0.1..1.0);
    for cell in square(0, 5) {
        if (cell == Cell::default() || rng.random_bool(density)) && grid.line_through(cell) < k {
            grid.put(cell);
        }
    }
    grid
}

/// Tries every pair in and around the square of `random_grid`.
fn can_win_at_once(grid: &Grid, k: usize) -> bool {
    square(-2, 7).flat_map(|cell| cell.neighbours().map(|other| [cell, other])).any(|pair| {
        let mut after = grid.clone();
        after.place(pair).is_ok() && after.won_by(pair, k)
    })
}

fn without(grid: &Grid, cell: Cell) -> Grid {
    let mut rest = grid.clone();
    rest.take(cell);
    rest
}

/// Plays A's advice against every defence, and holds each move to its promise.
fn assert_wins_within(adviser: &Adviser, mut grid: Grid, most: usize) {
    let (Move::Place(pair), Reason::WinsWithin(moves)) = adviser.attack(&grid) else {
        panic!("no win from {grid:?}");
    };
    assert!((1..=most).contains(&moves), "{moves} moves from {grid:?}");
    grid.place(pair).unwrap();
    if !grid.won_by(pair, adviser.k) {
        for cell in grid.counters() {
            assert_wins_within(adviser, without(&grid, cell), moves - 1);
        }
    }
}

#[test]
fn a_beats_every_defence_up_to_five() {
    for (k, most) in (1..=5).zip([1, 1, 2, 4, 6]) {
        assert_wins_within(&Adviser::new(k), Grid::default(), most);
    }
}

#[test]
fn hints_win_for_a_from_any_position() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let adviser = Adviser::new(5);
    for _ in 0..30 {
        assert_wins_within(&adviser, random_grid(&mut rng, 5), 6);
    }
}

#[test]
fn b_stops_every_immediate_win_that_can_be_stopped() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let (mut saved, mut lost) = (0, 0);
    for adviser in (3..=6).map(Adviser::new) {
        let k = adviser.k;
        for _ in 0..100 {
            let grid = random_grid(&mut rng, k);
            let threatened = can_win_at_once(&grid, k);
            assert_eq!(longest_extension(&grid).0 >= k, threatened, "{grid:?}");
            let saves = |cell| !can_win_at_once(&without(&grid, cell), k);
            let (Move::Take(cell), reason) = adviser.defend(&grid) else { panic!("B placed") };
            if reason == Reason::Lost {
                assert!(!grid.counters().any(saves), "{grid:?}");
                lost += 1;
            } else {
                assert!(saves(cell), "{grid:?}");
                saved += usize::from(threatened);
            }
        }
    }
    assert!(saved > 20 && lost > 20, "{saved} saved, {lost} lost");
}

fn assert_b_survives(mut attack: impl FnMut(&Grid) -> Pair) {
    let (adviser, mut game) = (Adviser::new(6), Game::new(6));
    for _ in 0..1000 {
        game.play(Move::Place(attack(game.grid()))).unwrap();
        assert!(!game.a_has_won());
        let (reply, reason) = adviser.advise(&game);
        assert_eq!(reason, Reason::Holds);
        game.play(reply).unwrap();
    }
}

#[test]
fn b_survives_a_greedy_a_at_six() {
    assert_b_survives(|grid| longest_extension(grid).1);
}

#[test]
fn b_survives_a_random_a_at_six() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    assert_b_survives(|grid| {
        // Stay as near the origin as there is room, so that lines do form.
        let mut near = |tries: i64| {
            let reach = -1 - tries / 10..=1 + tries / 10;
            let cell = Cell::new(rng.random_range(reach.clone()), rng.random_range(reach));
            [cell, cell + STEPS[rng.random_range(0..6)]]
        };
        (0..).map(&mut near).find(|pair| !pair.iter().any(|&cell| grid.holds(cell))).unwrap()
    });
}
