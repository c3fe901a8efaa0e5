//! Certificates: proofs of who wins a position, and their checker. docs/certificates.md states the
//! rules and the format.
//!
//! The checker does no search, and shares no code with what finds the proofs.

mod graph;
mod reader;
mod rules;
#[cfg(test)]
mod tests;
mod writer;

use serde::Serialize;

use crate::game::{Cell, Color, Size};
use crate::store::{ByteReader, Format, FormatError};
use graph::{Graph, Set};
use reader::Reader;
pub(crate) use writer::Writer;

const FORMAT: Format = Format { name: "certificate", magic: *b"HEIN-CRT", version: 1 };
pub(crate) const MAX_BYTES: u64 = 4 << 30;
/// Of one step's premises, and of its fills. It bounds the time that a step takes.
const LONGEST_LIST: usize = 2048;

/// Why a step's fact follows from its premises. `S` is a set of vertices.
#[derive(Clone, Debug)]
pub(crate) enum Rule<S> {
    Join,
    Split,
    Fill(Vec<Fill>),
    /// With the two gates that the part lies between.
    Part([S; 2]),
    Turn,
}

/// A change to a game that leaves its winner as it was.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Fill {
    Dead(usize),
    Captured(usize, usize),
    Useless(usize, usize),
}

/// What a sound certificate proves.
#[derive(Debug, PartialEq, Serialize)]
pub(crate) struct Claim {
    pub winner: Color,
    pub width: usize,
    pub height: usize,
    pub black: Vec<Cell>,
    pub white: Vec<Cell>,
    pub to_move: Color,
    pub steps: usize,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error(transparent)]
    File(#[from] FormatError),
    #[error("step {step} does not follow: {cause}")]
    Step { step: usize, cause: &'static str },
}

pub(crate) fn check(bytes: &[u8]) -> Result<Claim, Refusal> {
    FORMAT.open(bytes)?;
    let (checked, checksum) = bytes.split_last_chunk().ok_or(FormatError::CutOff)?;
    if crc32fast::hash(checked) != u32::from_le_bytes(*checksum) {
        return Err(FormatError::Damaged("the checksum does not match").into());
    }
    let (_, mut bytes) = FORMAT.open(checked)?;
    let [width, height, to_move, winner] = bytes.number(|head| head)?.map(usize::from);
    let bad_head = || FormatError::Damaged("there is no such board or colour");
    let size = Size::new(width, height).map_err(|_| bad_head())?;
    let color = |number: usize| Color::BOTH.get(number).copied().ok_or_else(bad_head);
    let (to_move, winner) = (color(to_move)?, color(winner)?);
    match size.area() + 2 {
        ..=128 => check_steps::<2>(bytes, size, to_move, winner),
        129..=384 => check_steps::<6>(bytes, size, to_move, winner),
        _ => check_steps::<17>(bytes, size, to_move, winner),
    }
}

fn check_steps<const N: usize>(
    bytes: ByteReader,
    size: Size,
    to_move: Color,
    winner: Color,
) -> Result<Claim, Refusal> {
    let graph = &Graph::<N>::new(size, winner);
    let mut reader = Reader { bytes, graph };
    let mut stones = || reader.cells().map_err(FormatError::Damaged);
    let (black, white) = (stones()?, stones()?);
    if black.meets(white) {
        return Err(FormatError::Damaged("a cell has two stones").into());
    }

    let mut facts = Vec::new();
    while !reader.bytes.0.is_empty() {
        let fact = reader
            .step(&facts)
            .and_then(|(fact, rule, premises)| graph.check(fact, &rule, &premises).map(|()| fact));
        facts.push(fact.map_err(|cause| Refusal::Step { step: facts.len() + 1, cause })?);
    }

    let (own, other) = if winner == Color::Black { (black, white) } else { (white, black) };
    let proves_the_position = facts.last().is_some_and(|last| {
        last.ends == graph.edges
            && !last.vertices().meets(other)
            && ((last.stones & graph.cells) - own).len() <= usize::from(to_move == winner)
    });
    if !proves_the_position {
        let cause = "it is the last, and does not win the position";
        return Err(Refusal::Step { step: facts.len(), cause });
    }
    let cells = |set: Set<N>| set.iter().map(|index| size.cell(index)).collect();
    let (width, height, steps) = (size.width(), size.height(), facts.len());
    Ok(Claim { winner, width, height, black: cells(black), white: cells(white), to_move, steps })
}
