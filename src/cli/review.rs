//! `hein review`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::ensure;

use super::interrupt;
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
    Review, ReviewedMove, Statistics, Watch, annotated_record, percent, review_game, summary,
    turning_point,
};
use crate::store::{is_one_file, write_whole};
use crate::web::ReviewFile;

const SHOWN_PUNISHMENT: usize = 5;

/// Judge every move of a game; with no limit given, in about 30 s
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  hein review game.sgf --html review.html\n  hein review export.hsgf --player NAME --summary --sgf reviewed.sgf\n  hein review match-folder"
)]
pub struct Args {
    #[command(flatten)]
    record: RecordArgs,
    /// Judge the moves from number N on
    #[arg(long, value_name = "N")]
    from: Option<NonZeroUsize>,
    /// Judge the moves up to number N
    #[arg(long, value_name = "N", conflicts_with_all = ["moves", "then", "to_move"])]
    to: Option<usize>,
    /// Review only this player's games
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Print results and accuracy over all the games, in place of each game's moves
    #[arg(long)]
    summary: bool,
    /// Write the reviews as one web page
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
    args.record.check_outputs(&args.html.iter().chain(&args.sgf).cloned().collect::<Vec<_>>())?;
    let (mut any_is_wanted, mut finished) = (false, Finished::default());
    if args.summary {
        interrupt::catch();
    }
    let outcome = args.record.for_each(|chosen| {
        let colors = colors_of(&chosen.record, args.player.as_deref());
        any_is_wanted |= !colors.is_empty();
        if colors.is_empty() {
            Ok(())
        } else {
            review(&args, &mut engine, &chosen, &colors, &mut finished)
        }
    });
    if let Some(name) = args.player.as_ref().filter(|_| outcome.is_ok()) {
        ensure!(any_is_wanted, "no game has a player named {name:?}");
    }
    match args.summary && any_is_wanted {
        true if args.json => print_json(&finished.statistics)?,
        true => print_line(&finished.statistics)?,
        false => {}
    }
    outcome
}

/// What the games before have left.
#[derive(Default)]
struct Finished {
    sgf: String,
    page: ReviewFile,
    statistics: Statistics,
}

/// The colours that a player had, or both if none is named.
fn colors_of(record: &Record, name: Option<&str>) -> Vec<Color> {
    let plain = |name: &str| name.trim().to_lowercase();
    let is_wanted =
        |&color: &Color| name.is_none() || record.player(color).map(plain) == name.map(plain);
    Color::BOTH.into_iter().filter(is_wanted).collect()
}

fn review(
    args: &Args,
    engine: &mut Engine,
    chosen: &Chosen,
    colors: &[Color],
    finished: &mut Finished,
) -> anyhow::Result<()> {
    let (game, terms) = (chosen.whole_game(), chosen.terms(args.swap, args.from)?);
    engine.check_book(game.position().size())?;
    let bar =
        job_bar(&format!("of game {}", chosen.number), args.html.is_some() || args.sgf.is_some());
    let is_stopped = || interrupt::flag().load(Relaxed);
    let watch: &mut Watch = &mut |done, _| bar((100.0 * done) as usize, 100) && !is_stopped();
    let Some(review) = review_game(engine, &game, &terms, watch) else {
        return Err(if is_stopped() { interrupt::error() } else { closed_pipe() }.into());
    };
    drop(bar);
    // After each game, so that a stopped run keeps those that it finished.
    if let Some(path) = &args.html {
        finished.page.add(&chosen.record, &review);
        write_whole(path, finished.page.html().as_bytes())?;
    }
    if let Some(path) = &args.sgf {
        finished.sgf += &annotated_record(&chosen.record, &review)?.to_sgf();
        write_whole(path, finished.sgf.as_bytes())?;
    }
    let names = players(&chosen.record).map(|names| names + "\n").unwrap_or_default();
    if args.summary {
        finished.statistics.add(chosen.number, &chosen.record, &review, colors);
    } else if args.json {
        print_json(&chosen.numbered(Reviewed::of(&chosen.record, &review)))?;
    } else if args.record.is_folder() && chosen.one_of_many {
        print_line(chosen.headed(&(names + &turning_point(&review))))?;
    } else {
        print_line(chosen.headed(&(names + &text(&review))))?;
    }
    Ok(())
}

fn text(review: &Review) -> String {
    let rows: String = review.moves.iter().map(row).collect();
    let head = if rows.is_empty() { "" } else { "     move               Black  loss  better\n" };
    let caution = review.caution.map(|line| format!("\n{line}")).unwrap_or_default();
    format!("{head}{rows}{}{caution}", summary(review))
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
        judged.verdict.as_deref().unwrap_or_default()
    );
    let line = judged.punishment.iter().flat_map(|punishment| &punishment.pv);
    let line: String = line.take(SHOWN_PUNISHMENT).map(|played| format!(" {played}")).collect();
    let punishment = if line.is_empty() { line } else { format!(" Punished by{line}.") };
    format!("{}{punishment}\n", row.trim_end())
}
