//! Commands that change the game or describe it.

use anyhow::{Context, ensure};

use super::{Arguments, Reply, Session};
use crate::engine::ClockOrder;
use crate::game::{Color, Game, Move, Position, Setup, Size};
use crate::gtp::game::ClientGame;
use crate::gtp::graphics::joined;
use crate::gtp::notation::Notation;
use crate::render::Diagram;

impl Session {
    pub(super) fn start_game(&mut self, game: ClientGame) -> Reply {
        // Clients pass through other sizes on their way, so this is no reason to refuse the board.
        if let Err(refusal) = self.engine.check_book(game.starting_size()) {
            log::warn!("{refusal}, and is not used");
        }
        (self.game, self.after_own_move) = (game, None);
        self.engine.tell_clocks(ClockOrder::NewGame);
        Ok(String::new())
    }

    /// The position with the colour that the first argument names to move, if it names one.
    pub(super) fn position_for(&self, arguments: Arguments) -> anyhow::Result<Position> {
        Ok(self.game.position_for(arguments.optional(0)?.unwrap_or(self.game.position().to_move())))
    }

    pub(super) fn notation_in(&self, position: &Position) -> Notation {
        Notation { cells: self.cells, size: position.size() }
    }

    fn read_move(&self, game: &ClientGame, mover: Color, word: &str) -> anyhow::Result<Move> {
        self.notation_in(&game.position_for(mover)).read_move(word)
    }
}

pub fn resize(session: &mut Session, arguments: Arguments) -> Reply {
    let size = arguments.0.join("x").replace(':', "x").parse::<Size>();
    session.start_game(ClientGame::new(size.context("unacceptable size")?))
}

pub fn clear(session: &mut Session, _: Arguments) -> Reply {
    session.start_game(ClientGame::new(session.game.starting_size()))
}

pub fn play(session: &mut Session, arguments: Arguments) -> Reply {
    let color = arguments.get(0)?;
    let played =
        session.read_move(&session.game, color, &arguments.0[1]).context("illegal move")?;
    session.game.play(color, played).context("illegal move")?;
    Ok(String::new())
}

pub fn play_game(session: &mut Session, arguments: Arguments) -> Reply {
    let mut game = ClientGame::new(session.game.starting_size());
    for (number, word) in (1..).zip(arguments.0) {
        let mover = game.position().to_move();
        (session.read_move(&game, mover, word))
            .and_then(|played| Ok(game.play(mover, played)?))
            .with_context(|| format!("move {number}"))?;
    }
    session.start_game(game)
}

pub fn set_position(session: &mut Session, arguments: Arguments) -> Reply {
    ensure!(arguments.0.len().is_multiple_of(2), "each colour needs a cell");
    let mut game = Game::new(session.game.starting_size());
    let mut seen = game.position().clone();
    let mut stones = Vec::new();
    for pair in arguments.0.chunks(2) {
        let color = Arguments(pair).get(0)?;
        let cell = session.notation_in(&seen).read_cell(&pair[1])?;
        seen.place(color, cell)?;
        stones.push((cell, Some(color)));
    }
    game.set_up(Setup { stones, to_move: Color::Black })?;
    session.start_game(ClientGame::set_up(game))
}

pub fn undo(session: &mut Session, _: Arguments) -> Reply {
    ensure!(session.game.undo(), "cannot undo: no move has been played");
    Ok(String::new())
}

pub fn show(session: &mut Session, _: Arguments) -> Reply {
    Ok(format!("\n{}", Diagram::of_game(session.game.game()).text(false)))
}

/// A resignation does not count: the engine that resigned has no step for it, and referees want
/// both engines to give the same score.
pub fn final_score(session: &mut Session, _: Arguments) -> Reply {
    let winner = session.game.position().winner();
    Ok(winner.map_or("cannot score".to_owned(), |winner| format!("{}+", winner.letter())))
}

pub fn legal_moves(session: &mut Session, _: Arguments) -> Reply {
    let (game, notation) = (session.game.game(), session.notation());
    let may_swap = session.engine.options().swap && game.can_swap();
    let words = [Move::Resign].into_iter().chain(may_swap.then_some(Move::SwapPieces));
    let moves = words.chain(game.position().empty_cells().map(Move::Place));
    Ok(joined(moves.map(|legal| notation.move_name(legal))))
}
