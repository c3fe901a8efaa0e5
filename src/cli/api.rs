//! `hein api`.

use std::io;

use super::output::has_reader;
use super::search_args::SearchArgs;

/// Answer JSON requests, one a line, for as long as stdin is open
#[derive(clap::Args)]
#[command(after_help = r#"Example:
  echo '{"id": 1, "do": "analyze", "record": "a2 f6", "size": 11, "visits": 500}' | hein api"#)]
pub struct Args {
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    crate::api::serve(args.search.options()?, io::stdin().lock(), io::stdout(), &has_reader)
}
