//! A network in another process, asked over a pair of pipes (docs/formats.md).

use std::collections::BTreeMap;
use std::io::{self, Read, Write};

use super::samples::{as_seen, write_inputs};
use super::{Evaluation, Samples};
use crate::game::{Color, Position, Size};
use crate::store::Format;

const FORMAT: Format = Format { name: "leaves", magic: *b"HEIN-LVS", version: 2 };
/// Samples wait until there are this many, since each lot costs the trainer some time.
const LEAST_SAMPLES: usize = 1000;

/// Hands over the `samples` too, if there are enough or no leaves are left.
pub(crate) fn ask_remote(
    leaves: &[Position],
    samples: &mut Samples,
    output: &mut impl Write,
    input: &mut impl Read,
) -> io::Result<Vec<Evaluation>> {
    let mut blocks: BTreeMap<Size, (Vec<usize>, Vec<Position>)> = BTreeMap::new();
    for (place, seen) in leaves.iter().map(as_seen).enumerate() {
        let (places, positions) = blocks.entry(seen.size()).or_default();
        places.push(place);
        positions.push(seen);
    }
    let is_due = leaves.is_empty() || samples.count() >= LEAST_SAMPLES;
    let samples = if is_due { std::mem::take(samples).encode() } else { Vec::new() };
    let mut request = FORMAT.header();
    request
        .extend([blocks.len(), samples.len()].map(|it| (it as u32).to_le_bytes()).as_flattened());
    request.extend(samples);
    for (&size, (_, positions)) in &blocks {
        write_inputs(size, positions, &mut request);
    }
    output.write_all(&request)?;
    output.flush()?;

    let mut answers = Vec::new();
    for (size, (places, _)) in blocks {
        let mut bytes = vec![0; places.len() * 4 * (1 + size.area())];
        input.read_exact(&mut bytes)?;
        let floats: Vec<f32> =
            bytes.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect();
        for (place, row) in places.into_iter().zip(floats.chunks(1 + size.area())) {
            answers.push((place, evaluation_of(&leaves[place], row)?));
        }
    }
    answers.sort_unstable_by_key(|&(place, _)| place);
    Ok(answers.into_iter().map(|(_, answer)| answer).collect())
}

/// From a value and the logits of the position [`as_seen`].
fn evaluation_of(leaf: &Position, row: &[f32]) -> io::Result<Evaluation> {
    let (value, mut logits) = (row[0], row[1..].to_vec());
    if !logits.iter().fold(value.abs() <= 1.0, |is_sound, logit| is_sound & logit.is_finite()) {
        return Err(io::Error::other("a value is beyond -1 to 1, or a logit is not finite"));
    }
    if leaf.to_move() == Color::White {
        let size = leaf.size();
        for (column, seen) in row[1..].chunks(size.height()).enumerate() {
            let cells = logits[column..].iter_mut().step_by(size.width());
            cells.zip(seen).for_each(|(logit, &seen)| *logit = seen);
        }
    }
    Ok(Evaluation { value, logits })
}
