//! `hein gtp`, which is also what `hein` alone does.

use std::io;
use std::path::PathBuf;

use anyhow::Context;

use super::logging::LogArgs;
use super::output::has_reader;
use super::search_args::PlayArgs;
use crate::engine::{Engine, Options};
use crate::game::{Game, Size};
use crate::gtp::{Cells, Inbox, Session, configure, serve};
use crate::store::read_typed;

pub const EXAMPLE: &str = "Examples:\n  hexgui -program \"hein --swap\"\n  printf 'play b f6\\ngenmove w\\n' | hein --time 1";

/// Speak the Hex text protocol on stdin and stdout (the default)
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// The name to give; some clients want MoHex
    #[arg(long, default_value = "hein")]
    name: String,
    /// How cells are spelt
    #[arg(long, value_name = "KIND", value_enum, default_value_t)]
    cells: Cells,
    /// A file of commands to run first
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The board to start with [default: the book's, or 11]
    #[arg(long, alias = "boardsize", value_name = "N")]
    size: Option<Size>,
    #[command(flatten)]
    play: PlayArgs,
    #[command(flatten)]
    pub log: LogArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut engine = Engine::new(args.play.applied_to(Options::default())?)?;
    let size = args.size.or(engine.book_size()).unwrap_or_default();
    engine.check_book(size)?;
    *engine.game_mut() = Game::new(size);
    // Stdout is buffered by line, but passes on at once what ends in a line end.
    let mut session =
        Session::new(engine, args.name, Inbox::open(io::stdin())?, Box::new(io::stdout()));
    (session.cells, session.has_reader) = (args.cells, has_reader);
    if let Some(path) = &args.config {
        configure(&mut session, &read_typed(path)?).with_context(|| path.display().to_string())?;
    }
    Ok(serve(&mut session)?)
}
