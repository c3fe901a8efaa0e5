//! A report over many reviewed games.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::{Review, ReviewedMove};
use crate::game::{Color, Move};
use crate::record::Record;

/// A move is accurate below this severity.
const ACCURATE: f32 = 0.05;
const MOST_COSTLIEST: usize = 10;
/// The phases, each up to a share of the board that is filled.
const PHASES: [(&str, f32); 3] = [("opening", 0.1), ("middle game", 0.25), ("endgame", f32::MAX)];

#[derive(Default, Serialize)]
pub(crate) struct Statistics {
    games: usize,
    by_color: BTreeMap<Color, Score>,
    /// By the board and the first move. Without a player, they are Black's.
    by_opening: BTreeMap<String, Score>,
    by_phase: BTreeMap<&'static str, Score>,
    costliest: Vec<Costly>,
}

#[derive(Default, Serialize)]
struct Score {
    games: usize,
    wins: usize,
    losses: usize,
    /// Those that were the player's own choice, in a game that was not proven lost.
    moves: usize,
    mistakes: usize,
    /// The share of the moves that were accurate.
    accuracy: Option<f32>,
    #[serde(skip)]
    accurate: usize,
}

#[derive(Serialize)]
struct Costly {
    game: usize,
    number: usize,
    color: Color,
    player: Option<String>,
    #[serde(rename = "move")]
    played: Move,
    best: Option<Move>,
    severity: f32,
    threw_win: bool,
}

impl Score {
    fn add<'a>(&mut self, won: Option<bool>, moves: impl Iterator<Item = &'a ReviewedMove>) {
        self.games += 1;
        self.wins += usize::from(won == Some(true));
        self.losses += usize::from(won == Some(false));
        for judged in moves {
            self.moves += 1;
            self.mistakes += usize::from(judged.mistake);
            self.accurate += usize::from(judged.severity < ACCURATE);
        }
        self.accuracy = (self.moves > 0).then(|| self.accurate as f32 / self.moves as f32);
    }
}

fn phase(judged: &ReviewedMove) -> &'static str {
    let filled = judged.after.stone_count() as f32 / judged.after.size().area() as f32;
    PHASES[PHASES.partition_point(|&(_, most)| most < filled)].0
}

impl Statistics {
    /// Counts the moves of `colors` in game number `game`.
    pub fn add(&mut self, game: usize, record: &Record, review: &Review, colors: &[Color]) {
        self.games += 1;
        let first = record
            .whole_game()
            .moves()
            .next()
            .map(|(_, first)| format!("{} {first}", record.size()));
        for &color in colors {
            let won = record.winner().map(|winner| winner == color);
            let own = review.moves.iter().filter(|judged| {
                let is_choice =
                    !judged.imposed && !matches!(judged.played, Move::Resign | Move::Forfeit);
                judged.color == color && is_choice && judged.proven_before != Some(color.opponent())
            });
            self.by_color.entry(color).or_default().add(won, own.clone());
            if let Some(first) = first.clone().filter(|_| color == colors[0]) {
                self.by_opening.entry(first).or_default().add(won, own.clone());
            }
            for (name, _) in PHASES {
                let mut moves = own.clone().filter(|&judged| phase(judged) == name).peekable();
                if moves.peek().is_some() {
                    self.by_phase.entry(name).or_default().add(won, moves);
                }
            }
            self.costliest.extend(own.filter(|judged| judged.mistake).map(|judged| {
                let &ReviewedMove { number, played, best, severity, threw_win, .. } = judged;
                let player = record.player(color).map(str::to_owned);
                Costly { game, number, color, player, played, best, severity, threw_win }
            }));
        }
        self.costliest.sort_by(|a, b| b.severity.total_cmp(&a.severity));
        self.costliest.truncate(MOST_COSTLIEST);
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = |title: &str, rows: Vec<(&str, &Score)>| {
            writeln!(f, "{title:<18} games   won  lost  moves  mistakes  accuracy")?;
            for (name, Score { games, wins, losses, moves, mistakes, accuracy, .. }) in rows {
                let accuracy =
                    accuracy.map_or("-".to_owned(), |share| format!("{:.0}%", 100.0 * share));
                writeln!(
                    f,
                    "  {name:<16} {games:5} {wins:5} {losses:5} {moves:6} {mistakes:9} {accuracy:>9}"
                )?;
            }
            writeln!(f)
        };
        let colors = self.by_color.iter().map(|(color, score)| (color.title(), score));
        table("By colour", colors.collect())?;
        let mut openings: Vec<_> =
            self.by_opening.iter().map(|(name, score)| (&name[..], score)).collect();
        openings.sort_by_key(|(_, score)| std::cmp::Reverse(score.games));
        table("By opening", openings)?;
        let phases = PHASES.iter().filter_map(|&(name, _)| Some((name, self.by_phase.get(name)?)));
        table("By phase", phases.collect())?;
        write!(f, "The costliest moves{}", if self.costliest.is_empty() { ": none" } else { "" })?;
        for Costly { game, number, color, played, best, severity, threw_win, .. } in &self.costliest
        {
            let cost = if *threw_win {
                "threw a won game".to_owned()
            } else {
                format!("severity {severity:.2}")
            };
            write!(f, "\n  game {game}, move {number}: {} {played}, {cost}", color.title())?;
            best.iter().try_for_each(|best| write!(f, "; {best} is better"))?;
        }
        Ok(())
    }
}
