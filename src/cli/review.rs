//! `hein review`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::ensure;

use super::output::{closed_pipe, print_json, print_line, usage_error};
use super::progress::job_bar;
use super::record_args::RecordArgs;
use super::search_args::SearchArgs;
use super::show::players;
use crate::api::{Chosen, Reviewed};
use crate::engine::Engine;
use crate::game::Color;
use crate::record::Record;
use crate::review::{
    Review, ReviewedMove, annotated_record, percent, review_game, review_page, summary, verdict,
};
use crate::store::{is_one_file, write_whole};

const SHOWN_PUNISHMENT: usize = 5;

/// Judge every move of a game; with no limit given, in about 30 s
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  hein review game.sgf --html review.html\n  hein review export.hsgf --game 3 --sgf reviewed.sgf"
)]
pub struct Args {
    #[command(flatten)]
    record: RecordArgs,
    /// Judge the moves from number N on
    #[arg(long, value_name = "N", conflicts_with = "html")]
    from: Option<NonZeroUsize>,
    /// Judge the moves up to number N
    #[arg(long, value_name = "N", conflicts_with_all = ["moves", "then", "to_move"])]
    to: Option<usize>,
    /// Review only this player's games
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Write the review as one web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the games with comments and variations
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
    /// The game had the swap rule, though its record does not show it
    #[arg(long)]
    swap: bool,
    /// Print JSON, one line a game
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(mut args: Args) -> anyhow::Result<()> {
    if args.from.zip(args.to).is_some_and(|(from, to)| from.get() > to) {
        return Err(usage_error("--from comes after --to"));
    }
    args.record.moves = args.to.or(args.record.moves);
    if args.html.as_ref().zip(args.sgf.as_ref()).is_some_and(|(html, sgf)| is_one_file(html, sgf)) {
        return Err(usage_error("--html and --sgf need files of their own"));
    }
    let mut engine = Engine::new(args.search.options()?)?;
    args.html.iter().chain(&args.sgf).try_for_each(|output| args.search.check_output(output))?;
    let (mut any_is_wanted, mut collection) = (false, String::new());
    let action = |chosen: Chosen| {
        if args.player.as_ref().is_some_and(|name| !is_played_by(&chosen.record, name)) {
            return Ok(());
        }
        any_is_wanted = true;
        review(&args, &mut engine, &chosen, &mut collection)
    };
    args.record.check_outputs(args.sgf.as_slice())?;
    args.record.for_each_or_one(args.html.as_slice(), action)?;
    if let Some(name) = &args.player {
        ensure!(any_is_wanted, "no game has a player named {name:?}");
    }
    Ok(())
}

fn is_played_by(record: &Record, name: &str) -> bool {
    let plain = |name: &str| name.trim().to_lowercase();
    Color::BOTH.iter().any(|&color| record.player(color).map(plain) == Some(plain(name)))
}

/// `collection` has the reviewed SGF of the games before.
fn review(
    args: &Args,
    engine: &mut Engine,
    chosen: &Chosen,
    collection: &mut String,
) -> anyhow::Result<()> {
    let (game, terms) = (chosen.whole_game(), chosen.terms(args.swap, args.from)?);
    engine.check_book(game.position().size())?;
    let writes_a_file = args.html.is_some() || args.sgf.is_some();
    let review = review_game(engine, &game, &terms, &mut job_bar("moves", writes_a_file))
        .ok_or_else(closed_pipe)?;
    if let Some(path) = &args.html {
        write_whole(path, review_page(&chosen.record, &review)?.as_bytes())?;
    }
    if let Some(path) = &args.sgf {
        *collection += &annotated_record(&chosen.record, &review)?.to_sgf();
        // After each game, so that a stopped run keeps those that it finished.
        write_whole(path, collection.as_bytes())?;
    }
    if args.json {
        return Ok(print_json(&chosen.numbered(Reviewed::of(&chosen.record, &review)))?);
    }
    let names = players(&chosen.record).map(|names| names + "\n").unwrap_or_default();
    Ok(print_line(chosen.headed(&(names + &text(&review))))?)
}

fn text(review: &Review) -> String {
    let rows: String = review.moves.iter().map(row).collect();
    let head = if rows.is_empty() { "" } else { "     move               Black  loss  better\n" };
    format!("{head}{rows}{}", summary(review))
}

fn row(judged: &ReviewedMove) -> String {
    let standing = judged
        .proven
        .map_or(percent(judged.black_win_rate), |winner| format!("{} wins", winner.letter()));
    let is_notable = judged.loss >= 0.01;
    let loss = if is_notable { format!("{:.0}%", 100.0 * judged.loss) } else { String::new() };
    let better =
        judged.better().filter(|_| is_notable).map(|better| better.to_string()).unwrap_or_default();
    let row = format!(
        "{:>3}  {} {:<14} {standing:>7} {loss:>5}  {better:<6} {}",
        judged.number,
        judged.color.letter(),
        judged.played,
        verdict(judged).unwrap_or_default()
    );
    let line = judged.punishment.iter().flat_map(|punishment| &punishment.pv);
    let line: String = line.take(SHOWN_PUNISHMENT).map(|played| format!(" {played}")).collect();
    let punishment = if line.is_empty() { line } else { format!(" Punished by{line}.") };
    format!("{}{punishment}\n", row.trim_end())
}
