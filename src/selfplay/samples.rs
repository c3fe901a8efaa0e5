//! Turns games into the arrays that the trainer reads (docs/formats.md), so that the network's
//! inputs are computed in one place only.

use std::collections::BTreeMap;

use super::TrainingGame;
use crate::game::{Color, Position, Size};
use crate::net::input_planes;
use crate::store::Format;

const FORMAT: Format = Format { name: "samples", magic: *b"HEIN-SMP", version: 1 };
/// The weight of what came later against a position's own search, in its value target.
const LAMBDA: f32 = 0.88;

#[derive(Default)]
struct Block {
    planes: Vec<u16>,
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
                let is_white = position.to_move() == Color::White;
                let seen = if is_white { position.mirrored() } else { position.clone() };
                let block = self.0.entry(seen.size()).or_default();
                block.planes.extend(input_planes(&seen));
                block.values.push(target);
                let start = block.policies.len();
                block.policies.resize(start + game.size.area(), 0);
                for &(cell, probability) in &ply.policy {
                    let index = seen.size().index(if is_white { cell.mirrored() } else { cell });
                    block.policies[start + index] =
                        (probability * f32::from(u16::MAX)).round() as u16;
                }
            }
            position = position.after(ply.cell);
        }
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = FORMAT.header();
        for (size, block) in &self.0 {
            bytes.extend(
                [size.width(), size.height(), block.values.len()]
                    .iter()
                    .flat_map(|&count| (count as u32).to_le_bytes()),
            );
            bytes.extend(
                block.planes.iter().chain(&block.policies).flat_map(|word| word.to_le_bytes()),
            );
            bytes.extend(block.values.iter().flat_map(|value| value.to_le_bytes()));
        }
        bytes
    }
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
