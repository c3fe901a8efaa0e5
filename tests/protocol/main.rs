//! The text protocol, through the binary.

mod bad_input;
mod client;
mod clients;
mod games;
mod katahex;
mod overlays;
mod soak;
mod streams;
mod swap;
