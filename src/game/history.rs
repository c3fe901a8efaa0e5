use super::{Cell, Color, Move, Position, RuleError, Size};

/// Stones put down, recoloured or removed outside play, in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Setup {
    pub stones: Vec<(Cell, Option<Color>)>,
    pub to_move: Color,
}

/// One thing that happened in a game, and that one `undo` takes back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Move(Color, Move),
    Setup(Setup),
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Entry {
    step: Step,
    to_move_before: Color,
    /// What a setup step found on each of its cells.
    replaced: Vec<Option<Color>>,
}

/// A position together with the moves that led to it.
///
/// Colours need not alternate, and play may go on after a connection: clients do both.
///
/// ```
/// use hein::{Color, Game, Move, Size};
///
/// let mut game = Game::new(Size::default());
/// game.play(Color::Black, "b4".parse()?)?;
/// game.play(Color::White, Move::SwapPieces)?;
/// assert_eq!(game.position().stone("d2".parse()?), Some(Color::White));
/// # Ok::<(), hein::RuleError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    position: Position,
    history: Vec<Entry>,
    swapped: bool,
}

impl Game {
    /// A game on an empty board.
    pub fn new(size: Size) -> Game {
        Game { position: Position::new(size), history: Vec::new(), swapped: false }
    }

    /// The position after the last move.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Plays a move. An illegal one leaves the game as it was.
    pub fn play(&mut self, color: Color, played: Move) -> Result<(), RuleError> {
        let to_move_before = self.position.to_move();
        match played {
            Move::Place(cell) => self.position.place(color, cell)?,
            Move::SwapPieces | Move::SwapSides if !self.can_swap() => {
                return Err(RuleError::SwapNotAllowed);
            }
            Move::SwapPieces => self.position = self.position.with_to_move(color).mirrored(),
            Move::SwapSides => self.position.set_to_move(color),
            Move::Pass => self.position.set_to_move(color.opponent()),
            Move::Resign | Move::Forfeit => {}
        }
        self.swapped |= played.is_swap();
        self.history.push(Entry {
            step: Step::Move(color, played),
            to_move_before,
            replaced: Vec::new(),
        });
        Ok(())
    }

    /// Takes the last move or setup back. Returns false if there is none.
    pub fn undo(&mut self) -> bool {
        let Some(entry) = self.history.pop() else {
            return false;
        };
        match entry.step {
            Step::Move(_, Move::Place(cell)) => self.position.put(cell, None),
            Step::Move(_, Move::SwapPieces) => {
                self.position = self.position.mirrored();
                self.swapped = false;
            }
            Step::Move(_, Move::SwapSides) => self.swapped = false,
            Step::Move(_, Move::Pass | Move::Resign | Move::Forfeit) => {}
            Step::Setup(setup) => {
                for (&(cell, _), &stone) in setup.stones.iter().zip(&entry.replaced) {
                    self.position.put(cell, stone);
                }
            }
        }
        self.position.set_to_move(entry.to_move_before);
        true
    }

    /// Whether exactly one stone is down and nobody has swapped yet.
    pub fn can_swap(&self) -> bool {
        !self.swapped && self.position.stone_count() == 1
    }

    /// Whether the swap rule would now let White take Black's first stone.
    pub(crate) fn is_open_to_swap(&self) -> bool {
        let is_whites_choice = self.position.to_move() == Color::White
            && self.position.stones(Color::Black).count() == 1;
        self.can_swap() && is_whites_choice && self.position.size().is_square()
    }

    /// The moves so far, with who made each.
    pub fn moves(&self) -> impl Iterator<Item = (Color, Move)> + '_ {
        self.steps().filter_map(|step| match *step {
            Step::Move(color, played) => Some((color, played)),
            Step::Setup(_) => None,
        })
    }

    /// The colour that has connected, or else whose opponent has just resigned or forfeited.
    pub fn winner(&self) -> Option<Color> {
        self.position.winner().or_else(|| match self.steps().next_back()? {
            Step::Move(loser, Move::Resign | Move::Forfeit) => Some(loser.opponent()),
            _ => None,
        })
    }

    pub(crate) fn steps(&self) -> impl DoubleEndedIterator<Item = &Step> + ExactSizeIterator {
        self.history.iter().map(|entry| &entry.step)
    }

    pub(crate) fn apply(&mut self, step: Step) -> Result<(), RuleError> {
        match step {
            Step::Move(color, played) => self.play(color, played),
            Step::Setup(setup) => self.set_up(setup),
        }
    }

    /// By a setup without stones, if it is not that colour's turn already.
    pub(crate) fn give_turn_to(&mut self, to_move: Color) {
        if to_move != self.position.to_move() {
            self.set_up(Setup { stones: Vec::new(), to_move })
                .expect("it has no stone to misplace");
        }
    }

    /// Applies a setup as one step: all of it, or on an error none.
    pub(crate) fn set_up(&mut self, setup: Setup) -> Result<(), RuleError> {
        let mut position = self.position.with_to_move(setup.to_move);
        for &(cell, stone) in &setup.stones {
            position.set(cell, stone)?;
        }
        let replaced = setup.stones.iter().map(|&(cell, _)| self.position.stone(cell)).collect();
        self.history.push(Entry {
            step: Step::Setup(setup),
            to_move_before: self.position.to_move(),
            replaced,
        });
        self.position = position;
        Ok(())
    }
}
