//! The flags that every searching subcommand shares. Each is an option under another spelling.

use std::path::{Path, PathBuf};

use super::output::usage_error;
use crate::engine::Options;
use crate::store::is_one_file;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Search")]
pub struct SearchArgs {
    /// Seconds for a move or a position; fractions count
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    time: Option<String>,
    /// Visits for a move or a position
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    visits: Option<String>,
    /// Threads to search with [default: all cores]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    threads: Option<String>,
    /// Memory for the tree, caches and tables together [default: 256]
    #[arg(long, value_name = "MIB", allow_negative_numbers = true)]
    memory: Option<String>,
    /// Decides every random choice
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<String>,
    /// What values a position: network or playout [default: network]
    #[arg(long, value_name = "KIND")]
    evaluator: Option<String>,
    /// A network file to use in place of the built-in ones
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
    /// An opening book to play and analyse from
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Set any option; `hein options` lists them
    #[arg(long = "set", value_name = "NAME=VALUE")]
    settings: Vec<String>,
}

impl SearchArgs {
    pub fn options(&self) -> anyhow::Result<Options> {
        self.applied_to(Options::default())
    }

    /// For a subcommand that only solves.
    pub fn solver_options(&self) -> anyhow::Result<Options> {
        let options = self.options()?;
        if options.evaluator != Options::default().evaluator {
            return Err(usage_error(
                "the solver orders its moves by the network: drop --evaluator",
            ));
        }
        if options.book.is_some() {
            return Err(usage_error("the solver makes its own proofs: drop --book"));
        }
        Ok(options)
    }

    /// Refuses an output file that is the network or the book.
    pub fn check_output(&self, output: &Path) -> anyhow::Result<()> {
        let Options { net, book, .. } = self.options()?;
        let is_input = net.iter().chain(&book).any(|input| is_one_file(input, output));
        anyhow::ensure!(!is_input, "{} is an input: write to another file", output.display());
        Ok(())
    }

    /// Like [`SearchArgs::options`], for a subcommand with defaults of its own.
    pub fn applied_to(&self, mut options: Options) -> anyhow::Result<Options> {
        let flags = [
            ("time", &self.time),
            ("visits", &self.visits),
            ("threads", &self.threads),
            ("memory", &self.memory),
            ("seed", &self.seed),
            ("evaluator", &self.evaluator),
        ];
        for (name, value) in flags {
            // A seed of -1 is MoHex's way to ask for any.
            let Some(value) =
                value.as_ref().filter(|&value| (name, value.as_str()) != ("seed", "-1"))
            else {
                continue;
            };
            options.set(name, value).map_err(|error| usage_error(format!("--{error}")))?;
        }
        (options.net, options.book) = (self.net.clone(), self.book.clone());
        for setting in &self.settings {
            let (name, value) = setting
                .split_once('=')
                .ok_or_else(|| usage_error(format!("--set takes NAME=VALUE, not {setting:?}")))?;
            options.set(name, value).map_err(usage_error)?;
        }
        Ok(options)
    }
}

/// The flags of the subcommands that play games.
#[derive(clap::Args, Default)]
pub struct PlayArgs {
    #[command(flatten)]
    search: SearchArgs,
    /// Strength, from 0 for a first game to 8 [default: 8]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    level: Option<String>,
    /// Play by the swap rule
    #[arg(long)]
    swap: bool,
    /// Think on the opponent's time
    #[arg(long)]
    ponder: bool,
    /// Resign lost games
    #[arg(long)]
    resign: bool,
}

impl PlayArgs {
    /// Without `--seed` each run draws its own, so that games vary.
    pub fn applied_to(&self, mut options: Options) -> anyhow::Result<Options> {
        options.seed = rand::random::<u32>().into();
        options.swap |= self.swap;
        options.ponder |= self.ponder;
        options.resign |= self.resign;
        if let Some(level) = &self.level {
            options.set("level", level).map_err(|error| usage_error(format!("--{error}")))?;
        }
        self.search.applied_to(options)
    }
}
