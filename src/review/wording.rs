//! A review's findings in words, the same in the terminal, in SGF and on the page.

use super::{Review, ReviewedMove};
use crate::game::{Color, Move, Size};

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
    let range = match review.moves[0].number {
        1 => String::new(),
        first => format!(" from move {first} on"),
    };
    format!("Mistakes{range}: {proven} proven, {} estimated. {proof}", all - proven)
}

/// Where the loser threw the game away.
pub(crate) fn turning_point(review: &Review) -> String {
    match review.moves.iter().find(|judged| Some(judged.number) == review.thrown_at) {
        Some(ReviewedMove { number, color, played, verdict, .. }) => {
            format!(
                "Thrown at move {number}, {} {played}. {}",
                color.title(),
                verdict.as_deref().unwrap_or("")
            )
        }
        None => "No one mistake lost the game.".to_owned(),
    }
}

const CAUTIONS: [&str; 2] = [
    "The network is unsure in the opening on this board, so trust its early estimates little.",
    "The network is weak on boards this large, so its estimates are rough and miss much.",
];

/// How far to trust the estimates, where the network is known to be weak.
pub(crate) fn caution(size: Size) -> Option<&'static str> {
    match size.width().max(size.height()) {
        ..=9 => None,
        10..=13 => Some(CAUTIONS[0]),
        _ => Some(CAUTIONS[1]),
    }
}

pub(super) const SIGNATURE: &str = "Review by hein";

pub(super) fn review_heading(review: &Review) -> String {
    let caution = review.caution.map(|line| format!("\n{line}")).unwrap_or_default();
    format!("{SIGNATURE}. {}{caution}", summary(review))
}

/// It lists the moves, so that a later review can tell whether the user has added any.
pub(super) fn variation_note(moves: impl Iterator<Item = Move>) -> String {
    moves.fold("hein's line:".to_owned(), |note, played| format!("{note} {played}"))
}

/// Every sentence that a review has ever written into a comment, with `_` for a colour, a number
/// or a move.
const OWN_SENTENCES: [&str; 12] = [
    SIGNATURE,
    "Mistakes _ proven _ estimated",
    "Mistakes from move _ on _ proven _ estimated",
    "The game is proven from move _ on",
    "The game has no moves",
    "The game's last position is not proven",
    "_ has a proven win",
    "_ _ (estimate)",
    "Proven mistake it threw a won game away",
    "Proven mistake it threw a won game away _ wins",
    "Estimated mistake it lost _ of the win rate",
    "Estimated mistake it lost _ of the win rate _ is better",
];

/// Whether a line of a comment is a review's, with nothing of the user's in it.
pub(super) fn is_own_line(line: &str) -> bool {
    let is_own = |sentence: &str| {
        let words = sentence.split(' ').map(|word| word.trim_end_matches([':', ',', ';', '%']));
        let shape = words.map(|word| {
            let varies = matches!(word, "Black" | "White")
                || word.parse::<usize>().is_ok()
                || word.parse::<Move>().is_ok();
            if varies { "_" } else { word }
        });
        OWN_SENTENCES.contains(&shape.collect::<Vec<_>>().join(" ").as_str())
    };
    CAUTIONS.contains(&line)
        || line.strip_suffix('.').is_some_and(|line| line.split(". ").all(is_own))
}
