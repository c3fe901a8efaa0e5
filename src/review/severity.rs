//! How much a move has lost, on one scale for all boards.
//!
//! The network's win rates are flatter the larger and the emptier the board. So they are stretched,
//! in logits, until a whole move is worth as much as on a board that the network reads well.

use crate::engine::Engine;
use crate::game::Position;

/// From this severity on a move is a mistake.
pub(super) const MISTAKE: f32 = 0.15;
/// In logits.
const SHARP_MOVE: f32 = 3.0;
/// Any more would only magnify the noise.
const MOST_STRETCH: f32 = 4.0;
/// A forced reply is worth far more than a usual move, so the median of so many on each side is taken.
const NEIGHBOURS: usize = 6;

fn logit(rate: f32) -> f32 {
    let rate = rate.clamp(1e-4, 1.0 - 1e-4);
    libm::logf(rate / (1.0 - rate))
}

/// The stretch for each position of a game.
pub(super) fn stretches<'a>(
    engine: &Engine,
    positions: impl Iterator<Item = &'a Position>,
) -> Vec<f32> {
    let worth = |position: &Position| {
        let passed = position.with_to_move(position.to_move().opponent());
        [position, &passed].map(|it| logit(engine.raw_report(it, false).win_rate)).iter().sum()
    };
    let worths: Vec<f32> = positions.map(worth).collect();
    let stretch = |index: usize| {
        let mut near = worths
            [index.saturating_sub(NEIGHBOURS)..worths.len().min(index + NEIGHBOURS + 1)]
            .to_vec();
        near.sort_by(f32::total_cmp);
        (SHARP_MOVE / near[near.len() / 2].max(1e-3)).clamp(1.0, MOST_STRETCH)
    };
    (0..worths.len()).map(stretch).collect()
}

/// From 0 to 1, for a fall from one win rate to another.
pub(super) fn severity(from: f32, to: f32, stretch: f32) -> f32 {
    let stretched = |rate: f32| match rate {
        0.0 | 1.0 => rate,
        _ => 1.0 / (1.0 + libm::expf(-stretch * logit(rate))),
    };
    (stretched(from) - stretched(to)).max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Options;
    use crate::game::Size;

    #[test]
    fn a_stretch_magnifies_a_fall_in_an_even_game_and_not_in_a_decided_one() {
        assert!((severity(0.55, 0.5, 1.0) - 0.05).abs() < 1e-5);
        assert!(severity(0.55, 0.5, 4.0) > MISTAKE);
        assert!(severity(0.97, 0.9, 4.0) < 0.01);
        assert_eq!([severity(1.0, 0.0, 2.0), severity(0.4, 0.6, 2.0)], [1.0, 0.0]);
    }

    #[test]
    fn only_a_large_board_is_stretched() {
        let engine = Engine::new(Options { threads: 1, ..Options::default() }).unwrap();
        let stretch =
            |side| stretches(&engine, [Position::new(Size::square(side).unwrap())].iter())[0];
        assert!(stretch(7) == 1.0 && stretch(27) > 1.0);
    }
}
