//! `hein puzzles`.

use std::path::PathBuf;

use super::output::{print_json, print_line, use_color};
use super::record_args::RecordArgs;
use super::search_args::SearchArgs;
use crate::api::{Chosen, Shown};
use crate::engine::Engine;
use crate::render::Diagram;
use crate::review::{Puzzle, find_puzzles};
use crate::store::write_whole;

/// Find the positions of games in which one hidden move wins
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hein puzzles export.hsgf --sgf puzzles.sgf")]
pub struct Args {
    #[command(flatten)]
    record: RecordArgs,
    /// Write the puzzles as an SGF collection, with solutions and refutations
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
    /// Print JSON, one line a puzzle
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(serde::Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    shown: Shown<'a>,
    #[serde(flatten)]
    puzzle: &'a Puzzle,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut engine = Engine::new(args.search.solver_options()?)?;
    args.sgf.iter().try_for_each(|output| args.search.check_output(output))?;
    args.record.check_outputs(args.sgf.as_slice())?;
    let (mut collection, mut count) = (String::new(), 0);
    args.record.for_each(|mut chosen| {
        let puzzles = find_puzzles(&mut engine, &chosen.whole_game());
        count += puzzles.len();
        if let Some(path) = args.sgf.as_ref().filter(|_| !puzzles.is_empty()) {
            for puzzle in &puzzles {
                collection += &puzzle.to_record()?.to_sgf();
            }
            // After each game, so that a stopped run keeps what it has found.
            write_whole(path, collection.as_bytes())?;
        }
        puzzles.iter().try_for_each(|puzzle| print(&mut chosen, puzzle, args.json))
    })?;
    if count == 0 {
        log::warn!("no puzzles were found");
    }
    Ok(())
}

fn print(chosen: &mut Chosen, puzzle: &Puzzle, as_json: bool) -> anyhow::Result<()> {
    chosen.node = chosen.record.node_after(Some(puzzle.moves_before))?;
    chosen.game = chosen.record.game_at(chosen.node);
    chosen.game.give_turn_to(puzzle.position.to_move());
    if as_json {
        return Ok(print_json(&Answer { shown: Shown::of(chosen), puzzle })?);
    }
    Ok(print_line(format!(
        "Game {}, after move {}: {}\n{}\nSolution: {}\n",
        chosen.number,
        puzzle.moves_before,
        puzzle.task(),
        Diagram::of_game(&chosen.game).text(use_color()),
        puzzle.solution
    ))?)
}
