//! The network file. docs/formats.md has its layout, and `training/export.py` writes it.

use super::features::PLANES;
use super::flood::FLOOD_CHANNELS;
use super::heads::Heads;
use super::kernels::{Convolution, GROUP, TAPS};
use super::{Block, Network};
use crate::store::{ByteReader, Format, FormatError};

const FORMAT: Format = Format { name: "network", magic: *b"HEIN-NET", version: 2 };
const MAX_CHANNELS: usize = 256;
const MAX_BLOCKS: usize = 64;
const MAX_HIDDEN: usize = 1024;

impl Network {
    /// More than the largest shape needs, so that a wrong file is not read to its end.
    pub const MAX_BYTES: u64 = 64 << 20;

    pub fn decode(bytes: &[u8]) -> Result<Network, FormatError> {
        FORMAT.open(bytes)?;
        let (checked, checksum) = bytes.split_last_chunk().ok_or(FormatError::CutOff)?;
        if crc32fast::hash(checked) != u32::from_le_bytes(*checksum) {
            return Err(FormatError::Damaged("its checksum does not match"));
        }
        let (version, mut reader) = FORMAT.open(checked)?;
        let reader = &mut reader;
        let mut count = || reader.number(u32::from_le_bytes).map(|count| count as usize);
        let (channels, blocks, hidden) = (count()?, count()?, count()?);
        let floods = if version == 1 { 0 } else { reader.number(u64::from_le_bytes)? };
        if !(GROUP..=MAX_CHANNELS).contains(&channels)
            || channels % GROUP != 0
            || blocks > MAX_BLOCKS
            || u128::from(floods) >> blocks != 0
            || floods != 0 && channels < FLOOD_CHANNELS
            || !(1..=MAX_HIDDEN).contains(&hidden)
        {
            return Err(FormatError::Damaged("its shape is out of range"));
        }
        let stem = read_convolution(reader, PLANES, channels)?;
        let mut layer = || read_convolution(reader, channels, channels);
        let tower = (0..blocks)
            .map(|at| Ok(Block { layers: [layer()?, layer()?], has_flood: floods >> at & 1 == 1 }))
            .collect::<Result<_, _>>()?;
        let heads = Heads {
            policy_weights: reader.numbers(channels, i16::from_le_bytes)?,
            policy_scale: read_floats(reader, 1)?[0],
            hidden_weights: read_floats(reader, 2 * channels * hidden)?,
            hidden_biases: read_floats(reader, hidden)?,
            value_weights: read_floats(reader, hidden)?,
            value_bias: read_floats(reader, 1)?[0],
        };
        if !reader.0.is_empty() {
            return Err(FormatError::Damaged("it is longer than its shape"));
        }
        Ok(Network { stem, tower, heads, checksum: u32::from_le_bytes(*checksum) })
    }
}

fn read_convolution(
    reader: &mut ByteReader,
    inputs: usize,
    outputs: usize,
) -> Result<Convolution, FormatError> {
    let weights = reader.numbers(outputs * TAPS.len() * inputs, i8::from_le_bytes)?;
    let biases = reader.numbers(outputs, i32::from_le_bytes)?;
    let scales = read_floats(reader, outputs)?;
    Convolution::new(&weights, biases, scales)
        .ok_or(FormatError::Damaged("a bias or a scale is out of range"))
}

/// The bound keeps every sum in the heads finite.
fn read_floats(reader: &mut ByteReader, count: usize) -> Result<Vec<f32>, FormatError> {
    let floats = reader.numbers(count, f32::from_le_bytes)?;
    let sound = floats.iter().all(|float| float.abs() <= 1e6);
    sound.then_some(floats).ok_or(FormatError::Damaged("a weight is out of range"))
}
