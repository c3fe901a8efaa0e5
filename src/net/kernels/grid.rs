//! How activations lie in memory: in planes, one for each group of channels. A plane covers the
//! board and a ring round it, row by row.

use super::ChannelGroup;
use crate::game::Size;

/// The shape of the planes.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::net) struct Grid {
    pub width: usize,
    pub height: usize,
}

impl Grid {
    pub fn new(size: Size) -> Grid {
        Grid { width: size.width(), height: size.height() }
    }

    pub fn stride(&self) -> usize {
        self.width + 2
    }

    /// With the ring.
    pub fn area(&self) -> usize {
        self.stride() * (self.height + 2)
    }

    /// The rows of a plane, without the ring.
    #[inline(always)]
    pub fn rows<'a>(&self, plane: &'a [ChannelGroup]) -> impl Iterator<Item = &'a [ChannelGroup]> {
        plane.chunks(self.stride()).skip(1).take(self.height).map(|row| &row[1..=self.width])
    }
}
