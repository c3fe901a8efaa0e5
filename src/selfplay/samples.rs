//! Turns games and proofs into the arrays that the trainer reads (docs/formats.md), so that the
//! network's inputs are computed in one place only.

use std::collections::BTreeMap;

use super::TrainingGame;
use crate::game::{Cell, Color, Position, Size};
use crate::net::write_planes;
use crate::solver::Lesson;
use crate::store::Format;

const FORMAT: Format = Format { name: "samples", magic: *b"HEIN-SMP", version: 1 };
/// The weight of what came later against a position's own search, in its value target.
const LAMBDA: f32 = 0.88;

#[derive(Default)]
struct Block {
    positions: Vec<Position>,
    policies: Vec<u16>,
    values: Vec<f32>,
}

/// Samples by board size, each seen from the side of a mover who joins top to bottom.
#[derive(Default)]
pub(crate) struct Samples(BTreeMap<Size, Block>);

impl Samples {
    pub fn add_game(&mut self, game: &TrainingGame) {
        let mut position = Position::new(game.size);
        for (ply, target) in game.plies.iter().zip(value_targets(game)) {
            if ply.is_sample {
                self.add(&position, &ply.policy, target);
            }
            position = position.after(ply.cell);
        }
    }

    pub fn add_lesson(&mut self, Lesson { position, best, odds }: Lesson) {
        let policy = best.map(|cell| (cell, 1.0));
        self.add(&position, policy.as_slice(), libm::tanhf(odds / 2.0));
    }

    fn add(&mut self, position: &Position, policy: &[(Cell, f32)], value: f32) {
        let seen = as_seen(position);
        let block = self.0.entry(seen.size()).or_default();
        block.values.push(value);
        let start = block.policies.len();
        block.policies.resize(start + seen.size().area(), 0);
        for &(cell, probability) in policy {
            block.policies[start + seen_index(position, cell)] =
                (probability * f32::from(u16::MAX)).round() as u16;
        }
        block.positions.push(seen);
    }

    pub fn count(&self) -> usize {
        self.0.values().map(|block| block.values.len()).sum()
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = FORMAT.header();
        for (size, block) in &self.0 {
            write_inputs(*size, &block.positions, &mut bytes);
            bytes.extend(block.policies.iter().flat_map(|word| word.to_le_bytes()));
            bytes.extend(block.values.iter().flat_map(|value| value.to_le_bytes()));
        }
        bytes
    }
}

/// A position as the trainer sees it: with a mover who joins top to bottom.
pub(super) fn as_seen(position: &Position) -> Position {
    if position.to_move() == Color::White { position.mirrored() } else { position.clone() }
}

/// Where a cell of a position lies in [`as_seen`].
fn seen_index(position: &Position, cell: Cell) -> usize {
    match position.to_move() {
        Color::Black => position.size().index(cell),
        Color::White => position.size().mirrored().index(cell.mirrored()),
    }
}

/// A block's shape, and then its planes.
pub(super) fn write_inputs(size: Size, positions: &[Position], bytes: &mut Vec<u8>) {
    let shape = [size.width(), size.height(), positions.len()];
    bytes.extend(shape.into_iter().flat_map(|number| (number as u32).to_le_bytes()));
    write_planes(size, positions, bytes);
}

/// The result mixed backwards with the searches' values: less noisy than the one, and less biased
/// than the others. A proof stands as it is.
fn value_targets(game: &TrainingGame) -> Vec<f32> {
    let last_mover = Color::BOTH[(game.plies.len() + 1) % 2];
    let mut later = if last_mover == game.winner { 1.0 } else { -1.0 };
    let mut targets = vec![0.0; game.plies.len()];
    for (target, ply) in targets.iter_mut().zip(&game.plies).rev() {
        *target = if ply.value.abs() >= 1.0 {
            ply.value.signum()
        } else {
            LAMBDA * later + (1.0 - LAMBDA) * ply.value
        };
        later = -*target;
    }
    targets
}
