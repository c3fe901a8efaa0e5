//! Why a record could not be read or written, and where.

use std::fmt;

use crate::game::{Cell, RuleError, Size};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error("the input is empty")]
    Empty,
    #[error("the input holds no SGF, link or moves")]
    NoGame,
    #[error("the input is too large: the limit is 256 MiB")]
    TooLarge,
    #[error("the game is too large: the limit is {0} moves, stones and other values")]
    GameTooLarge(usize),
    #[error("the board is too large: {0}")]
    BoardTooLarge(RuleError),
    #[error("{0} is off the board, which is {1}")]
    OffBoard(Cell, Size),
    #[error("the record is cut off {0}")]
    CutOff(&'static str),
    #[error("expected {expected}, found {found:?}")]
    Unexpected { expected: &'static str, found: char },
    #[error("this is a Go game, not Hex")]
    Go,
    #[error("this is another game: GM is {0:?}, and Hex is GM[11]")]
    OtherGame(String),
    #[error("this is a game of {0}, not Hex")]
    NamedGame(String),
    #[error("this is {0}, which hein does not read: {1}")]
    Unsupported(&'static str, &'static str),
    #[error("{0}; if each line is a game, give --game-per-line")]
    InSeveralLines(Box<Cause>),
    #[error("move number {0} stands where moves are missing, or where another game begins")]
    MoveNumber(String),
    #[error("{0} holds no moves: {1}")]
    NoMoves(&'static str, &'static str),
    #[error("{0}")]
    Malformed(&'static str),
    #[error("there is no move {wanted}: the game has {length}")]
    PastTheEnd { wanted: usize, length: usize },
    #[error("{format} cannot hold {what}; SGF can")]
    CannotHold { format: &'static str, what: &'static str },
    #[error(transparent)]
    Rule(RuleError),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl From<RuleError> for Cause {
    fn from(error: RuleError) -> Cause {
        match error {
            RuleError::SizeLimit(1.., 1..) => Cause::BoardTooLarge(error),
            RuleError::OffBoard(cell, size) => Cause::OffBoard(cell, size),
            _ => Cause::Rule(error),
        }
    }
}

impl Cause {
    /// Places the cause at a byte of the text, which [`Locator`] turns into a line and column.
    pub(super) fn at(self, offset: usize) -> RecordError {
        RecordError::from(self).placed(offset)
    }
}

/// Why a record could not be read. Its text has the line, column and move where they are known.
#[derive(Debug)]
pub struct RecordError {
    cause: Cause,
    offset: Option<usize>,
    line_and_column: Option<(usize, usize)>,
    move_number: Option<usize>,
}

impl RecordError {
    pub(super) fn in_move(self, number: usize) -> RecordError {
        RecordError { move_number: Some(number), ..self }
    }

    pub(super) fn in_several_lines(self) -> RecordError {
        RecordError { cause: Cause::InSeveralLines(Box::new(self.cause)), ..self }
    }

    pub(super) fn placed(self, offset: usize) -> RecordError {
        RecordError { offset: Some(offset), ..self }
    }

    /// For an error found in a slice that starts at byte `start` of the text.
    pub(super) fn shifted(self, start: usize) -> RecordError {
        let offset = start + self.offset.unwrap_or(0);
        self.placed(offset)
    }
}

impl From<Cause> for RecordError {
    fn from(cause: Cause) -> RecordError {
        RecordError { cause, offset: None, line_and_column: None, move_number: None }
    }
}

impl fmt::Display for RecordError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((line, column)) = self.line_and_column {
            write!(f, "line {line}, column {column}: ")?;
        }
        if let Some(number) = self.move_number {
            write!(f, "move {number}: ")?;
        }
        self.cause.fmt(f)
    }
}

impl std::error::Error for RecordError {}

/// Counts lines and columns on from the last error, so that many errors cost one pass.
#[derive(Default)]
pub(super) struct Locator {
    offset: usize,
    line: usize,
    column: usize,
}

impl Locator {
    /// The errors must come in the order of the text.
    pub fn locate(&mut self, text: &str, mut error: RecordError) -> RecordError {
        let Some(passed) = error.offset.and_then(|offset| text.get(self.offset..offset)) else {
            return error;
        };
        for character in passed.chars() {
            self.line += usize::from(character == '\n');
            self.column = if character == '\n' { 0 } else { self.column + 1 };
        }
        self.offset += passed.len();
        error.line_and_column = Some((self.line + 1, self.column + 1));
        error
    }
}
