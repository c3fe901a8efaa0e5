//! `hein swap-map`.

use std::path::PathBuf;

use super::output::{closed_pipe, print_json, print_line, use_color};
use super::progress::job_bar;
use super::search_args::SearchArgs;
use crate::engine::Engine;
use crate::game::Size;
use crate::review::swap_map;
use crate::store::{check_writable, write_whole};

/// Find the value of every first move; with no limit given, in about 30 s
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hein swap-map --size 13 --svg swap-13.svg")]
pub struct Args {
    /// The board, as N or COLUMNSxROWS
    #[arg(long, value_name = "N", default_value = "11")]
    size: Size,
    /// Draw a heat map in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut engine = Engine::new(args.search.options()?)?;
    engine.check_book(args.size)?;
    args.svg.iter().try_for_each(|output| args.search.check_output(output))?;
    args.svg.as_deref().map_or(Ok(()), check_writable)?;
    let map = swap_map(&mut engine, args.size, &mut job_bar("first moves", args.svg.is_some()))
        .ok_or_else(closed_pipe)?;
    if let Some(path) = &args.svg {
        write_whole(path, map.diagram().svg().as_bytes())?;
    }
    if args.json {
        return Ok(print_json(&map)?);
    }
    Ok(print_line(format!("{}\n\n{}", map.diagram().text(use_color()), map.legend()))?)
}
