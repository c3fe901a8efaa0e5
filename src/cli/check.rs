//! `hein check`: verifies a certificate.

use std::path::PathBuf;

use serde_json::json;

use super::output::{print_json, print_line};
use crate::certificate::{self, Claim, Refusal};
use crate::game::Cell;
use crate::store::read_at_most;

/// Verify a certificate of `hein solve`, with no search
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  hein solve d4 --size 7 --certificate d4.proof\n  hein check d4.proof"
)]
pub struct Args {
    /// The certificate
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Valid<'a> {
    valid: bool,
    #[serde(flatten)]
    claim: &'a Claim,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let bytes = read_at_most(&args.file, certificate::MAX_BYTES + 1, "read the certificate")?;
    let name = args.file.display();
    anyhow::ensure!(bytes.len() as u64 <= certificate::MAX_BYTES, "{name} is over 4 GiB");
    match certificate::check(&bytes) {
        Ok(claim) if args.json => Ok(print_json(&Valid { valid: true, claim: &claim })?),
        Ok(claim) => Ok(print_line(text(&claim))?),
        Err(refusal) => {
            if args.json {
                let step = if let Refusal::Step { step, .. } = refusal { Some(step) } else { None };
                // A closed pipe must not hide the refusal.
                let _ = print_json(
                    &json!({ "valid": false, "step": step, "error": refusal.to_string() }),
                );
            }
            anyhow::bail!("{name} is refused: {refusal}")
        }
    }
}

fn text(claim: &Claim) -> String {
    let list = |cells: &[Cell]| match cells {
        [] => " none".to_owned(),
        _ => cells.iter().map(|cell| format!(" {cell}")).collect(),
    };
    let Claim { width, height, steps, .. } = claim;
    format!(
        "Valid: {} wins on {width}x{height} with {} to move ({steps} steps).\nBlack stones:{}\nWhite stones:{}",
        claim.winner.title(),
        claim.to_move.title(),
        list(&claim.black),
        list(&claim.white)
    )
}
