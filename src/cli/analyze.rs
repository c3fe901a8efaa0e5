//! `hein analyze`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Context;

use super::output::{has_reader, print_json, print_line, use_color};
use super::progress::live_text;
use super::record_args::RecordArgs;
use super::search_args::SearchArgs;
use crate::api::{Analysed, Chosen};
use crate::engine::{Engine, Progress, Request};
use crate::game::{Color, Game};
use crate::record::read_cells;
use crate::render::Diagram;
use crate::review::{outlook, percent};
use crate::search::{Candidate, Report};
use crate::store::write_whole;

const REDRAW_INTERVAL: Duration = Duration::from_millis(200);
const SHOWN_LINE_MOVES: usize = 10;

/// Find a position's best moves, with win rates, lines and proofs
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  hein analyze game.sgf --move 20\n  hein analyze \"a2 f6 h5\" --size 11 --time 10 --svg best.svg"
)]
pub struct Args {
    #[command(flatten)]
    record: RecordArgs,
    /// Search these moves alone, and report each
    #[arg(long, value_name = "MOVES")]
    only: Option<String>,
    /// The swap rule holds: say whether White should swap
    #[arg(long, conflicts_with = "only")]
    swap: bool,
    /// How many moves to show; JSON has them all
    #[arg(long, value_name = "N", default_value_t = 8)]
    top: usize,
    /// Draw the board with its candidates in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Print JSON, one line a game
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut engine = Engine::new(args.search.options()?)?;
    args.svg.iter().try_for_each(|output| args.search.check_output(output))?;
    args.record.for_each_or_one(args.svg.as_slice(), |chosen| analyze(&args, &mut engine, &chosen))
}

fn analyze(args: &Args, engine: &mut Engine, chosen: &Chosen) -> anyhow::Result<()> {
    let (game, live) = (&chosen.game, live_text());
    engine.check_book(game.position().size())?;
    let only = args.only.as_deref().map(read_cells).transpose().context("--only")?;
    let top = args.top.max(only.as_ref().map_or(0, Vec::len));
    let mut drawn = Instant::now();
    let mut watch = |progress: &Progress| {
        let is_due = !live.is_hidden() && drawn.elapsed() >= REDRAW_INTERVAL;
        if let Some(report) = is_due.then(|| progress.report()).flatten() {
            live.set_message(text(game, &report, top));
            drawn = Instant::now();
        }
        args.svg.is_some() || has_reader()
    };
    let report = match only {
        Some(cells) => engine.compare(game.position(), &cells, watch).context("--only")?,
        None => engine.run(&Request::analysis(game.position()), &mut watch),
    };
    drop(live);
    if let Some(path) = &args.svg {
        write_whole(path, diagram(game, &report, top).svg().as_bytes())?;
    }
    if args.json {
        return Ok(print_json(&chosen.numbered(Analysed::of(game, &report, args.swap)))?);
    }
    let advice =
        if args.swap && game.is_open_to_swap() { swap_advice(&report) } else { String::new() };
    Ok(print_line(chosen.headed(&(text(game, &report, top) + &advice)))?)
}

/// A paragraph to go below the analysis of White's first move.
pub fn swap_advice(report: &Report) -> String {
    let advice = if report.win_rate < 0.5 { "should" } else { "should not" };
    let outlook = match report.proven {
        Some(Color::Black) => "a proven win".to_owned(),
        Some(Color::White) => "a proven loss".to_owned(),
        None => percent(1.0 - report.win_rate),
    };
    format!("\n\nWhite {advice} swap, which would leave it {outlook}.")
}

fn shown(report: &Report, top: usize) -> impl Iterator<Item = (&Candidate, f32, String)> {
    report.moves.iter().take(top).filter_map(|found| {
        let rate = found.win_rate?;
        let label = match found.proven {
            Some(winner) if winner == report.to_move => "win".to_owned(),
            Some(_) => "loss".to_owned(),
            None => percent(rate),
        };
        Some((found, rate, label))
    })
}

fn headline(game: &Game, report: &Report) -> String {
    match game.position().winner() {
        Some(winner) => format!("{} has connected.", winner.title()),
        None => format!(
            "{} to move. {}.",
            report.to_move.title(),
            outlook(report.win_rate_of(Color::Black), report.proven)
        ),
    }
}

fn diagram(game: &Game, report: &Report, top: usize) -> Diagram {
    let mut diagram = Diagram::of_game(game);
    for (found, rate, label) in shown(report, top) {
        diagram.labels.insert(found.cell, label);
        diagram.heat.insert(found.cell, rate.into());
    }
    let mover = report.to_move.title();
    diagram.title = Some(headline(game, report));
    diagram.legend = report.moves.first().map(|best| format!("Best line: {}", line(best)));
    diagram.scale = Some([format!("{mover} loses"), format!("{mover} wins")]);
    diagram
}

fn line(found: &Candidate) -> String {
    found.pv.iter().take(SHOWN_LINE_MOVES).map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

pub fn text(game: &Game, report: &Report, top: usize) -> String {
    let mut board = Diagram::of_game(game);
    let mut table = String::new();
    for (rank, (found, rate, label)) in (1..).zip(shown(report, top)) {
        board.labels.insert(found.cell, format!("{rank}"));
        board.heat.insert(found.cell, rate.into());
        let prior = found.prior.map_or("-".to_owned(), |prior| format!("{:.1}%", 100.0 * prior));
        let label = if found.proven.is_some() { format!("proven {label}") } else { label };
        table += &format!(
            "\n{rank:>2}  {:<4} {label:>11} {:>9} {prior:>6}  {}",
            found.cell,
            found.visits,
            line(found)
        );
    }
    if !table.is_empty() {
        table = format!("\n\n    move    win rate    visits  prior  line{table}");
    }
    format!("{}\n\n{}{table}", board.text(use_color()), headline(game, report))
}
