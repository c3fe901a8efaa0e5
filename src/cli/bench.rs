//! `hein bench`: speed figures, and a signature that any change to the search or the solver alters.

use std::hint::black_box;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::output::{print_json, print_line};
use super::search_args::SearchArgs;
use crate::board::{Board, Geometry};
use crate::engine::{Engine, Options, Request, Solution, SolverUse};
use crate::game::{Position, Size, mix};
use crate::net::{Inference, Kernel};
use crate::record::read_move_list;
use crate::search::Report;

/// Open positions on 11x11, from the opening to the middle game.
const GAMES: [&str; 4] =
    ["a2", "c2 e7 h4 d4", "k3 f6 d8 h7 i5 d7 b8 c6", "f2 h8 h4 d4 e7 d8 e8 d10 e9 e10 g9 f9"];
const SIGNATURE_VISITS: u64 = 1000;
/// Openings for the solver, with their boards: one that it settles, and one that it only begins.
const SOLVER_GAMES: [(&str, usize); 2] = [("a2", 6), ("a2 e5 c6 d3", 9)];
const SIGNATURE_NODES: u64 = 300;
const SECONDS_A_POSITION: f64 = 0.5;
const KERNEL_TIME: Duration = Duration::from_millis(100);

/// Measure the engine's speed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hein bench --threads 1")]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Serialize)]
struct Figures {
    visits_per_second: u64,
    threads: usize,
    kernel: &'static str,
    signature: String,
    kernels: Vec<KernelFigures>,
}

#[derive(Serialize)]
struct KernelFigures {
    kernel: &'static str,
    evaluations_per_second: u64,
    /// The network's multiply-adds a second, over those of a bare loop of the same instruction.
    share_of_bare_loop: f64,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut options = args.search.options()?;
    options.book = None;
    if options.time == 0.0 && options.visits == 0 {
        options.time = SECONDS_A_POSITION;
    }
    let games = GAMES
        .iter()
        .map(|moves| Ok(read_move_list(moves, Some(Size::default()))?.position().clone()));
    let positions: Vec<Position> = games.collect::<anyhow::Result<_>>()?;
    let figures = Figures {
        visits_per_second: visits_per_second(&options, &positions)?,
        threads: options.thread_count(),
        kernel: Kernel::fastest().name(),
        signature: format!("{:016x}", signature(&options, &positions)?),
        kernels: Kernel::available()
            .map(|kernel| kernel_figures(kernel, &options, &positions[2]))
            .collect::<anyhow::Result<_>>()?,
    };
    if args.json {
        return Ok(print_json(&figures)?);
    }
    print_line(format!(
        "visits a second  {} (11x11, threads: {})",
        figures.visits_per_second, figures.threads
    ))?;
    print_line(format!(
        "kernel           {}\nsignature        {}\n",
        figures.kernel, figures.signature
    ))?;
    print_line("kernel        evaluations a second  share of a bare loop")?;
    for row in &figures.kernels {
        print_line(format!(
            "{:<13} {:>20}  {:>19.0}%",
            row.kernel,
            row.evaluations_per_second,
            100.0 * row.share_of_bare_loop
        ))?;
    }
    Ok(())
}

fn search(engine: &mut Engine, position: &Position) -> Report {
    engine.run(&Request::search(position, SolverUse::NONE), |_| true)
}

fn visits_per_second(options: &Options, positions: &[Position]) -> anyhow::Result<u64> {
    let mut engine = Engine::new(options.clone())?;
    let start = Instant::now();
    let visits: u64 = positions.iter().map(|position| search(&mut engine, position).visits).sum();
    Ok((visits as f64 / start.elapsed().as_secs_f64()) as u64)
}

/// A hash of what fixed one-thread searches and solves find. It is the same on every CPU.
fn signature(options: &Options, positions: &[Position]) -> anyhow::Result<u64> {
    let memory = Options::default().memory;
    let options = Options {
        threads: 1,
        visits: SIGNATURE_VISITS,
        time: 0.0,
        seed: 0,
        memory,
        ..options.clone()
    };
    let mut engine = Engine::new(options)?;
    let moves = positions.iter().flat_map(|position| search(&mut engine, position).moves);
    let index = |cell| Size::default().index(cell) as u64;
    let mut words: Vec<u64> = moves.map(|found| found.visits << 16 ^ index(found.cell)).collect();

    engine.set_option("visits", &SIGNATURE_NODES.to_string())?;
    for (moves, side) in SOLVER_GAMES {
        *engine.game_mut() = read_move_list(moves, Some(Size::square(side)?))?;
        let Solution { winning_moves, unsettled, pv, nodes, .. } = engine.solve_all();
        words.push(nodes);
        words.extend([winning_moves, unsettled, pv].concat().into_iter().map(index));
    }
    Ok(words.into_iter().fold(0, |hash, word| mix(hash ^ word)))
}

fn kernel_figures(
    kernel: Kernel,
    options: &Options,
    position: &Position,
) -> anyhow::Result<KernelFigures> {
    let (size, network) = (position.size(), options.load_networks()?.for_search());
    let (geometry, board) = (Geometry::<2>::new(size), Board::from_position(position));
    let multiply_adds = (network.multiply_adds_per_cell() * size.area()) as f64;
    let kernel = network.form_of(kernel);
    let mut inference = Inference::with_kernel(network, size, kernel);
    let evaluations = best_rate(|| {
        black_box(inference.evaluate(&geometry, black_box(&board)).value);
        1
    });
    let bare = best_rate(|| kernel.bare_loop(black_box(4096)));
    Ok(KernelFigures {
        kernel: kernel.name(),
        evaluations_per_second: evaluations as u64,
        share_of_bare_loop: evaluations * multiply_adds / bare,
    })
}

/// Units of work a second in the best of many short runs, which other load disturbs least.
fn best_rate(mut work: impl FnMut() -> usize) -> f64 {
    let start = Instant::now();
    let mut best = 0.0f64;
    while start.elapsed() < KERNEL_TIME {
        let run = Instant::now();
        let units: usize = (0..16).map(|_| work()).sum();
        best = best.max(units as f64 / run.elapsed().as_secs_f64());
    }
    best
}
