//! Writes a certificate. No check depends on it.

use super::{FORMAT, Fill, Rule};
use crate::game::{Color, Position};

pub(crate) struct Writer {
    bytes: Vec<u8>,
    set_bytes: usize,
}

impl Writer {
    pub fn new(position: &Position, winner: Color) -> Writer {
        let size = position.size();
        let mut writer =
            Writer { bytes: FORMAT.header(), set_bytes: (size.area() + 2).div_ceil(8) };
        let head = [size.width(), size.height(), position.to_move() as usize, winner as usize];
        writer.bytes.extend(head.map(|number| number as u8));
        for color in Color::BOTH {
            writer.set(position.stones(color).map(|cell| size.index(cell)));
        }
        writer
    }

    /// Steps are numbered from 1.
    pub fn step(
        &mut self,
        ends: [usize; 2],
        stones_and_carrier: [impl IntoIterator<Item = usize>; 2],
        rule: &Rule<Vec<usize>>,
        premises: &[u32],
    ) {
        self.bytes.push(match rule {
            Rule::Join => 0,
            Rule::Split => 1,
            Rule::Fill(_) => 2,
            Rule::Part(_) => 3,
            Rule::Turn => 4,
        });
        self.numbers(&ends);
        stones_and_carrier.into_iter().for_each(|set| self.set(set));
        self.numbers(&[premises.len()]);
        self.bytes.extend(premises.iter().flat_map(|number| number.to_le_bytes()));
        match rule {
            Rule::Fill(fills) => {
                self.numbers(&[fills.len()]);
                for &fill in fills {
                    let (kind, cells): (_, &[usize]) = match fill {
                        Fill::Dead(cell) => (0, &[cell]),
                        Fill::Captured(a, b) => (1, &[a, b]),
                        Fill::Useless(a, b) => (2, &[a, b]),
                    };
                    self.bytes.push(kind);
                    self.numbers(cells);
                }
            }
            Rule::Part(gates) => gates.iter().for_each(|gate| self.set(gate.iter().copied())),
            _ => {}
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.extend(crc32fast::hash(&self.bytes).to_le_bytes());
        self.bytes
    }

    fn numbers(&mut self, numbers: &[usize]) {
        self.bytes.extend(numbers.iter().flat_map(|&number| (number as u16).to_le_bytes()));
    }

    fn set(&mut self, vertices: impl IntoIterator<Item = usize>) {
        let start = self.bytes.len();
        self.bytes.resize(start + self.set_bytes, 0);
        vertices.into_iter().for_each(|vertex| self.bytes[start + vertex / 8] |= 1 << (vertex % 8));
    }
}
