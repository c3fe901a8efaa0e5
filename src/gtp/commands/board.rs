//! Commands that change the game or describe it.

use anyhow::{Context, ensure};

use super::{Arguments, Reply, Session};
use crate::engine::ClockOrder;
use crate::game::{Color, Game, Move, Position, RuleError, Setup, Size, Step};
use crate::gtp::graphics::joined;
use crate::render::Diagram;

impl Session {
    pub(super) fn start_game(&mut self, game: Game) -> Reply {
        // Clients pass through other sizes on their way, so this is no reason to refuse the board.
        if let Err(refusal) = self.engine.check_book(game.position().size()) {
            log::warn!("{refusal}, and is not used");
        }
        *self.engine.game_mut() = game;
        self.after_own_move = None;
        self.engine.tell_clocks(ClockOrder::NewGame);
        Ok(String::new())
    }

    fn empty_game(&self) -> Game {
        Game::new(self.engine.game().position().size())
    }

    /// The game as a client sees it that lets `color` move next.
    ///
    /// `swap-pieces` mirrors the stone for some clients and leaves it for others. Where it mirrors,
    /// Black is next; so if the colour that swapped moves again, the stone has stayed.
    pub(super) fn game_for(&self, color: Color) -> Game {
        let mut game = self.engine.game().clone();
        if game.steps().next_back() == Some(&Step::Move(color, Move::SwapPieces)) {
            game.undo();
            game.play(color, Move::SwapSides).expect("a swap was allowed there");
        }
        game
    }

    /// The position with the colour that the first argument names to move, if it names one.
    pub(super) fn position_for(&self, arguments: Arguments) -> anyhow::Result<Position> {
        let position = self.engine.game().position();
        Ok(position.with_to_move(arguments.optional(0)?.unwrap_or(position.to_move())))
    }
}

/// A bare `swap` is the word that the engine itself uses on Little Golem.
fn read_move(word: &str) -> Result<Move, RuleError> {
    if word.eq_ignore_ascii_case("swap") { Ok(Move::SwapPieces) } else { word.parse() }
}

pub fn resize(session: &mut Session, arguments: Arguments) -> Reply {
    session.start_game(Game::new(arguments.0.join("x").parse::<Size>()?))
}

pub fn clear(session: &mut Session, _: Arguments) -> Reply {
    session.start_game(session.empty_game())
}

pub fn play(session: &mut Session, arguments: Arguments) -> Reply {
    let (color, played) = (arguments.get(0)?, read_move(&arguments.0[1])?);
    let mut game = if played.cell().is_some() {
        session.game_for(color)
    } else {
        session.engine.game().clone()
    };
    game.play(color, played).context("illegal move")?;
    *session.engine.game_mut() = game;
    Ok(String::new())
}

pub fn play_game(session: &mut Session, arguments: Arguments) -> Reply {
    let mut game = session.empty_game();
    for (number, word) in (1..).zip(arguments.0) {
        let mover = game.position().to_move();
        read_move(word)
            .and_then(|played| game.play(mover, played))
            .with_context(|| format!("move {number}"))?;
    }
    session.start_game(game)
}

pub fn set_position(session: &mut Session, arguments: Arguments) -> Reply {
    ensure!(arguments.0.len().is_multiple_of(2), "each colour needs a cell");
    let mut game = session.empty_game();
    let mut seen = game.position().clone();
    let mut stones = Vec::new();
    for pair in arguments.0.chunks(2).map(Arguments) {
        let (color, cell) = (pair.get(0)?, pair.get(1)?);
        seen.place(color, cell)?;
        stones.push((cell, Some(color)));
    }
    game.set_up(Setup { stones, to_move: Color::Black })?;
    session.start_game(game)
}

pub fn undo(session: &mut Session, _: Arguments) -> Reply {
    ensure!(session.engine.game_mut().undo(), "cannot undo: no move has been played");
    Ok(String::new())
}

pub fn show(session: &mut Session, _: Arguments) -> Reply {
    Ok(format!("\n{}", Diagram::of_game(session.engine.game()).text(false)))
}

/// A resignation does not count: the engine that resigned has no step for it, and referees want
/// both engines to give the same score.
pub fn final_score(session: &mut Session, _: Arguments) -> Reply {
    let winner = session.engine.game().position().winner();
    Ok(winner.map_or("cannot score".to_owned(), |winner| format!("{}+", winner.letter())))
}

pub fn legal_moves(session: &mut Session, _: Arguments) -> Reply {
    let game = session.engine.game();
    let words = [Move::Resign].into_iter().chain(game.can_swap().then_some(Move::SwapPieces));
    Ok(joined(words.chain(game.position().empty_cells().map(Move::Place))))
}
