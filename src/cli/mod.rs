//! The command line: one file a subcommand. Results go to stdout and everything else to stderr.

mod counters;
mod matches;
mod output;
mod record_args;
mod search_args;
mod selfplay;
mod show;
mod solve;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(version, about)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Show(show::Args),
    Solve(solve::Args),
    Match(matches::Args),
    Selfplay(selfplay::Args),
    Samples(selfplay::SamplesArgs),
    Counters(counters::Args),
}

/// Runs the `hein` program on this process's arguments.
#[doc(hidden)]
pub fn run_command_line() -> ExitCode {
    let line = CommandLine::parse();
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("warn")).init();
    output::exit_code(match line.command {
        Command::Show(args) => show::run(args),
        Command::Solve(args) => solve::run(args),
        Command::Match(args) => matches::run(args),
        Command::Selfplay(args) => selfplay::run(args),
        Command::Samples(args) => selfplay::write_samples(args),
        Command::Counters(args) => counters::run(args),
    })
}
