//! Referees one game. Engines are only ever told of stones, since they disagree on what a swap is.

use std::time::Duration;

use super::played::{Thought, Usage};
use super::player::{Player, Trouble};
use super::{Ending, Played, Settings};
use crate::game::{ByColor, Cell, Color, Game, Move};
use crate::knowledge::winning_connection;

/// Plays game `number` from a legal opening. Returns `None` if the match was stopped meanwhile.
pub(super) fn play_game(
    settings: &Settings,
    number: u64,
    opening: &[Move],
    players: ByColor<&mut Player<'_>>,
) -> Option<Played> {
    let names = ByColor::from_fn(|color| players[color].name.to_owned());
    let mut referee = Referee {
        settings,
        players,
        game: Game::new(settings.size),
        times: ByColor::default(),
        thoughts: Vec::new(),
    };
    let (winner, ending, fault) = match referee.conduct(opening) {
        Ok((winner, ending)) => (winner, ending, None),
        Err((loser, Trouble::Fault(ending, what))) => (loser.opponent(), ending, Some(what)),
        Err((_, Trouble::Stopped)) => return None,
    };
    let moves = referee.game.moves().map(|(_, played)| played).collect();
    let usage = ByColor::from_fn(|color| usage(&referee.times[color]));
    let (opening, thoughts) = (opening.len(), referee.thoughts);
    Some(Played { number, names, moves, opening, thoughts, winner, ending, fault, usage })
}

fn seconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}

fn usage(times: &[Duration]) -> Usage {
    Usage {
        seconds: seconds(times.iter().sum()),
        moves: times.len() as u64,
        longest: times.iter().copied().max().map_or(0.0, seconds),
    }
}

struct Referee<'a, 'p> {
    settings: &'a Settings,
    players: ByColor<&'a mut Player<'p>>,
    game: Game,
    times: ByColor<Vec<Duration>>,
    thoughts: Vec<Thought>,
}

impl Referee<'_, '_> {
    /// The winner and how it won, or else the colour that is in trouble.
    fn conduct(&mut self, opening: &[Move]) -> Result<(Color, Ending), (Color, Trouble)> {
        for &played in opening {
            self.game.play(self.game.position().to_move(), played).expect("openings are legal");
        }
        self.tell_position(|player| player.new_game())?;
        loop {
            let mover = self.game.position().to_move();
            let played = self.take_turn(mover).map_err(|trouble| (mover, trouble))?;
            if let Some(winner) = self.game.position().winner() {
                return Ok((winner, Ending::Connection));
            }
            let other = mover.opponent();
            match played {
                Move::Place(cell) => {
                    self.players[other].play(mover, cell).map_err(|trouble| (other, trouble))?;
                }
                Move::SwapPieces => self.tell_position(|player| player.clear_board())?,
                _ => return Ok((other, Ending::Resignation)),
            }
            let may_adjudicate =
                self.settings.adjudicate && !(self.settings.swap && self.game.can_swap());
            if let Some((winner, _)) =
                may_adjudicate.then(|| winning_connection(self.game.position())).flatten()
            {
                return Ok((winner, Ending::Proof));
            }
        }
    }

    /// Gets the mover's move, and plays it unless it is a resignation.
    fn take_turn(&mut self, mover: Color) -> Result<Move, Trouble> {
        let chosen = self.players[mover].choose(mover, &mut self.times[mover])?;
        let illegal =
            |why: &str| Trouble::Fault(Ending::Illegal, format!("played {chosen}: {why}"));
        let played = match chosen {
            Move::Place(_) => chosen,
            Move::Resign | Move::Forfeit => return Ok(Move::Resign),
            Move::Pass => return Err(illegal("a match has no passes")),
            _ if !self.settings.swap => return Err(illegal("the swap rule is off")),
            // Either word takes over the first stone.
            Move::SwapPieces | Move::SwapSides => Move::SwapPieces,
        };
        let win_rate = self.players[mover].win_rate()?;
        self.game.play(mover, played).map_err(|error| illegal(&error.to_string()))?;
        let seconds = self.times[mover].last().copied().map_or(0.0, seconds);
        self.thoughts.push(Thought { seconds, win_rate });
        Ok(played)
    }

    /// Empties both engines' boards with `clear`, and puts the stones on them in the order of play.
    fn tell_position(
        &mut self,
        clear: impl Fn(&mut Player<'_>) -> Result<(), Trouble>,
    ) -> Result<(), (Color, Trouble)> {
        let mut stones = Vec::new();
        for (color, played) in self.game.moves() {
            let swapped = || stones.pop().map(|(_, first)| Cell::mirrored(first));
            let cell = played.cell().or_else(swapped);
            stones.extend(cell.map(|cell| (color, cell)));
        }
        Color::BOTH.into_iter().try_for_each(|side| {
            let player = &mut *self.players[side];
            clear(player)
                .and_then(|()| {
                    stones.iter().try_for_each(|&(color, cell)| player.play(color, cell))
                })
                .map_err(|trouble| (side, trouble))
        })
    }
}
