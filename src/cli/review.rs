//! `hein review`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::ensure;

use super::output::{print_json, print_line, usage_error};
use super::progress::counting_bar;
use super::record_args::{Chosen, RecordArgs};
use super::search_args::SearchArgs;
use super::show::players;
use crate::engine::Engine;
use crate::game::Color;
use crate::record::Record;
use crate::review::{
    Review, ReviewedMove, Terms, annotated_record, percent, review_game, review_page, summary,
    verdict,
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
    /// Write the game with comments and variations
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

#[derive(serde::Serialize)]
struct Answer<'a> {
    black_player: Option<&'a str>,
    white_player: Option<&'a str>,
    #[serde(flatten)]
    review: &'a Review,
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
    let outputs: Vec<PathBuf> = args.html.iter().chain(&args.sgf).cloned().collect();
    outputs.iter().try_for_each(|output| args.search.check_output(output))?;
    let mut any_is_wanted = false;
    args.record.for_each_or_one(&outputs, |chosen| {
        if args.player.as_ref().is_some_and(|name| !is_played_by(&chosen.record, name)) {
            return Ok(());
        }
        any_is_wanted = true;
        review(&args, &mut engine, &chosen)
    })?;
    if let Some(name) = &args.player {
        ensure!(any_is_wanted, "no game has a player named {name:?}");
    }
    Ok(())
}

fn is_played_by(record: &Record, name: &str) -> bool {
    let plain = |name: &str| name.trim().to_lowercase();
    Color::BOTH.iter().any(|&color| record.player(color).map(plain) == Some(plain(name)))
}

fn review(args: &Args, engine: &mut Engine, chosen: &Chosen) -> anyhow::Result<()> {
    let game = &args.record.whole_game(chosen);
    engine.check_book(game.position().size())?;
    let mut terms = Terms::of(&chosen.record);
    terms.swap_rule |= args.swap;
    if let Some(from) = args.from {
        let count = game.moves().count();
        ensure!(from.get() <= count, "there is no move {from}: the game has {count}");
        terms.first = from.get();
    }
    let review = review_game(engine, game, &terms, &mut counting_bar("moves"));
    if let Some(path) = &args.html {
        write_whole(path, review_page(&chosen.record, &review)?.as_bytes())?;
    }
    if let Some(path) = &args.sgf {
        write_whole(path, annotated_record(&chosen.record, &review)?.to_sgf().as_bytes())?;
    }
    if args.json {
        let [black_player, white_player] = Color::BOTH.map(|color| chosen.record.player(color));
        let answer = Answer { black_player, white_player, review: &review };
        return Ok(print_json(&chosen.numbered(answer))?);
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
