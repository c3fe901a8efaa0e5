//! Commands that ask the engine for a move.

use std::sync::atomic::Ordering::Relaxed;

use super::{Arguments, Reply, Session};
use crate::engine::{Timing, Turn};
use crate::game::{Color, Game, Move};
use crate::gtp::graphics::{Ticker, kata_block};
use crate::gtp::session::send;

impl Session {
    fn choose(&mut self, game: &Game, color: Color, timing: Timing) -> Move {
        // HexGui does not tell of a swap of sides: it just asks the opener for White's move.
        let swap_is_open = game.can_swap() && !self.has_just_moved();
        let mut ticker =
            self.engine.options().live_graphics.then(|| Ticker::new(Ticker::HEXGUI_INTERVAL));
        let position = game.position().with_to_move(color);
        self.engine.choose(&Turn { position, swap_is_open, level: None, timing }, |progress| {
            let is_due = ticker.as_mut().is_some_and(Ticker::is_due);
            let report = is_due.then(|| progress.report()).flatten();
            let is_heard = report.is_none_or(|it| send(&mut self.output, &kata_block(&it)).is_ok());
            is_heard && !self.interrupted.load(Relaxed)
        })
    }

    fn word_for(&self, chosen: Move) -> Reply {
        Ok(if chosen.is_swap() && self.on_little_golem {
            "swap".to_owned()
        } else {
            chosen.to_string()
        })
    }
}

pub fn generate(session: &mut Session, arguments: Arguments) -> Reply {
    let color = arguments.get(0)?;
    let mut game = session.game_for(color);
    let chosen = session.choose(&game, color, Timing::Charged);
    // Clients send no `undo` for a resignation that the engine made.
    if chosen != Move::Resign {
        game.play(color, chosen)?;
        session.after_own_move = Some(game.position().key());
    }
    *session.engine.game_mut() = game;
    session.word_for(chosen)
}

pub fn suggest(session: &mut Session, arguments: Arguments) -> Reply {
    let color = arguments.get(0)?;
    let chosen = session.choose(&session.game_for(color), color, Timing::Allotted);
    session.word_for(chosen)
}

pub fn forget(session: &mut Session, _: Arguments) -> Reply {
    session.engine.forget();
    Ok(String::new())
}
