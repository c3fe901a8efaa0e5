//! A network in another process, asked over a pair of pipes (docs/formats.md).

use std::collections::BTreeMap;
use std::io::{self, Read, Write};

use super::Evaluation;
use super::samples::{as_seen, seen_index, shape_bytes};
use crate::game::{Position, Size};
use crate::net::input_planes;
use crate::store::Format;

const FORMAT: Format = Format { name: "leaves", magic: *b"HEIN-LVS", version: 1 };

pub(crate) fn ask_remote(
    leaves: &[Position],
    output: &mut impl Write,
    input: &mut impl Read,
) -> io::Result<Vec<Evaluation>> {
    let mut blocks: BTreeMap<Size, (Vec<usize>, Vec<u8>)> = BTreeMap::new();
    for (place, seen) in leaves.iter().map(as_seen).enumerate() {
        let (places, planes) = blocks.entry(seen.size()).or_default();
        places.push(place);
        planes.extend(input_planes(&seen).into_iter().flat_map(u16::to_le_bytes));
    }
    let mut request = [FORMAT.header(), (blocks.len() as u32).to_le_bytes().into()].concat();
    for (&size, (places, planes)) in &blocks {
        request.extend(shape_bytes(size, places.len()));
        request.extend(planes);
    }
    output.write_all(&request)?;
    output.flush()?;

    let mut answers = BTreeMap::new();
    for (size, (places, _)) in blocks {
        let mut bytes = vec![0; places.len() * 4 * (1 + size.area())];
        input.read_exact(&mut bytes)?;
        let floats: Vec<f32> =
            bytes.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect();
        for (place, row) in places.into_iter().zip(floats.chunks(1 + size.area())) {
            if !(row[0].abs() <= 1.0 && row.iter().all(|float| float.is_finite())) {
                return Err(io::Error::other(
                    "a value is beyond -1 to 1, or a logit is not finite",
                ));
            }
            let leaf = &leaves[place];
            let logits = leaf.size().cells().map(|cell| row[1 + seen_index(leaf, cell)]).collect();
            answers.insert(place, Evaluation { value: row[0], logits });
        }
    }
    Ok(answers.into_values().collect())
}
