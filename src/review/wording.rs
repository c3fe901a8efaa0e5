//! A review's findings in words, the same in the terminal, in SGF and on the page.

use super::{Review, ReviewedMove};
use crate::game::Color;

/// An estimate never reads as 0% or 100%: those are for proofs.
pub(crate) fn percent(rate: f32) -> String {
    format!("{:.0}%", (100.0 * rate).clamp(1.0, 99.0))
}

/// Who stands better.
pub(crate) fn outlook(black_win_rate: f32, proven: Option<Color>) -> String {
    match proven {
        Some(winner) => format!("{} has a proven win", winner.title()),
        None if black_win_rate >= 0.5 => format!("Black {} (estimate)", percent(black_win_rate)),
        None => format!("White {} (estimate)", percent(1.0 - black_win_rate)),
    }
}

/// What was wrong with a move, if it was a mistake.
pub(crate) fn verdict(judged: &ReviewedMove) -> Option<String> {
    let better = judged.better();
    if judged.threw_win {
        let kept = better.map(|better| format!("; {better} wins")).unwrap_or_default();
        return Some(format!("Proven mistake: it threw a won game away{kept}."));
    }
    let better = better.map(|better| format!("; {better} is better")).unwrap_or_default();
    judged.mistake.then(|| {
        format!("Estimated mistake: it lost {} of the win rate{better}.", percent(judged.loss))
    })
}

pub(crate) fn summary(review: &Review) -> String {
    let count = |wanted: fn(&ReviewedMove) -> bool| {
        review.moves.iter().filter(|judged| wanted(judged)).count()
    };
    let (proven, all) = (count(|judged| judged.threw_win), count(|judged| judged.mistake));
    let proof = match review.proven_from {
        Some(number) => format!("The game is proven from move {number} on."),
        None if review.moves.is_empty() => return "The game has no moves.".to_owned(),
        None => "The game's last position is not proven.".to_owned(),
    };
    format!("Mistakes: {proven} proven, {} estimated. {proof}", all - proven)
}
