use std::path::PathBuf;

use crate::engine::EngineError;
use crate::store::FileError;

/// Why a match cannot begin or go on. What an engine does wrong in a game is no error: it loses.
#[derive(Debug, thiserror::Error)]
pub(crate) enum MatchError {
    #[error("engine \"{name}\" {problem}")]
    Engine { name: String, problem: String },
    #[error("{}: {problem}", path.display())]
    Content { path: PathBuf, problem: String },
    #[error(transparent)]
    File(#[from] FileError),
    #[error("cannot make an opening: {0}")]
    Opening(#[from] EngineError),
}

impl MatchError {
    /// A file or folder that can be read, but holds the wrong thing.
    pub(super) fn content(path: impl Into<PathBuf>, problem: impl ToString) -> MatchError {
        MatchError::Content { path: path.into(), problem: problem.to_string() }
    }
}
