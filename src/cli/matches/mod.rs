//! `hein match`: engine against engine.

mod args;
mod engines;
mod report;

use indicatif::{ProgressBar, ProgressStyle};

use super::interrupt;
use super::output::{print_json, print_line, usage_error};
use crate::store::Shard;
use crate::tournament::{self, Folder, Run, Settings, Tally};
pub use args::Args;

pub fn run(args: Args) -> anyhow::Result<()> {
    if let Some((first, others)) = args.report.split_first() {
        let (mut settings, games) = tournament::merge(first, others)?;
        settings.sprt = args.sprt.or(settings.sprt);
        check_sprt(&settings)?;
        return print_result(&Tally::of(&settings, &games), args.json);
    }
    let settings = args.settings()?;
    check_sprt(&settings)?;
    interrupt::catch();
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let folder = args.out.as_ref().map(|out| Folder::open(out, &settings, shard)).transpose()?;
    let run = Run {
        settings: &settings,
        shard,
        concurrency: args.concurrency.into(),
        folder: folder.as_ref(),
        stop: interrupt::flag(),
    };
    let length = run.length();
    let tally = play_with_live_line(&run, length)?;
    let printed = print_result(&tally, args.json);
    if tally.games() < length && !tally.has_verdict() {
        let advice = if folder.is_some() { "; the same command goes on from here" } else { "" };
        anyhow::bail!("interrupted after {} of {length} games{advice}", tally.games());
    }
    printed
}

fn check_sprt(settings: &Settings) -> anyhow::Result<()> {
    if settings.sprt.is_some() && settings.engines.len() > 2 {
        return Err(usage_error("--sprt compares two engines, no more"));
    }
    Ok(())
}

fn play_with_live_line(run: &Run<'_>, length: u64) -> anyhow::Result<Tally> {
    let style = ProgressStyle::with_template("{wide_msg}")?;
    let line = ProgressBar::no_length().with_style(style);
    let tally = run.play(|game, tally| {
        let level = if game.is_some_and(|game| game.ending.is_fault()) {
            log::Level::Warn
        } else {
            log::Level::Info
        };
        if let Some(game) = game.filter(|_| log::log_enabled!(level)) {
            line.suspend(|| log::log!(level, "{game}"));
        }
        line.set_message(format!("{}/{length} games  {}", tally.games(), report::live_line(tally)));
    });
    line.finish_and_clear();
    Ok(tally?)
}

fn print_result(tally: &Tally, json: bool) -> anyhow::Result<()> {
    if let Some(tuner) = tally.tuner.as_ref().filter(|_| json) {
        let values: std::collections::BTreeMap<_, _> = tuner.values().collect();
        print_json(&serde_json::json!({ "games": tally.games(), "tuned": values }))?;
    } else if json {
        tally.standings().try_for_each(print_json)?;
    } else {
        print_line(report::full(tally))?;
    }
    Ok(())
}
