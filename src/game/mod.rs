//! The rules of Hex, on any rectangle from 1x1 to 32x32.
//!
//! Black joins the first row to the last, White the first column to the last. A corner cell lies
//! on both sides.

mod cell;
mod color;
mod error;
mod history;
mod moves;
mod position;
mod size;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;

pub use cell::Cell;
pub(crate) use color::ByColor;
pub use color::Color;
pub use error::RuleError;
pub use history::Game;
pub(crate) use history::{Setup, Step};
pub use moves::Move;
pub use position::Position;
pub(crate) use position::{mix, stone_key, turn_key};
pub use size::Size;

/// Gives a type the JSON form of its `Display` and `FromStr`.
macro_rules! serde_as_text {
    ($($name:ty),*) => {$(
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )*};
}

serde_as_text!(Cell, Color, Move, Size);
