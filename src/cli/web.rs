//! `hein web`: the analysis board in a browser.

use std::io::Write;
use std::sync::atomic::Ordering::Relaxed;

use super::interrupt;
use super::output::{print_error, print_line};
use super::record_args::RecordArgs;
use super::search_args::SearchArgs;
use crate::engine::Engine;
use crate::web::{Server, Start};

/// Open the analysis board in a browser; its address is the first line printed
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  hein web\n  hein web game.sgf --port 8080 --no-open")]
pub struct Args {
    #[command(flatten)]
    record: RecordArgs,
    /// Listen on this port of the loopback address [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Do not start a browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let options = args.search.options()?;
    // Now, so that a bad network or book is refused here and not on the page.
    Engine::new(options.clone())?;
    let mut record = None::<String>;
    if args.record.is_given() || args.record.size.is_some() {
        let read = args.record.for_each(|chosen| {
            *record.get_or_insert_default() += &chosen.cut_record().to_sgf();
            Ok(())
        });
        read.or_else(|cause| record.as_ref().map(|_| print_error(&cause)).ok_or(cause))?;
    }
    let start = Start { record, has_book: options.book.is_some() };
    let server = Server::bind(args.port.unwrap_or(0), options, &start)?;
    interrupt::catch();
    print_line(server.address())?;
    let signpost = (!args.no_open).then(|| open_browser(&server.address())).transpose();
    let _signpost = signpost.inspect_err(|cause| log::warn!("open the address yourself: {cause}"));
    server.run(|| interrupt::flag().load(Relaxed))
}

/// Other users can read a browser's command line, so it is given a private file that leads on.
fn open_browser(address: &str) -> std::io::Result<tempfile::NamedTempFile> {
    let mut file = tempfile::Builder::new().prefix("hein-").suffix(".html").tempfile()?;
    write!(file, r#"<!DOCTYPE html><meta http-equiv="refresh" content="0;url={address}">"#)?;
    open::that_detached(file.path()).map(|()| file)
}
