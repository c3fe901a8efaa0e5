//! Where the openings come from. An opening is stones and at most a swap, in turn from Black.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{MatchError, Settings};
use crate::engine::even_opening;
use crate::game::{Move, Size};
use crate::record::read_move_list;
use crate::store::read_typed;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Openings {
    /// Found by our own search, from the seed.
    Even,
    /// Taken in order, and again from the first after the last.
    Listed(Vec<Vec<Move>>),
}

impl Openings {
    /// Reads one move list a line. `#` begins a comment.
    pub fn read(path: &Path, size: Size) -> Result<Openings, MatchError> {
        let mut openings = Vec::new();
        for (number, line) in (1..).zip(read_typed(path)?.lines()) {
            let moves = read_opening(line.split('#').next().unwrap_or(line), size)
                .map_err(|why| MatchError::content(path, format!("line {number}: {why}")))?;
            openings.extend(Some(moves).filter(|moves| !moves.is_empty()));
        }
        if openings.is_empty() {
            return Err(MatchError::content(
                path,
                "it holds no openings: write a move list a line",
            ));
        }
        Ok(Openings::Listed(openings))
    }

    /// Whether any opening is short enough to leave the swap to an engine.
    pub fn allow_a_swap(&self) -> bool {
        match self {
            Openings::Even => true,
            Openings::Listed(openings) => openings.iter().any(|moves| moves.len() <= 1),
        }
    }
}

impl Settings {
    pub(super) fn opening(&self, round: u64) -> Result<Vec<Move>, MatchError> {
        Ok(match &self.openings {
            Openings::Listed(openings) => {
                openings[(round % openings.len() as u64) as usize].clone()
            }
            Openings::Even => {
                // A second stone would take the swap away from the engine.
                let cells = even_opening(self.size, self.seed, round, self.swap)?;
                cells.into_iter().map(Move::Place).collect()
            }
        })
    }
}

fn read_opening(line: &str, size: Size) -> Result<Vec<Move>, String> {
    let game = read_move_list(line, Some(size)).map_err(|error| error.to_string())?;
    let check = |(_, played)| match played {
        Move::Place(_) => Ok(played),
        Move::SwapPieces if size.is_square() => Ok(played),
        Move::SwapPieces => Err(format!("a swap needs a square board, not {size}")),
        _ => Err(format!("an opening cannot hold {played}")),
    };
    let moves = game.moves().map(check).collect::<Result<_, _>>()?;
    game.winner().map_or(Ok(moves), |winner| Err(format!("{winner} has already connected")))
}
