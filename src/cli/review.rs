//! `hein review`.

use std::path::PathBuf;

use super::output::{print_json, print_line, usage_error};
use super::progress::counting_bar;
use super::record_args::{Chosen, RecordArgs};
use super::search_args::SearchArgs;
use crate::engine::Engine;
use crate::review::{
    Review, ReviewedMove, annotated_record, implies_swap_rule, percent, review_game, review_page,
    summary, verdict,
};
use crate::store::{is_one_file, write_whole};

/// Judge every move of a game; with no limit given, in about 30 s
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  hein review game.sgf --html review.html\n  hein review export.hsgf --game 3 --sgf reviewed.sgf"
)]
pub struct Args {
    #[command(flatten)]
    record: RecordArgs,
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

pub fn run(args: Args) -> anyhow::Result<()> {
    if args.html.as_ref().zip(args.sgf.as_ref()).is_some_and(|(html, sgf)| is_one_file(html, sgf)) {
        return Err(usage_error("--html and --sgf need files of their own"));
    }
    let mut engine = Engine::new(args.search.options()?)?;
    let outputs: Vec<PathBuf> = args.html.iter().chain(&args.sgf).cloned().collect();
    outputs.iter().try_for_each(|output| args.search.check_output(output))?;
    args.record.for_each_or_one(&outputs, |chosen| review(&args, &mut engine, &chosen))
}

fn review(args: &Args, engine: &mut Engine, chosen: &Chosen) -> anyhow::Result<()> {
    // A link may show a position in mid-game, but it is the whole game that is reviewed.
    let whole = chosen.record.whole_game();
    let game = if args.record.moves.is_some() { &chosen.game } else { &whole };
    engine.check_book(game.position().size())?;
    let swap_rule = args.swap || implies_swap_rule(&chosen.record, &whole);
    let review = review_game(engine, game, swap_rule, &mut counting_bar("moves"));
    if let Some(path) = &args.html {
        write_whole(path, review_page(&chosen.record, &review)?.as_bytes())?;
    }
    if let Some(path) = &args.sgf {
        write_whole(path, annotated_record(&chosen.record, &review)?.to_sgf().as_bytes())?;
    }
    if args.json {
        return Ok(print_json(&chosen.numbered(&review))?);
    }
    Ok(print_line(chosen.headed(&text(&review)))?)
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
    format!("{}\n", row.trim_end())
}
