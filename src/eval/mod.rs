//! The evaluators. Both ask `knowledge` first, and guess only at what it leaves open: one with the
//! network, the other with random playouts.

mod network;
mod playout;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::board::{Bits, Board, Geometry, with_words};
use crate::game::{Position, Size, mix};
use crate::knowledge::{Knowledge, Verdict};
use crate::net::{Inference, Network, Output};
use crate::search::{Evaluator, EvaluatorFactory, Examined, Leaf, Outcome, Scope, score_of};

/// What an evaluator is made from.
#[derive(Clone)]
pub(crate) struct Recipe {
    /// `None` for the playout evaluator.
    pub network: Option<Arc<Network>>,
    /// Without it only immediate wins and forced blocks are seen.
    pub knowledge: bool,
    /// The work that one search for connections may do.
    pub connection_budget: u32,
    pub seed: u64,
}

impl Recipe {
    pub fn into_factory(self) -> EvaluatorFactory {
        Box::new(move |size| with_words!(size, N => self.make::<N>(size)))
    }

    fn make<const N: usize>(&self, size: Size) -> Box<dyn Evaluator> {
        let geometry = Geometry::<N>::new(size);
        let guesser: Box<dyn Guesser<N>> = match &self.network {
            Some(network) => Box::new(Inference::new(network.clone(), size)),
            None => Box::new(playout::Playouts::new(size)),
        };
        Box::new(HexEvaluator {
            root: Board::from_position(&Position::new(size)),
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

    fn evaluate(&mut self, path: &[u16], scope: Scope, scores: &mut [u8]) -> Leaf {
        let board = self.board_after(path);
        let verdict = match scope {
            Scope::Everything => Verdict::Open(board.empty(&self.geometry)),
            Scope::Pruned if self.recipe.knowledge => self.knowledge.without_connections(&board),
            Scope::Pruned => self.knowledge.tactics(&board),
        };
        let moves = match split(verdict) {
            Ok(moves) => moves,
            Err(proof) => return Leaf::Proven(proof),
        };
        let dice = mix(board.key(&self.geometry) ^ self.recipe.seed);
        let Output { value, logits } = self.guesser.guess(&self.geometry, &board, dice);
        let best = moves.into_iter().map(|cell| logits[cell]).fold(f32::MIN, f32::max);
        scores.fill(0);
        for cell in moves {
            scores[cell] = score_of(best - logits[cell]);
        }
        Leaf::Estimate(value)
    }

    fn examine(&mut self, path: &[u16], scores: &mut [u8], stop: &AtomicBool) -> Examined {
        if !self.recipe.knowledge {
            return Examined::Unchanged;
        }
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
