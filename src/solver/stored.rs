//! The table's entries as bytes: see docs/formats.md.

use super::estimate::{Numbers, Ranking};
use super::key::Reduced;
use super::table::{Entry, Open, State, Table};
use crate::board::{Bits, Board, Geometry};
use crate::game::{ByColor, Color, Size};
use crate::knowledge::Threats;
use crate::store::{ByteReader, FormatError};

const NO_CELL: u16 = u16::MAX;
const OPEN: u8 = 2;
const THOROUGH: u8 = 3;

impl<const N: usize> Table<N> {
    /// Gives the entries for a board size in batches, none of them empty.
    pub fn save<E>(
        &self,
        size: Size,
        take: &mut dyn FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut bytes = Vec::new();
        self.try_for_each(size, |key, entry| {
            encode(&mut bytes, size, key, entry);
            if bytes.len() < 1 << 16 { Ok(()) } else { take(&std::mem::take(&mut bytes)) }
        })?;
        if bytes.is_empty() { Ok(()) } else { take(&bytes) }
    }

    /// Of two open entries for a position, the one with more work stays.
    pub fn load(&self, size: Size, mut bytes: ByteReader) -> Result<(), FormatError> {
        let geometry = &Geometry::new(size);
        while !bytes.0.is_empty() {
            let (key, entry) = decode(&mut bytes, geometry)?;
            let position = Reduced::of_key(geometry, key);
            let is_solved = matches!(entry.state, State::Solved { .. });
            if is_solved || self.get(&position, size).is_none_or(|known| known.work < entry.work) {
                self.put(&position, size, entry);
            }
        }
        Ok(())
    }
}

fn encode<const N: usize>(bytes: &mut Vec<u8>, size: Size, key: &Board<N>, entry: &Entry<N>) {
    let set = |cells: Bits<N>| {
        cells.0.into_iter().flat_map(u64::to_le_bytes).take(size.area().div_ceil(8))
    };
    bytes.extend(key.stones.0.into_iter().flat_map(set));
    bytes.push(key.to_move as u8);
    bytes.extend(entry.work.to_le_bytes());
    match entry.state {
        State::Solved { winner, carrier, best } => {
            bytes.push(winner as u8);
            bytes.extend(set(carrier).chain(best.unwrap_or(NO_CELL).to_le_bytes()));
        }
        State::Open(Open { numbers, threats, moves, ranking, is_thorough }) => {
            bytes.push(if is_thorough { THOROUGH } else { OPEN });
            bytes.extend([threats.mustplay, threats.union, moves].into_iter().flat_map(set));
            bytes.extend(
                [numbers.win, numbers.loss, ranking.odds].map(f32::to_le_bytes).as_flattened(),
            );
            bytes.push(ranking.gaps().count() as u8);
            ranking
                .gaps()
                .for_each(|(cell, gap)| bytes.extend(cell.to_le_bytes().into_iter().chain([gap])));
        }
    }
}

pub(super) fn decode<const N: usize>(
    bytes: &mut ByteReader,
    geometry: &Geometry<N>,
) -> Result<(Board<N>, Entry<N>), FormatError> {
    let require =
        |is_met: bool| is_met.then_some(()).ok_or(FormatError::Damaged("an entry makes no sense"));
    let set = |bytes: &mut ByteReader| {
        let mut cells = Bits::<N>::EMPTY;
        for (place, &byte) in bytes.bytes(geometry.size.area().div_ceil(8))?.iter().enumerate() {
            cells.0[place / 8] |= u64::from(byte) << (8 * (place % 8));
        }
        require(cells.is_subset(geometry.all)).map(|()| cells)
    };
    let stones = ByColor([set(bytes)?, set(bytes)?]);
    let (mover, work) = (bytes.number(u8::from_le_bytes)?, bytes.number(u32::from_le_bytes)?);
    let kind = bytes.number(u8::from_le_bytes)?;
    require(mover < 2 && kind <= THOROUGH)?;
    let key = Board { stones, to_move: Color::BOTH[usize::from(mover)] };
    let empty = key.empty(geometry);
    let is_empty =
        |cell: u16| usize::from(cell) < geometry.size.area() && empty.contains(cell.into());

    let state = if let Some(&winner) = Color::BOTH.get(usize::from(kind)) {
        let carrier = set(bytes)?;
        let best = Some(bytes.number(u16::from_le_bytes)?).filter(|&cell| cell != NO_CELL);
        require(carrier.is_subset(empty) && best.is_none_or(is_empty))?;
        require(geometry.joins_edges(stones[winner] | carrier, winner))?;
        State::Solved { winner, carrier, best }
    } else {
        let (threats, moves) = (Threats { mustplay: set(bytes)?, union: set(bytes)? }, set(bytes)?);
        let [win, loss, odds] = [(); 3].map(|()| bytes.number(f32::from_le_bytes));
        let (numbers, odds) = (Numbers::new(win?, loss?), odds?);
        let gap = |[low, high, gap]: [u8; 3]| (u16::from_le_bytes([low, high]), gap);
        let count = bytes.number(u8::from_le_bytes)?;
        let gaps = bytes.numbers(count.into(), gap)?;
        require(numbers.win > 0.0 && numbers.loss >= 0.0 && odds.abs() < 100.0)?;
        require(!moves.is_empty() && moves.is_subset(threats.mustplay))?;
        require(
            (threats.mustplay | threats.union).is_subset(empty)
                && gaps.iter().all(|it| is_empty(it.0)),
        )?;
        let ranking = Ranking::of_gaps(odds, &gaps);
        State::Open(Open { numbers, threats, moves, ranking, is_thorough: kind == THOROUGH })
    };
    Ok((key, Entry { state, work }))
}
