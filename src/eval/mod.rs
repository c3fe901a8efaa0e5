//! The evaluators. Both ask `knowledge` first, and guess only at what it leaves open: one with the
//! network, the other with random playouts.

mod network;
mod playout;

use std::sync::atomic::AtomicBool;

use crate::board::{Bits, Board, Geometry, with_words};
use crate::game::{Position, Size, mix};
use crate::knowledge::{CONNECTION_BYTES, Knowledge, Verdict};
use crate::net::{Inference, Networks, Output};
use crate::search::{Carrier, Evaluator, EvaluatorFactory, Finding, Scope, score_of};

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
            Some(networks) => Box::new(Inference::new(networks.for_search(), size)),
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

impl<const N: usize> Evaluator for HexEvaluator<N> {
    fn set_root(&mut self, position: &Position) {
        self.root = Board::from_position(position);
    }

    fn open_leaf(&mut self, path: &[u16], scope: Scope) -> Finding {
        let board = self.board_after(path);
        let verdict = match scope {
            _ if path.len() == 1 && board.winner(&self.geometry).is_some() => {
                Verdict::Lost { plies: 0, carrier: Bits::EMPTY }
            }
            Scope::Everything => {
                Verdict::Open { moves: board.empty(&self.geometry), threats: Bits::EMPTY }
            }
            Scope::Pruned => self.knowledge.without_connections(&board),
            Scope::Tactical => self.knowledge.tactics(&board),
        };
        if let Verdict::Open { moves, .. } = verdict {
            self.leaf = (board, moves);
        }
        verdict.into()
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

    fn examine(&mut self, path: &[u16], stop: &AtomicBool) -> Finding {
        let (board, budget) = (self.board_after(path), self.recipe.connection_budget);
        let verdict = self.knowledge.examine(&board, budget, stop);
        let is_won_root = path.is_empty() && matches!(verdict, Verdict::Won { .. });
        let quicker = is_won_root.then(|| self.knowledge.quickest_win(&board, budget, stop));
        quicker.flatten().unwrap_or(verdict).into()
    }

    fn losing_carrier(&self, path: &[u16], threats: Carrier) -> Carrier {
        self.knowledge.losing_carrier(&self.board_after(path), threats.resized()).resized()
    }
}
