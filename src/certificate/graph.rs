//! The board as the winner's graph. Its vertices are the cells in row order, and then the winner's
//! two edges.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Sub};

use crate::game::{Color, Size};

/// A set of vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Set<const N: usize>(pub [u64; N]);

impl<const N: usize> Set<N> {
    pub const EMPTY: Self = Set([0; N]);

    pub fn of(vertices: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::EMPTY;
        vertices.into_iter().for_each(|vertex| set.0[vertex / 64] |= 1 << (vertex % 64));
        set
    }

    pub fn has(self, vertex: usize) -> bool {
        self.0[vertex / 64] >> (vertex % 64) & 1 == 1
    }

    pub fn meets(self, other: Self) -> bool {
        self & other != Self::EMPTY
    }

    pub fn is_in(self, other: Self) -> bool {
        self - other == Self::EMPTY
    }

    pub fn len(self) -> usize {
        self.iter().count()
    }

    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let word = self.0.iter().position(|&bits| bits != 0)?;
            let bit = self.0[word].trailing_zeros() as usize;
            self.0[word] &= self.0[word] - 1;
            Some(64 * word + bit)
        })
    }
}

impl<const N: usize> BitOr for Set<N> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Set(from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const N: usize> BitAnd for Set<N> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Set(from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const N: usize> Sub for Set<N> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Set(from_fn(|word| self.0[word] & !other.0[word]))
    }
}

pub(super) struct Graph<const N: usize> {
    pub cells: Set<N>,
    pub edges: [usize; 2],
    pub neighbors: Vec<Set<N>>,
}

impl<const N: usize> Graph<N> {
    pub fn new(size: Size, winner: Color) -> Self {
        let (width, height, area) = (size.width(), size.height(), size.area());
        let mut neighbors = vec![Set::EMPTY; area + 2];
        for cell in 0..area {
            let (row, column) = (cell / width, cell % width);
            let (place, places) =
                if winner == Color::Black { (row, height) } else { (column, width) };
            let links = [
                (column + 1 < width, cell + 1),
                (row + 1 < height, cell + width),
                (row + 1 < height && column > 0, cell + width - 1),
                (place == 0, area),
                (place + 1 == places, area + 1),
            ];
            for (_, other) in links.into_iter().filter(|&(exists, _)| exists) {
                neighbors[cell] = neighbors[cell] | Set::of([other]);
                neighbors[other] = neighbors[other] | Set::of([cell]);
            }
        }
        Graph { cells: Set::of(0..area), edges: [area, area + 1], neighbors }
    }

    /// The `seeds`, and all that a path from one of them reaches whose inner vertices are `through`.
    pub fn reach(&self, seeds: Set<N>, through: Set<N>) -> Set<N> {
        let (mut reached, mut fresh) = (seeds, seeds);
        while fresh != Set::EMPTY {
            let beside = fresh.iter().fold(Set::EMPTY, |all, vertex| all | self.neighbors[vertex]);
            (reached, fresh) = (reached | beside, (beside - reached) & through);
        }
        reached
    }

    /// Where the half turn takes a vertex.
    pub fn turned(&self, vertex: usize) -> usize {
        let [near, far] = self.edges;
        if vertex < near { near - 1 - vertex } else { near + far - vertex }
    }
}
