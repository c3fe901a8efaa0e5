//! The tournament layer.
