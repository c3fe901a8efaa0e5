use std::array::from_fn;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Sub, SubAssign};

/// A set of cell indices below `64 * N`. `a - b` is the set difference.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Bits<const N: usize>(pub [u64; N]);

impl<const N: usize> Bits<N> {
    pub const EMPTY: Self = Bits([0; N]);

    #[inline]
    pub fn single(index: usize) -> Self {
        Bits(from_fn(|word| u64::from(word == index / 64) << (index % 64)))
    }

    #[inline]
    pub fn contains(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    #[inline]
    pub fn remove(&mut self, index: usize) {
        self.0[index / 64] &= !(1 << (index % 64));
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline]
    pub fn is_subset(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    /// The same set in another number of words, which must hold it.
    #[inline]
    pub fn resized<const M: usize>(self) -> Bits<M> {
        Bits(from_fn(|word| self.0.get(word).copied().unwrap_or(0)))
    }

    /// The lowest index in the set.
    #[inline]
    pub fn first(self) -> Option<usize> {
        self.into_iter().next()
    }

    /// Adds `distance`, which is below 64, to every index.
    #[inline]
    pub fn shifted_up(self, distance: usize) -> Self {
        Bits(from_fn(|word| {
            let below = if word == 0 { 0 } else { self.0[word - 1] };
            (joined(self.0[word], below) << (distance % 64) >> 64) as u64
        }))
    }

    /// Takes `distance`, which is below 64, from every index.
    #[inline]
    pub fn shifted_down(self, distance: usize) -> Self {
        Bits(from_fn(|word| {
            let above = if word + 1 == N { 0 } else { self.0[word + 1] };
            (joined(above, self.0[word]) >> (distance % 64)) as u64
        }))
    }
}

#[inline]
fn joined(high: u64, low: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

macro_rules! set_operator {
    ($trait:ident $method:ident, $assign_trait:ident $assign:ident, |$a:ident, $b:ident| $word:expr) => {
        impl<const N: usize> $trait for Bits<N> {
            type Output = Self;

            #[inline]
            fn $method(mut self, other: Self) -> Self {
                self.$assign(other);
                self
            }
        }

        impl<const N: usize> $assign_trait for Bits<N> {
            #[inline]
            #[allow(clippy::suspicious_op_assign_impl, reason = "a set difference is an and-not")]
            fn $assign(&mut self, other: Self) {
                for (word, $b) in self.0.iter_mut().zip(other.0) {
                    let $a = *word;
                    *word = $word;
                }
            }
        }
    };
}

set_operator!(BitAnd bitand, BitAndAssign bitand_assign, |a, b| a & b);
set_operator!(BitOr bitor, BitOrAssign bitor_assign, |a, b| a | b);
set_operator!(BitXor bitxor, BitXorAssign bitxor_assign, |a, b| a ^ b);
set_operator!(Sub sub, SubAssign sub_assign, |a, b| a & !b);

impl<const N: usize> Default for Bits<N> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const N: usize> std::fmt::Debug for Bits<N> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}

impl<const N: usize> FromIterator<usize> for Bits<N> {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        let mut set = Self::EMPTY;
        indices.into_iter().for_each(|index| set.insert(index));
        set
    }
}

/// The indices of a set, lowest first.
pub(crate) struct Indices<const N: usize> {
    words: [u64; N],
    word: usize,
    rest: u64,
}

impl<const N: usize> Iterator for Indices<N> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.rest == 0 {
            self.rest = *self.words.get(self.word + 1)?;
            self.word += 1;
        }
        let bit = self.rest.trailing_zeros() as usize;
        self.rest &= self.rest - 1;
        Some(self.word * 64 + bit)
    }
}

impl<const N: usize> IntoIterator for Bits<N> {
    type Item = usize;
    type IntoIter = Indices<N>;

    #[inline]
    fn into_iter(self) -> Indices<N> {
        Indices { words: self.0, word: 0, rest: self.0[0] }
    }
}
