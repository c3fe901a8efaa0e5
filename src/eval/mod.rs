//! The evaluators. Both ask `knowledge` first, and guess only at what it leaves open: one with the
//! network, the other with random playouts.

mod network;
mod playout;

use std::sync::atomic::AtomicBool;

use crate::board::{Bits, Board, Geometry, with_words};
use crate::game::{Position, Size, mix};
use crate::knowledge::{CONNECTION_BYTES, Knowledge, Verdict};
use crate::net::{Inference, Networks, Output};
use crate::search::{Evaluator, EvaluatorFactory, Examined, Outcome, Scope, score_of};

/// What an evaluator is made from.
#[derive(Clone)]
pub(crate) struct Recipe {
    /// `None` for the playout evaluator.
    pub networks: Option<Networks>,
    /// The work that one search for connections may do.
    pub connection_budget: u32,
    pub seed: u64,
    /// Whether the network sees every board upside down or none. With `None` the seed decides for each.
    pub is_turned: Option<bool>,
}

impl Recipe {
    /// What one evaluator's scratch space can grow to, in bytes.
    pub fn scratch_bytes(size: Size) -> usize {
        CONNECTION_BYTES + size.area() * 1300
    }

    pub fn into_factory(self) -> EvaluatorFactory {
        Box::new(move |size| with_words!(size, N => self.make::<N>(size)))
    }

    fn make<const N: usize>(&self, size: Size) -> Box<dyn Evaluator> {
        let geometry = Geometry::<N>::new(size);
        let guesser: Box<dyn Guesser<N>> = match &self.networks {
            Some(networks) => Box::new(Inference::new(networks.for_size(size), size)),
            None => Box::new(playout::Playouts::new(size)),
        };
        Box::new(HexEvaluator {
            root: Board::from_position(&Position::new(size)),
            leaf: (Board::from_position(&Position::new(size)), Bits::EMPTY),
            knowledge: Knowledge::new(geometry.clone()),
            geometry,
            guesser,
            recipe: self.clone(),
        })
    }
}

/// Estimates a position that is not proven.
trait Guesser<const N: usize>: Send {
    /// `dice` is all the chance that the guess may depend on.
    fn guess(&mut self, geometry: &Geometry<N>, board: &Board<N>, dice: u64) -> Output<'_>;
}

struct HexEvaluator<const N: usize> {
    geometry: Geometry<N>,
    root: Board<N>,
    /// The open leaf, and its moves.
    leaf: (Board<N>, Bits<N>),
    knowledge: Knowledge<N>,
    guesser: Box<dyn Guesser<N>>,
    recipe: Recipe,
}

impl<const N: usize> HexEvaluator<N> {
    fn board_after(&self, path: &[u16]) -> Board<N> {
        path.iter().fold(self.root, |board, &cell| board.after(cell.into()))
    }
}

/// A verdict as the open moves, or as a proof.
fn split<const N: usize>(verdict: Verdict<N>) -> Result<Bits<N>, Outcome> {
    match verdict {
        Verdict::Won { cell, plies } => Err(Outcome::Won { cell: cell as u16, plies }),
        Verdict::Lost { plies } => Err(Outcome::Lost { plies }),
        Verdict::Open(moves) => Ok(moves),
    }
}

impl<const N: usize> Evaluator for HexEvaluator<N> {
    fn set_root(&mut self, position: &Position) {
        self.root = Board::from_position(position);
    }

    fn open_leaf(&mut self, path: &[u16], scope: Scope) -> Option<Outcome> {
        let board = self.board_after(path);
        let verdict = match scope {
            _ if path.len() == 1 && board.winner(&self.geometry).is_some() => {
                Verdict::Lost { plies: 0 }
            }
            Scope::Everything => Verdict::Open(board.empty(&self.geometry)),
            Scope::Pruned => self.knowledge.without_connections(&board),
            Scope::Tactical => self.knowledge.tactics(&board),
        };
        split(verdict).map(|moves| self.leaf = (board, moves)).err()
    }

    fn estimate(&mut self, given: Option<Output>, scores: &mut [u8]) -> f32 {
        let (board, moves) = self.leaf;
        let Output { value, logits } = match given {
            Some(output) => output,
            None => {
                let dice = mix(board.key(&self.geometry) ^ self.recipe.seed);
                let dice =
                    self.recipe.is_turned.map_or(dice, |turned| dice & !1 | u64::from(turned));
                self.guesser.guess(&self.geometry, &board, dice)
            }
        };
        let best = moves.into_iter().map(|cell| logits[cell]).fold(f32::MIN, f32::max);
        scores.fill(0);
        for cell in moves {
            scores[cell] = score_of(best - logits[cell]);
        }
        value
    }

    fn examine(&mut self, path: &[u16], scores: &mut [u8], stop: &AtomicBool) -> Examined {
        let (board, budget) = (self.board_after(path), self.recipe.connection_budget);
        match split(self.knowledge.examine(&board, budget, stop)) {
            Err(Outcome::Won { cell, plies }) if path.is_empty() => {
                let quicker = self.knowledge.quickest_win(&board, budget, stop);
                let (cell, plies) =
                    quicker.map_or((cell, plies), |(cell, plies)| (cell as u16, plies));
                Examined::Proven(Outcome::Won { cell, plies })
            }
            Err(proof) => Examined::Proven(proof),
            Ok(moves) => {
                let mut examined = Examined::Unchanged;
                for cell in board.empty(&self.geometry) - moves {
                    if std::mem::take(&mut scores[cell]) > 0 {
                        examined = Examined::Fewer;
                    }
                }
                examined
            }
        }
    }
}
