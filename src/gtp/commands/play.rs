//! Commands that ask the engine for a move.

use std::time::Duration;

use super::stream::Stream;
use super::{Arguments, Reply, Session};
use crate::engine::{MoveFilter, Timing, Turn};
use crate::game::{Color, Move};
use crate::gtp::graphics::{Dialect, Ticker, kata_block};
use crate::gtp::session::send;
use crate::search::Report;

/// How often to draw a search, and how.
type Pictures<'a> = (Duration, &'a dyn Fn(&Report) -> String);

impl Session {
    fn turn(&self, color: Color, timing: Timing) -> Turn {
        let (position, swap_is_open) = (self.game.position_for(color), self.game.engine_may_swap());
        Turn { position, swap_is_open, level: None, timing, moves: MoveFilter::default() }
    }

    fn choose(&mut self, turn: &Turn, pictures: Option<Pictures>) -> (Move, Option<Report>) {
        let mut pictures = pictures.map(|(interval, draw)| (Ticker::new(interval), draw));
        let goes_on = self.patience();
        let (chosen, report) = self.engine.choose(turn, |progress| {
            let picture = pictures.as_mut().and_then(|(ticker, draw)| {
                ticker.is_due().then(|| progress.report()).flatten().as_ref().map(draw)
            });
            picture.is_none_or(|picture| send(&mut self.output, &picture).is_ok()) && goes_on()
        });
        let rate = |report: &Report| {
            if chosen.is_swap() { 1.0 - report.win_rate } else { report.win_rate }
        };
        self.last_win_rate = report.as_ref().map(rate);
        (chosen, report)
    }

    fn choose_for_hexgui(&mut self, turn: &Turn) -> Move {
        let notation = self.notation_in(&turn.position);
        let pictures: Pictures = (Ticker::HEXGUI_INTERVAL, &|report| kata_block(report, notation));
        self.choose(turn, self.engine.options().live_graphics.then_some(pictures)).0
    }

    fn word_for(&self, turn: &Turn, chosen: Move) -> String {
        if chosen.is_swap() && self.on_little_golem {
            return "swap".to_owned();
        }
        self.notation_in(&turn.position).move_name(chosen)
    }

    fn play_chosen(&mut self, turn: &Turn, chosen: Move) -> Reply {
        // Clients send no `undo` for a resignation that the engine made.
        if chosen != Move::Resign {
            self.game.play_own(turn.position.to_move(), chosen)?;
            self.after_own_move = Some(self.game.position().key());
        }
        Ok(self.word_for(turn, chosen))
    }

    fn generate_with_lines(&mut self, arguments: Arguments, dialect: Dialect) -> Reply {
        let Stream { position, interval, lines, moves } = self.read_stream(arguments, dialect)?;
        let turn = Turn { moves, ..self.turn(position.to_move(), Timing::Charged) };
        self.begin_reply()?;
        let (chosen, report) = self.choose(&turn, Some((interval, &|report| lines.draw(report))));
        let last_line = report.map(|report| lines.draw(&report)).unwrap_or_default();
        let word = self.play_chosen(&turn, chosen)?;
        send(&mut self.output, &format!("{last_line}play {word}\n"))?;
        Ok(String::new())
    }
}

pub fn generate(session: &mut Session, arguments: Arguments) -> Reply {
    let turn = session.turn(arguments.get(0)?, Timing::Charged);
    let chosen = session.choose_for_hexgui(&turn);
    session.play_chosen(&turn, chosen)
}

pub fn generate_kata(session: &mut Session, arguments: Arguments) -> Reply {
    session.generate_with_lines(arguments, Dialect::Kata)
}

pub fn generate_leela(session: &mut Session, arguments: Arguments) -> Reply {
    session.generate_with_lines(arguments, Dialect::Leela)
}

pub fn suggest(session: &mut Session, arguments: Arguments) -> Reply {
    let turn = session.turn(arguments.get(0)?, Timing::Allotted);
    let chosen = session.choose_for_hexgui(&turn);
    Ok(session.word_for(&turn, chosen))
}

pub fn forget(session: &mut Session, _: Arguments) -> Reply {
    session.engine.forget();
    Ok(String::new())
}

pub fn last_win_rate(session: &mut Session, _: Arguments) -> Reply {
    Ok(session.last_win_rate.map_or("unknown".to_owned(), |rate| format!("{rate:.4}")))
}
