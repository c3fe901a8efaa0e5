//! `hein book`: grows, shows and merges opening books.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use serde_json::json;

use super::analyze::{swap_advice, text};
use super::output::{print_json, print_line, usage_error};
use super::progress::counting_bar;
use super::record_args::RecordArgs;
use super::search_args::SearchArgs;
use crate::api::Chosen;
use crate::book::{Book, BookFile, Entry};
use crate::engine::{Engine, Request};
use crate::game::{Color, Move, Size};
use crate::store::Shard;

/// The values are backed up again each time that the book has grown by one part in this many.
const GROWTH_BETWEEN_BACKUPS: usize = 64;

/// Grow, show and merge opening books
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hein book grow 11.book --size 11 --positions 2000 --visits 5000
  hein book show 11.book \"a3 e7\"
  hein book merge 11.book part-1.book part-2.book
  hein --swap --book 11.book")]
pub struct Args {
    #[command(subcommand)]
    job: Job,
}

#[derive(clap::Subcommand)]
enum Job {
    Grow(GrowArgs),
    Show(ShowArgs),
    Merge(MergeArgs),
}

/// Search the lines that matter most; the same command goes on after any stop
#[derive(clap::Args)]
struct GrowArgs {
    /// The book, which is made if it is not there
    file: PathBuf,
    /// The board, as N or COLUMNSxROWS [default: the book's, or 11 for a new one]
    #[arg(long, value_name = "N")]
    size: Option<Size>,
    /// How many positions the file should hold
    #[arg(long, value_name = "N")]
    positions: usize,
    /// Grow only part I of N of the first moves
    #[arg(long, value_name = "I/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchArgs,
}

/// Show a book's moves in a position, or on the empty board
#[derive(clap::Args)]
struct ShowArgs {
    /// The book
    file: PathBuf,
    #[command(flatten)]
    record: RecordArgs,
    /// Play by the swap rule
    #[arg(long)]
    swap: bool,
    /// How many moves to show; JSON has them all
    #[arg(long, value_name = "N", default_value_t = 8)]
    top: usize,
    /// Print JSON, one line a game
    #[arg(long)]
    json: bool,
}

/// Add other books' positions to a book
#[derive(clap::Args)]
struct MergeArgs {
    /// The book to add to, which is made if it is not there
    file: PathBuf,
    /// The books to take from
    #[arg(required = true)]
    others: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    match args.job {
        Job::Grow(args) => grow(args),
        Job::Show(args) => show(args),
        Job::Merge(args) => merge(args),
    }
}

fn grow(args: GrowArgs) -> anyhow::Result<()> {
    let options = args.search.options()?;
    if options.book.is_some() {
        return Err(usage_error("a book is grown by searches: drop --book, and merge it instead"));
    }
    let mut engine = Engine::new(options)?;
    let size = args.size.or_else(|| Some(Book::read(&args.file).ok()?.size())).unwrap_or_default();
    let (mut file, mut book) = BookFile::open(&args.file, size)?;
    let (before, bar) = (book.entries().len(), counting_bar("positions"));
    loop {
        let count = book.entries().len();
        let batch = args.positions.saturating_sub(count).min(1 + count / GROWTH_BETWEEN_BACKUPS);
        let mut entries = Vec::new();
        for position in book.frontier(batch, args.shard).into_iter().take(batch) {
            bar(count + entries.len(), args.positions);
            let entry = Entry::of(&position, &engine.run(&Request::analysis(&position), |_| true));
            file.append(&entry)?;
            entries.push(entry);
        }
        if entries.is_empty() {
            break;
        }
        book = book.with(entries);
    }
    drop(bar);
    let all = book.entries().len();
    let note = if all < args.positions { "; no line is left open" } else { "" };
    print_counts(all - before, all, args.json, note)
}

fn print_counts(new: usize, all: usize, as_json: bool, note: &str) -> anyhow::Result<()> {
    if as_json {
        return Ok(print_json(&json!({ "new_positions": new, "positions": all }))?);
    }
    Ok(print_line(format!("{new} new positions, {all} in all{note}"))?)
}

fn show(mut args: ShowArgs) -> anyhow::Result<()> {
    let book = Book::read(&args.file)?;
    args.record.size.get_or_insert(book.size());
    args.record.for_each(|chosen| show_one(&args, &book, &chosen))
}

fn show_one(args: &ShowArgs, book: &Book, chosen: &Chosen) -> anyhow::Result<()> {
    let (position, name) = (chosen.game.position(), args.file.display());
    let (size, stones, mover) = (position.size(), position.stone_count(), position.to_move());
    ensure!(size == book.size(), "the book {name} is for {}, not for {size}", book.size());
    let swap_rule = args.swap && size.is_square();
    let opens = swap_rule && stones == 0 && mover == Color::Black;
    let report = if opens { book.first_moves_under_swap() } else { book.report(position) };
    let mut report = report.with_context(|| format!("the position is not in the book {name}"))?;

    let may_swap = args.swap && chosen.game.is_open_to_swap();
    let (rate, proven) = (1.0 - report.win_rate, report.proven.map(Color::opponent));
    if !args.json {
        let advice = if may_swap { swap_advice(&report) } else { String::new() };
        let text = text(&chosen.game, &report, args.top) + &advice;
        return Ok(print_line(chosen.headed(&text))?);
    }
    let swap = json!({
        "move": Move::SwapPieces, "visits": report.visits, "win_rate": as_written(&rate)?,
        "prior": null, "proven": proven, "pv": [Move::SwapPieces],
    });
    let place = report.moves.iter().take_while(|found| found.win_rate >= Some(rate)).count();
    if may_swap && place == 0 {
        (report.win_rate, report.proven) = (rate, proven);
    }
    let mut answer = as_written(&chosen.numbered(&report))?;
    if args.swap {
        answer["swap"] = json!(may_swap.then_some(rate > 0.5));
    }
    if let Some(moves) = answer["moves"].as_array_mut().filter(|_| may_swap) {
        moves.insert(place, swap);
    }
    Ok(print_json(&answer)?)
}

/// By way of text, which keeps a short float short.
fn as_written(value: &impl serde::Serialize) -> serde_json::Result<serde_json::Value> {
    serde_json::from_str(&serde_json::to_string(value)?)
}

fn merge(args: MergeArgs) -> anyhow::Result<()> {
    let others = args.others.iter().map(|path| Book::read(path)).collect::<Result<Vec<_>, _>>()?;
    let size = others[0].size();
    for (other, path) in others.iter().zip(&args.others) {
        let (name, first) = (path.display(), args.others[0].display());
        ensure!(other.size() == size, "{name} is for {}, but {first} for {size}", other.size());
    }
    let joined = Book::new(size, others.iter().flat_map(Book::entries).cloned().collect());
    let (mut file, book) = BookFile::open(&args.file, size)?;
    let gains: Vec<Entry> = joined.entries().filter(|it| book.would_gain(it)).cloned().collect();
    gains.iter().try_for_each(|entry| file.append(entry))?;
    let before = book.entries().len();
    let all = book.with(gains).entries().len();
    print_counts(all - before, all, args.json, "")
}
