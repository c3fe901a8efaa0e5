use super::{Bits, Geometry};
use crate::game::{ByColor, Color, Position, mix, turn_key};

/// A position as bit sets: cheap to copy, and unchecked. Its [`Geometry`] is kept beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Board<const N: usize> {
    pub stones: ByColor<Bits<N>>,
    pub to_move: Color,
}

impl<const N: usize> Board<N> {
    pub fn from_position(position: &Position) -> Self {
        let size = position.size();
        Board {
            stones: ByColor::from_fn(|color| {
                position.stones(color).map(|cell| size.index(cell)).collect()
            }),
            to_move: position.to_move(),
        }
    }

    /// The mover takes an empty cell, and the turn passes.
    #[inline]
    pub fn play(&mut self, index: usize) {
        self.stones[self.to_move].insert(index);
        self.to_move = self.to_move.opponent();
    }

    #[inline]
    pub fn after(mut self, index: usize) -> Self {
        self.play(index);
        self
    }

    #[inline]
    pub fn is_taken(&self, index: usize) -> bool {
        self.stones.0.iter().any(|stones| stones.contains(index))
    }

    #[inline]
    pub fn empty(&self, geometry: &Geometry<N>) -> Bits<N> {
        geometry.all - self.stones[Color::Black] - self.stones[Color::White]
    }

    #[inline]
    pub fn winner(&self, geometry: &Geometry<N>) -> Option<Color> {
        Color::BOTH.into_iter().find(|&color| geometry.joins_edges(self.stones[color], color))
    }

    /// A hash of the size, the stones and the turn.
    #[inline]
    pub fn key(&self, geometry: &Geometry<N>) -> u64 {
        let words = self.stones.0.iter().flat_map(|stones| stones.0);
        words.fold(turn_key(geometry.size, self.to_move), |key, word| mix(key ^ word))
    }
}
