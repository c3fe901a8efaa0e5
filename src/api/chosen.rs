//! The game and the position that a command or a request is about.

use std::borrow::Cow;
use std::num::NonZeroUsize;

use anyhow::{Context, bail, ensure};

use crate::game::{Color, Game};
use crate::record::{NodeId, Record, play_move_list};
use crate::review::Terms;

/// Which position of a record is meant.
pub(crate) struct Place {
    pub moves: Option<usize>,
    pub to_move: Option<Color>,
    pub then: Option<String>,
}

/// The only game, or the one that `game` names, with its number. `flag` is how to name one.
pub(crate) fn only_game<T>(
    mut games: impl Iterator<Item = T>,
    game: Option<NonZeroUsize>,
    flag: &str,
) -> anyhow::Result<(T, usize)> {
    let number = game.map_or(1, NonZeroUsize::get);
    let before = games.by_ref().take(number - 1).count();
    let found = games
        .next()
        .with_context(|| format!("there is no game {number}: the input has {before}"))?;
    if game.is_none()
        && let more @ 1.. = games.count()
    {
        bail!("the input has {} games: choose one with {flag}", more + 1);
    }
    Ok((found, number))
}

/// One game of the input.
pub(crate) struct Chosen {
    /// Its place in the input, counted from 1.
    pub number: usize,
    /// Whether the command goes through several games, and should say which this is.
    pub one_of_many: bool,
    pub record: Record,
    /// The node that `--move` asks for, or else the one that the record shows: as a rule its last.
    pub node: NodeId,
    /// The game up to that node.
    pub game: Game,
    is_cut: bool,
    is_changed: bool,
}

impl Chosen {
    pub fn new(mut record: Record, number: usize, place: &Place) -> anyhow::Result<Chosen> {
        let mut node = record.node_after(place.moves)?;
        let mut game = record.game_at(node);
        let is_changed = place.to_move.is_some() || place.then.is_some();
        if is_changed {
            game.give_turn_to(place.to_move.unwrap_or(game.position().to_move()));
            play_move_list(&mut game, place.then.as_deref().unwrap_or(""))
                .context("the moves to play on")?;
            record = record.with_game(&game);
            node = record.node_after(None)?;
        }
        let is_cut = place.moves.is_some();
        Ok(Chosen { number, one_of_many: false, record, node, game, is_cut, is_changed })
    }

    /// The game to its end, unless the user named a position: a link may show one in mid-game.
    pub fn whole_game(&self) -> Game {
        if self.is_cut || self.is_changed { self.game.clone() } else { self.record.whole_game() }
    }

    /// The whole record, or only the line to the position after a number of moves.
    pub fn cut_record(&self) -> Cow<'_, Record> {
        if self.is_cut {
            Cow::Owned(self.record.line_to(self.node))
        } else {
            Cow::Borrowed(&self.record)
        }
    }

    /// The terms of its review, which the user may add to.
    pub fn terms(&self, swap_rule: bool, from: Option<NonZeroUsize>) -> anyhow::Result<Terms> {
        let mut terms = Terms::of(&self.record);
        terms.swap_rule |= swap_rule;
        if let Some(from) = from {
            let count = self.whole_game().moves().count();
            ensure!(from.get() <= count, "there is no move {from}: the game has {count}");
            terms.first = from.get();
        }
        Ok(terms)
    }

    /// A result for JSON, with the game's number among its fields.
    pub fn numbered(&self, result: impl serde::Serialize) -> impl serde::Serialize {
        #[derive(serde::Serialize)]
        struct Numbered<T> {
            game: usize,
            #[serde(flatten)]
            result: T,
        }
        Numbered { game: self.number, result }
    }

    /// A result as text, under the game's number if there are several.
    pub fn headed(&self, text: &str) -> String {
        if self.one_of_many { format!("Game {}\n{text}\n", self.number) } else { text.to_owned() }
    }
}
