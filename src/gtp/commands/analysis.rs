//! Commands that show what the search and the evaluator think.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{bail, ensure};

use super::{Arguments, Reply, Session};
use crate::engine::{Request, SolverUse};
use crate::game::{Cell, Color, Position};
use crate::gtp::graphics::{Ticker, joined, kata_block, kata_line, leela_line, rated_moves};
use crate::gtp::session::send;
use crate::search::Report;

/// More labels than this only clutter the board.
const MOST_LABELS: usize = 20;
const LEAST_SHOWN_PRIOR: f32 = 0.001;

impl Session {
    fn search_for(&mut self, arguments: Arguments) -> anyhow::Result<Report> {
        let request = Request::analysis(&self.position_for(arguments)?);
        Ok(self.engine.run(&request, |_| !self.interrupted.load(Relaxed)))
    }

    /// Searches until the next line of input, and sends a picture at each interval.
    fn stream(&mut self, position: &Position, interval: Duration, draw: fn(&Report) -> String) {
        let mut ticker = Ticker::new(interval);
        let request = Request::search(position, SolverUse::NONE).unlimited();
        let report = self.engine.run(&request, |progress| {
            let report = ticker.is_due().then(|| progress.report()).flatten();
            self.inbox.is_quiet()
                && report.is_none_or(|it| send(&mut self.output, &draw(&it)).is_ok())
        });
        // A proof ends the search, but the client expects the command to run until it speaks.
        if send(&mut self.output, &draw(&report)).is_ok() {
            self.inbox.wait();
        }
    }

    fn stream_lines(&mut self, arguments: Arguments, draw: fn(&Report) -> String) -> Reply {
        let names_color = arguments.0.first().is_some_and(|word| word.parse::<Color>().is_ok());
        let (color, mut rest) = arguments.0.split_at(names_color.into());
        let position = self.position_for(Arguments(color))?;
        if rest.first().is_some_and(|word| word == "interval") {
            rest = &rest[1..];
        }
        let centiseconds: u32 = match rest {
            [] => 50,
            [_] => Arguments(rest).count(0)?,
            [_, unknown, ..] => bail!("only a colour and an interval are taken, not {unknown:?}"),
        };
        let id = self.pending_id.take().unwrap_or_default();
        send(&mut self.output, &format!("={id} \n"))?;
        self.stream(&position, Duration::from_millis(10) * centiseconds.max(1), draw);
        Ok(String::new())
    }
}

pub fn policy(session: &mut Session, arguments: Arguments) -> Reply {
    let position = session.position_for(arguments)?;
    let labels =
        session.engine.raw_report(&position).moves.into_iter().take(MOST_LABELS).filter_map(
            |found| {
                let prior = found.prior.filter(|&prior| prior >= LEAST_SHOWN_PRIOR)?;
                Some(format!("{} {:.1}", found.cell, 100.0 * prior))
            },
        );
    Ok(joined(labels))
}

pub fn win_rates(session: &mut Session, arguments: Arguments) -> Reply {
    let report = session.search_for(arguments)?;
    let labels = rated_moves(&report).take(MOST_LABELS).map(|(found, rate)| match found.proven {
        Some(winner) => {
            format!("{} {}", found.cell, if winner == report.to_move { "win" } else { "loss" })
        }
        None if found.visits < 1000 => {
            format!("{} {:.0}%@{}", found.cell, 100.0 * rate, found.visits)
        }
        None => format!("{} {:.0}%@{}k", found.cell, 100.0 * rate, found.visits / 1000),
    });
    Ok(joined(labels))
}

pub fn best_line(session: &mut Session, arguments: Arguments) -> Reply {
    Ok(session
        .search_for(arguments)?
        .moves
        .first()
        .map(|best| joined(&best.pv))
        .unwrap_or_default())
}

pub fn stream_to_hexgui(session: &mut Session, arguments: Arguments) -> Reply {
    session.stream(&session.position_for(arguments)?, Ticker::HEXGUI_INTERVAL, kata_block);
    Ok("Interrupted".to_owned())
}

pub fn stream_kata(session: &mut Session, arguments: Arguments) -> Reply {
    session.stream_lines(arguments, kata_line)
}

pub fn stream_leela(session: &mut Session, arguments: Arguments) -> Reply {
    session.stream_lines(arguments, leela_line)
}

pub fn raw_network(session: &mut Session, _: Arguments) -> Reply {
    let position = session.engine.game().position();
    ensure!(position.winner().is_none(), "the game is over");
    let (size, report) = (position.size(), session.engine.raw_report(position));
    let white_wins = report.win_rate_of(Color::White);
    let prior = |cell| {
        report
            .moves
            .iter()
            .find(|found| found.cell == cell)
            .and_then(|found| found.prior)
            .unwrap_or(0.0)
    };
    let row = |row| {
        joined((0..size.width()).map(|column| format!("{:.6}", prior(Cell::at(column, row)))))
            + "\n"
    };
    let rows: String = (0..size.height()).map(row).collect();
    Ok(format!(
        "symmetry 0\nwhiteWin {white_wins:.6}\nwhiteLoss {:.6}\npolicy\n{rows}policyPass 0.000000",
        1.0 - white_wins
    ))
}
