use super::{Cell, Size};

/// Why a word could not be read, or a move could not be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// The text is not what was expected there.
    #[error("{text:?} is not {expected}")]
    #[non_exhaustive]
    Unreadable {
        /// The offending text, shortened if it is long.
        text: String,
        /// What should have stood there.
        expected: &'static str,
    },
    /// A side of the board is shorter than 1 or longer than 32.
    #[error("a board of {0}x{1} is outside the limits of 1x1 to 32x32")]
    SizeLimit(usize, usize),
    /// The cell is not on a board of this size.
    #[error("{0} is off the {1} board")]
    OffBoard(Cell, Size),
    /// The cell already holds a stone.
    #[error("{0} is occupied")]
    Occupied(Cell),
    /// A swap came twice, or with more or fewer than one stone down.
    #[error("a swap is allowed only once, with exactly one stone on the board")]
    SwapNotAllowed,
}

impl RuleError {
    pub(crate) fn unreadable(text: &str, expected: &'static str) -> RuleError {
        const LONGEST: usize = 40;
        let text = match text.char_indices().nth(LONGEST) {
            Some((end, _)) => format!("{}...", &text[..end]),
            None => text.to_owned(),
        };
        RuleError::Unreadable { text, expected }
    }
}
