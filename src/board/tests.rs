use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::game::testing::{naive_connects, random_position, random_position_with, telling_sizes};
use crate::game::{Cell, Color};

#[test]
fn steps_move_each_cell_to_its_neighbour() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    for size in telling_sizes().flat_map(|size| [size; 4]) {
        let position = random_position(size, random);
        with_words!(size, N => {
            let (geometry, stones) = (Geometry::<N>::new(size), Board::<N>::from_position(&position).stones[Color::Black]);
            let mut spread = stones;
            for (direction, step) in Cell::STEPS.into_iter().enumerate() {
                let moved = position.stones(Color::Black).filter_map(|cell| size.step(cell, step));
                let expected: Bits<N> = moved.map(|cell| size.index(cell)).collect();
                assert_eq!(geometry.step(stones, direction), expected, "{step:?} on {size}");
                spread |= expected;
            }
            assert_eq!(geometry.spread(stones), spread, "on {size}");
        });
    }
}

#[test]
fn connection_is_that_of_a_naive_flood_fill() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(2);
    for size in telling_sizes().flat_map(|size| [size; 30]) {
        let position = random_position_with(size, 0.9, random);
        for color in Color::BOTH {
            let joins = with_words!(size, N => Geometry::<N>::new(size).joins_edges(Board::from_position(&position).stones[color], color));
            assert_eq!(joins, naive_connects(&position, color), "{position:?}");
        }
    }
}
