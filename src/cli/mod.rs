//! The command line: one file a subcommand. Results go to stdout and everything else to stderr.

mod allocator;
mod analyze;
mod api;
mod bench;
mod book;
mod check;
mod counters;
mod gtp;
mod interrupt;
mod logging;
mod matches;
mod output;
mod play;
mod progress;
mod puzzles;
mod record_args;
mod reference;
mod review;
mod search_args;
mod selfplay;
mod show;
pub(crate) mod solve;
mod swap_map;
mod web;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(name = "hein", version, args_conflicts_with_subcommands = true, after_help = gtp::EXAMPLE)]
#[command(
    about = "A Hex engine. With no command it speaks the Hex text protocol on stdin and stdout."
)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    protocol: gtp::Args,
}

#[derive(Subcommand)]
enum Command {
    Gtp(gtp::Args),
    Play(play::Args),
    Web(web::Args),
    Show(show::Args),
    Analyze(analyze::Args),
    Review(review::Args),
    Solve(solve::Args),
    Check(check::Args),
    Puzzles(puzzles::Args),
    SwapMap(swap_map::Args),
    Api(api::Args),
    Book(book::Args),
    Match(matches::Args),
    Selfplay(selfplay::Args),
    Samples(selfplay::SamplesArgs),
    Bench(bench::Args),
    Counters(counters::Args),
    Options(reference::OptionsArgs),
    Completions(reference::CompletionsArgs),
}

/// Runs the `hein` program on this process's arguments.
#[doc(hidden)]
pub fn run_command_line() -> ExitCode {
    allocator::return_freed_memory();
    let line = CommandLine::parse();
    output::exit_code(run(line.command.unwrap_or(Command::Gtp(line.protocol))))
}

fn run(command: Command) -> anyhow::Result<()> {
    match &command {
        Command::Gtp(args) => args.log.start()?,
        _ => logging::LogArgs::default().start()?,
    }
    match command {
        Command::Gtp(args) => gtp::run(args),
        Command::Play(args) => play::run(args),
        Command::Web(args) => web::run(args),
        Command::Analyze(args) => analyze::run(args),
        Command::Review(args) => review::run(args),
        Command::SwapMap(args) => swap_map::run(args),
        Command::Show(args) => show::run(args),
        Command::Solve(args) => solve::run(args),
        Command::Check(args) => check::run(args),
        Command::Puzzles(args) => puzzles::run(args),
        Command::Api(args) => api::run(args),
        Command::Book(args) => book::run(args),
        Command::Match(args) => matches::run(args),
        Command::Selfplay(args) => selfplay::run(args),
        Command::Samples(args) => selfplay::write_samples(args),
        Command::Bench(args) => bench::run(args),
        Command::Counters(args) => counters::run(args),
        Command::Options(args) => reference::list_options(args),
        Command::Completions(args) => reference::print_completions(args),
    }
}
