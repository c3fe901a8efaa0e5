//! Reads steps, and refuses what names no cell or no earlier step.

use super::graph::{Graph, Set};
use super::rules::{Checked, Fact, require};
use super::{Fill, LONGEST_LIST, Rule};
use crate::store::ByteReader;

const CUT_OFF: &str = "the file ends too soon";
const OFF_THE_BOARD: &str = "a cell is off the board";

/// A fact, its rule and its premises.
type Step<const N: usize> = (Fact<N>, Rule<Set<N>>, Vec<Fact<N>>);

pub(super) struct Reader<'a, const N: usize> {
    pub bytes: ByteReader<'a>,
    pub graph: &'a Graph<N>,
}

impl<const N: usize> Reader<'_, N> {
    pub fn step(&mut self, earlier: &[Fact<N>]) -> Checked<Step<N>> {
        let (rule, ends) = (self.number::<1>()?, [self.number::<2>()?, self.number::<2>()?]);
        let (stones, carrier) = (self.cells()? | Set::of(self.graph.edges), self.cells()?);
        let is_stone = |&end: &usize| end <= self.graph.edges[1] && stones.has(end);
        require(
            ends[0] < ends[1] && ends.iter().all(is_stone),
            "its ends are not two stones in order",
        )?;
        require(!stones.meets(carrier), "a stone lies in its carrier")?;
        let premises = self.list(|reader| {
            let index = reader.number::<4>()?.wrapping_sub(1);
            earlier.get(index).copied().ok_or("a premise is not an earlier step")
        })?;
        let rule = match rule {
            0 => Rule::Join,
            1 => Rule::Split,
            2 => Rule::Fill(self.list(Self::fill)?),
            3 => Rule::Part([self.vertices()?, self.vertices()?]),
            4 => Rule::Turn,
            _ => return Err("there is no such rule"),
        };
        Ok((Fact { ends, stones, carrier }, rule, premises))
    }

    fn fill(&mut self) -> Checked<Fill> {
        match self.number::<1>()? {
            0 => Ok(Fill::Dead(self.cell()?)),
            1 => Ok(Fill::Captured(self.cell()?, self.cell()?)),
            2 => Ok(Fill::Useless(self.cell()?, self.cell()?)),
            _ => Err("there is no such fill"),
        }
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        let length = self.number::<2>()?;
        require(length <= LONGEST_LIST, "a list is too long")?;
        (0..length).map(|_| item(self)).collect()
    }

    fn number<const WIDTH: usize>(&mut self) -> Checked<usize> {
        let bytes = self.bytes.bytes(WIDTH).or(Err(CUT_OFF))?;
        Ok(bytes.iter().rev().fold(0, |high, &byte| high << 8 | usize::from(byte)))
    }

    fn cell(&mut self) -> Checked<usize> {
        Some(self.number::<2>()?).filter(|&cell| cell < self.graph.edges[0]).ok_or(OFF_THE_BOARD)
    }

    pub fn cells(&mut self) -> Checked<Set<N>> {
        Some(self.vertices()?).filter(|set| set.is_in(self.graph.cells)).ok_or(OFF_THE_BOARD)
    }

    fn vertices(&mut self) -> Checked<Set<N>> {
        let bytes = self.bytes.bytes(self.graph.neighbors.len().div_ceil(8)).or(Err(CUT_OFF))?;
        let mut set = Set::EMPTY;
        for (place, &byte) in bytes.iter().enumerate() {
            set.0[place / 8] |= u64::from(byte) << (8 * (place % 8));
        }
        require(set.is_in(self.graph.cells | Set::of(self.graph.edges)), OFF_THE_BOARD)?;
        Ok(set)
    }
}
