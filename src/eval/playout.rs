//! Guesses with no learned weights: a batch of random fills in which bridges are saved.
//! The fills that the mover wins give the value, and the cells that it owned in them the policy.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Guesser;
use crate::board::{Board, Geometry};
use crate::game::{Cell, Color, Size};
use crate::net::Output;

const FILLS: usize = 48;
/// The logits between a cell that always wins for its owner and one that makes no difference.
const SHARPNESS: f32 = 8.0;

#[derive(Clone, Copy)]
enum Neighbor {
    Cell(usize),
    Edge(Color),
}

pub(super) struct Playouts {
    /// Each cell's neighbours, in order round it.
    rings: Vec<[Neighbor; 6]>,
    order: Vec<usize>,
    logits: Vec<f32>,
}

impl Playouts {
    pub fn new(size: Size) -> Playouts {
        let neighbor = |cell: Cell, step: (isize, isize)| match size.step(cell, step) {
            Some(next) => Neighbor::Cell(size.index(next)),
            None if size.step(cell, (0, step.1)).is_none() => Neighbor::Edge(Color::Black),
            None => Neighbor::Edge(Color::White),
        };
        let rings = size.cells().map(|cell| Cell::STEPS.map(|step| neighbor(cell, step))).collect();
        Playouts { rings, order: Vec::new(), logits: vec![0.0; size.area()] }
    }

    /// The cell that saves a bridge of the mover's into which `intrusion` was played.
    fn bridge_save<const N: usize>(
        &self,
        board: &Board<N>,
        intrusion: usize,
        first: usize,
    ) -> Option<usize> {
        let ring = |place: usize| self.rings[intrusion][place % 6];
        let is_own = |neighbor| match neighbor {
            Neighbor::Cell(cell) => board.stones[board.to_move].contains(cell),
            Neighbor::Edge(color) => color == board.to_move,
        };
        (first..first + 6).find_map(|place| match ring(place + 1) {
            Neighbor::Cell(cell)
                if is_own(ring(place)) && is_own(ring(place + 2)) && !board.is_taken(cell) =>
            {
                Some(cell)
            }
            _ => None,
        })
    }

    fn fill<const N: usize>(
        &mut self,
        mut board: Board<N>,
        random: &mut Xoshiro256PlusPlus,
    ) -> Board<N> {
        self.order.shuffle(random);
        for &cell in &self.order {
            let mut next = (!board.is_taken(cell)).then_some(cell);
            while let Some(cell) = next {
                board.play(cell);
                next = self.bridge_save(&board, cell, random.random_range(0..6u32) as usize);
            }
        }
        board
    }
}

impl<const N: usize> Guesser<N> for Playouts {
    fn guess(&mut self, geometry: &Geometry<N>, board: &Board<N>, dice: u64) -> Output<'_> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(dice);
        let (mover, empty) = (board.to_move, board.empty(geometry));
        self.order.clear();
        self.order.extend(empty);
        let owned: [_; FILLS] =
            std::array::from_fn(|_| self.fill(*board, &mut random).stones[mover]);
        let wins = owned.map(|stones| f32::from(geometry.joins_edges(stones, mover)));
        let rate = wins.iter().sum::<f32>() / FILLS as f32;

        // The covariance of owning a cell and winning, which is at most a quarter.
        self.logits.fill(0.0);
        for (stones, win) in owned.into_iter().zip(wins) {
            for cell in stones & empty {
                self.logits[cell] += (win - rate) * (4.0 * SHARPNESS / FILLS as f32);
            }
        }
        Output { value: 2.0 * rate - 1.0, logits: &self.logits }
    }
}
