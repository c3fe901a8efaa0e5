//! The checker: it verifies a proof by the rules of the game, and knows nothing of the searches.

use std::collections::BTreeMap;

use super::game::IllegalMove;
use super::grid::{Cell, DIRECTIONS, Grid, Pair};
use super::marking::Marking;

/// A's move, and how A goes on after each counter that B can take. A winning move has no answers.
#[derive(Clone)]
pub(super) struct Strategy {
    pub pair: Pair,
    pub answers: BTreeMap<Cell, Strategy>,
}

/// A move of A, and B's reply unless A has won.
#[derive(serde::Serialize)]
pub(crate) struct Round {
    pub place: Pair,
    pub take: Option<Cell>,
}

/// What the replay of a sound strategy saw.
pub(super) struct Replay {
    pub games: usize,
    pub longest: Vec<Round>,
}

/// What is wrong with a proof.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Flaw {
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    #[error("A has no answer when B takes {0}")]
    NoAnswer(Cell),
    #[error("the marked cells {0} and {1} touch")]
    MarksTouch(Cell, Cell),
    #[error("the line from {0} in steps of {1} holds fewer than two marks")]
    TooFewMarks(Cell, Cell),
}

/// Replays `plan` from `grid` against every defence.
pub(super) fn strategy(plan: &Strategy, grid: &Grid, k: usize) -> Result<Replay, Flaw> {
    let mut grid = grid.clone();
    grid.place(plan.pair)?;
    if grid.won_by(plan.pair, k) {
        return Ok(Replay { games: 1, longest: vec![Round { place: plan.pair, take: None }] });
    }
    let mut all = Replay { games: 0, longest: Vec::new() };
    for taken in grid.counters() {
        let mut rest = grid.clone();
        rest.take(taken);
        let replay = strategy(plan.answers.get(&taken).ok_or(Flaw::NoAnswer(taken))?, &rest, k)?;
        all.games += replay.games;
        if replay.longest.len() >= all.longest.len() {
            all.longest = replay.longest;
            all.longest.insert(0, Round { place: plan.pair, take: Some(taken) });
        }
    }
    Ok(all)
}

/// Verifies that no two marks touch and that every `k` cells in a line hold two. Any pair or line
/// is a shifted copy of one that starts in the tile.
pub(super) fn marking(marking: &Marking, k: usize) -> Result<(), Flaw> {
    for start in marking.cells() {
        for step in DIRECTIONS {
            if marking.marks(start) && marking.marks(start + step) {
                return Err(Flaw::MarksTouch(start, start + step));
            }
            if start.ray(step).take(k).filter(|&cell| marking.marks(cell)).count() < 2 {
                return Err(Flaw::TooFewMarks(start, step));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::window::Window;
    use super::*;

    fn verdict(plan: &Strategy, k: usize) -> Option<Flaw> {
        strategy(plan, &Grid::default(), k).err()
    }

    #[test]
    fn a_strategy_with_one_move_changed_is_rejected() {
        let sound = Window::solve(5).unwrap().strategy();
        let replay = strategy(&sound, &Grid::default(), 5).unwrap();
        for depth in 0..replay.longest.len() {
            let with_pair = |pair| {
                let mut changed = sound.clone();
                let path = replay.longest[..depth].iter().map(|round| round.take.unwrap());
                path.fold(&mut changed, |plan, cell| plan.answers.get_mut(&cell).unwrap()).pair =
                    pair;
                verdict(&changed, 5)
            };
            let far = Cell::new(20, 20);
            assert!(matches!(with_pair([far, Cell::new(21, 20)]), Some(Flaw::NoAnswer(_))));
            assert!(matches!(with_pair([far, Cell::new(21, 21)]), Some(Flaw::Illegal(_))));
            assert_eq!(with_pair(replay.longest[depth].place), None);
        }
        assert!(verdict(&sound, 6).is_some());
    }

    #[test]
    fn a_marking_with_one_cell_changed_is_rejected() {
        let sound = Marking::find(6).unwrap();
        assert_eq!(marking(&sound, 6), Ok(()));
        assert!(matches!(marking(&sound, 5), Err(Flaw::TooFewMarks(..))));
        for cell in sound.cells() {
            let mut changed = sound.clone();
            changed.tile[cell.y as usize][cell.x as usize] ^= true;
            match marking(&changed, 6).unwrap_err() {
                Flaw::MarksTouch(..) => assert!(changed.marks(cell)),
                _ => assert!(!changed.marks(cell)),
            }
        }
    }
}
