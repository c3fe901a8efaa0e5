//! `hein options` and `hein completions`: both come from the definitions that the program runs on.

use std::io::Write;

use clap::CommandFactory;

use super::CommandLine;
use super::output::print_line;
use crate::engine::Options;

/// List the options that --set and param_hein take
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hein options")]
pub struct OptionsArgs {}

pub fn list_options(_: OptionsArgs) -> anyhow::Result<()> {
    print_line("| Option | Default | Values | Meaning |\n|---|---|---|---|")?;
    for row in Options::default().rows() {
        print_line(format!(
            "| `{}` | {} | {} | {} |",
            row.name, row.value, row.allowed, row.description
        ))?;
    }
    Ok(())
}

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(hein completions bash)")]
pub struct CompletionsArgs {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn print_completions(args: CompletionsArgs) -> anyhow::Result<()> {
    // Into memory first: the generator panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut CommandLine::command(), "hein", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
