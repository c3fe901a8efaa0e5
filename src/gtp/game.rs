//! The game as the client sees it. All that is known of the swap is kept here, and nowhere else.
//!
//! `swap-pieces` mirrors the stone for some clients and leaves it for others. Where it mirrors, the
//! other colour is next; so if the colour that swapped moves again, the stone has stayed.

use crate::game::{Color, Game, Move, Position, RuleError, Size, Step};
use crate::record::Record;

pub(super) struct ClientGame {
    game: Game,
    /// Before any swap, which mirrors a rectangle.
    size: Size,
    /// Whether no move has shown yet what a `swap-pieces` did to the stone.
    swap_is_unsettled: bool,
    /// The number of the step that opened the game, if that is the engine's own stone.
    own_opening: Option<usize>,
    /// What the game was loaded from.
    source: Option<Record>,
}

impl ClientGame {
    pub fn new(size: Size) -> ClientGame {
        let game = Game::new(size);
        ClientGame { game, size, swap_is_unsettled: false, own_opening: None, source: None }
    }

    /// A record says what its swap means.
    pub fn loaded(game: Game, record: Record) -> ClientGame {
        let size = record.size();
        ClientGame { game, source: Some(record), ..ClientGame::new(size) }
    }

    pub fn set_up(game: Game) -> ClientGame {
        let size = game.position().size();
        ClientGame { game, ..ClientGame::new(size) }
    }

    /// An unsettled swap is shown mirrored.
    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn position(&self) -> &Position {
        self.game.position()
    }

    pub fn starting_size(&self) -> Size {
        self.size
    }

    fn leaves_stone_for(&self, mover: Color) -> bool {
        let swap = Step::Move(mover, Move::SwapPieces);
        self.swap_is_unsettled && self.game.steps().next_back() == Some(&swap)
    }

    /// The position that a client means if it lets `mover` move next. This settles nothing.
    pub fn position_for(&self, mover: Color) -> Position {
        let position = self.position();
        if self.leaves_stone_for(mover) { position.mirrored() } else { position.clone() }
            .with_to_move(mover)
    }

    /// HexGui does not tell of a swap of sides: it just asks the opener for White's move.
    pub fn engine_may_swap(&self) -> bool {
        self.game.can_swap() && self.own_opening.is_none()
    }

    /// An illegal move changes nothing.
    pub fn play(&mut self, mover: Color, played: Move) -> Result<(), RuleError> {
        // Either player can give up at any time, so that shows nothing.
        let settles = matches!(played, Move::Place(_) | Move::Pass);
        if settles && self.leaves_stone_for(mover) {
            played.cell().map(|cell| self.position_for(mover).place(mover, cell)).transpose()?;
            self.game.undo();
            self.game.play(mover, Move::SwapSides)?;
        }
        self.game.play(mover, played)?;
        self.swap_is_unsettled = played == Move::SwapPieces || self.swap_is_unsettled && !settles;
        Ok(())
    }

    pub fn play_own(&mut self, mover: Color, played: Move) -> Result<(), RuleError> {
        self.play(mover, played)?;
        if played.cell().is_some() && self.position().stone_count() == 1 {
            self.own_opening = Some(self.game.steps().len());
        }
        Ok(())
    }

    pub fn undo(&mut self) -> bool {
        let undone = self.game.undo();
        self.own_opening.take_if(|&mut step| step > self.game.steps().len());
        undone
    }

    /// The game with all the notes and variations that it was loaded with.
    pub fn record(&self) -> Record {
        let own = || Record::from_game(&self.game);
        self.source.as_ref().map_or_else(own, |source| source.with_game(&self.game))
    }
}
