//! What the solver's network learns from a stored table: the moves that its proofs took, and how
//! easy each proof was.

use super::stored::decode;
use super::table::{Entry, State};
use crate::board::{Board, Geometry, with_words};
use crate::game::{Cell, Position, Size};
use crate::store::{ByteReader, FormatError};

/// The log odds of a proof that took no search, and what they lose for each e-fold of nodes.
const EASIEST_ODDS: f32 = 7.0;
const ODDS_PER_LOG_NODES: f32 = 0.75;
/// The hardest proof still names its winner.
const HARDEST_ODDS: f32 = 1.0;
/// Most entries took next to no work, and teach little. All those with this many nodes are kept.
const NODES_TO_KEEP: u64 = 4;

pub(crate) struct Lesson {
    /// Filled in, with the dead cells given to the mover's opponent.
    pub position: Position,
    /// The winner's move, or the loser's most stubborn one.
    pub best: Option<Cell>,
    /// Above 0 if the mover wins, and the further from 0 the easier the proof.
    pub odds: f32,
}

/// Those of one batch of [`Solver::save`](super::Solver::save).
pub(crate) fn read_lessons(
    size: Size,
    mut batch: ByteReader,
    take: &mut dyn FnMut(Lesson),
) -> Result<(), FormatError> {
    with_words!(size, N => {
        let geometry = &Geometry::<N>::new(size);
        while !batch.0.is_empty() {
            let (key, entry) = decode(&mut batch, geometry)?;
            if key.key(geometry) % (NODES_TO_KEEP + 1) <= entry.work.into() {
                take(lesson(size, &key, entry));
            }
        }
    });
    Ok(())
}

fn lesson<const N: usize>(size: Size, key: &Board<N>, Entry { state, work }: Entry<N>) -> Lesson {
    let mut position = Position::new(size).with_to_move(key.to_move);
    for color in [key.to_move, key.to_move.opponent()] {
        key.stones[color].into_iter().for_each(|cell| position.put(size.cell(cell), Some(color)));
    }
    let (best, odds) = match state {
        State::Solved { winner, best, .. } => {
            (best, if winner == key.to_move { ease(work as f32) } else { -ease(work as f32) })
        }
        // It was left because it looked dear, so its proof is several times what it has had.
        State::Open(open) => {
            let most = ease(8.0 + 4.0 * work as f32);
            (None, open.ranking.odds.clamp(-most, most))
        }
    };
    Lesson { position, best: best.map(|cell| size.cell(cell.into())), odds }
}

fn ease(nodes: f32) -> f32 {
    (EASIEST_ODDS - ODDS_PER_LOG_NODES * libm::log1pf(nodes)).max(HARDEST_ODDS)
}
