//! The text protocol, through the binary.

mod bad_input;
mod client;
mod clients;
mod games;
mod overlays;
mod soak;
mod streams;
