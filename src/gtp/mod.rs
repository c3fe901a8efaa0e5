//! The Hex text protocol (docs/protocol.md).
//!
//! One thread reads lines, so that an interrupt is seen during a search. The thread that calls
//! [`serve`] owns the engine, and alone writes to the output.

mod commands;
mod game;
mod graphics;
mod inbox;
mod line;
mod notation;
mod server;
mod session;

pub(crate) use inbox::Inbox;
pub(crate) use notation::Cells;
pub(crate) use server::{configure, serve};
pub(crate) use session::Session;
