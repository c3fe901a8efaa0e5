//! The board as bit sets of a constant number of words, for the code that must be fast.
//!
//! A cell is its [`Size::index`](crate::Size): rows follow each other with no padding, so 11x11
//! fits two words, and borders are masked instead.

mod bits;
mod geometry;
mod stones;
#[cfg(test)]
mod tests;

pub(crate) use bits::Bits;
pub(crate) use geometry::Geometry;
pub(crate) use stones::Board;

/// Evaluates `$body` with the constant `$words` set to the word count that serves `$size`.
macro_rules! with_words {
    ($size:expr, $words:ident => $body:expr) => {
        match $size.area() {
            ..=128 => {
                const $words: usize = 2;
                $body
            }
            129..=192 => {
                const $words: usize = 3;
                $body
            }
            193..=384 => {
                const $words: usize = 6;
                $body
            }
            _ => {
                const $words: usize = 16;
                $body
            }
        }
    };
}
pub(crate) use with_words;
