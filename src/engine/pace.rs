//! When a search stops.

use std::time::Duration;

use super::Limits;
use super::clock::STRETCH;
use crate::search::{RootMove, RootView, TRUSTED_SHARE, doubt};

/// Before this many the rate is unknown, and the root may not have had its search for connections.
const LEAST_NEW_VISITS: u64 = 32;
/// A move that looks obvious still gets a tenth of the usual time, since the network may be wrong.
const LEAST_DOUBT: f64 = 0.1 / STRETCH;

/// The limits of one search under way. Its times count from the start of the analysis.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    limits: Limits,
    /// When the root was made.
    began: Duration,
    kept_visits: u64,
    pub most_visits: u64,
}

impl Pace {
    pub fn new(limits: Limits, root: &RootView) -> Pace {
        // A new root's own evaluation is the first of the visits.
        let kept_visits = root.visits() - 1;
        let most_visits = kept_visits.saturating_add(limits.visits.unwrap_or(u64::MAX));
        Pace { limits, began: Duration::ZERO, kept_visits, most_visits }
    }

    /// Counts afresh if a root that had this many visits has been proven lost, and made anew.
    pub fn go_on_from(&mut self, visits: u64, root: &RootView, now: Duration) {
        if root.visits() < visits {
            *self = Pace { began: now, ..Pace::new(self.limits, root) };
        }
    }

    /// How long the search may go on, or `None` if it should stop.
    pub fn time_left(&self, root: &RootView, now: Duration) -> Option<Duration> {
        let Some(time) = self.limits.time else {
            return Some(Duration::MAX);
        };
        let left = time.checked_sub(now)?;
        let new_visits = root.visits().saturating_sub(self.kept_visits);
        // With a limit of visits the result should not depend on the machine's speed.
        if let (Some(usual_time), None) = (self.limits.usual_time, self.limits.visits)
            && new_visits >= LEAST_NEW_VISITS
        {
            let visits_in = |span: Duration| {
                new_visits as f64 * span.div_duration_f64(now.saturating_sub(self.began))
            };
            let moves = root.ranked_moves();
            let race = Race::of(&moves);
            // Only a clock that lets a move overrun keeps the saved time for later moves.
            let is_enough =
                usual_time < time && race.visits >= visits_in(usual_time) * STRETCH * race.doubt;
            if is_enough || is_decided(&moves, visits_in(left) as u64) {
                return None;
            }
        }
        Some(left)
    }
}

/// Whether the first move would still be chosen after more visits, wherever they went. A rival has
/// to be well tried to be chosen, and then to have the better lower bound.
fn is_decided(best_first: &[RootMove], visits_left: u64) -> bool {
    let mut open = best_first.iter().filter(|found| found.wins.is_none());
    let visits: u64 = open.clone().map(|found| found.visits).sum();
    let Some(leader) = open.next() else { return true };
    let to_beat = leader.value.unwrap_or(-1.0) - doubt(leader.visits);
    open.all(|rival| {
        let most = rival.visits.saturating_add(visits_left);
        let stays_untrusted = most < visits.saturating_add(visits_left) / TRUSTED_SHARE;
        // Short of a change of mind, which would take the lead in visits, a value moves little.
        let hope = rival.value.unwrap_or(-1.0) + doubt(visits / TRUSTED_SHARE) - doubt(most);
        stays_untrusted || most < leader.visits && hope < to_beat
    })
}

/// How the root's unproven moves stand against each other.
struct Race {
    /// Those kept from earlier searches count too.
    visits: f64,
    /// From 0 to 1. It is high where the best move has few of the visits and the game is even.
    doubt: f64,
}

impl Race {
    fn of(best_first: &[RootMove]) -> Race {
        let mut open = best_first.iter().filter(|found| found.wins.is_none());
        let visits: f64 = open.clone().map(|found| found.visits as f64).sum();
        let (Some(best), Some(_)) = (open.next(), open.next()) else {
            return Race { visits, doubt: 0.0 };
        };
        let rivals_share = 1.0 - best.visits as f64 / visits.max(1.0);
        let variance = 1.0 - f64::from(best.value.unwrap_or(0.0)).powi(2);
        Race { visits, doubt: (rivals_share * variance).sqrt().max(LEAST_DOUBT) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Cell;

    fn unproven(&(visits, value): &(u64, f32)) -> RootMove {
        RootMove { cell: Cell::at(0, 0), visits, value: Some(value), prior: 0.1, wins: None }
    }

    fn race(moves: &[(u64, f32)]) -> Race {
        Race::of(&moves.iter().map(unproven).collect::<Vec<_>>())
    }

    #[test]
    fn doubt_grows_with_the_rivals_visits_and_shrinks_as_the_game_tilts() {
        assert_eq!(race(&[(750, 0.0), (250, 0.0)]).doubt, 0.5);
        assert!(race(&[(250, 0.0), (750, -0.1)]).doubt > 0.8);
        for value in [-0.9, 0.9] {
            assert!(race(&[(750, value), (250, -1.0)]).doubt < 0.25);
        }
    }

    #[test]
    fn an_obvious_move_and_a_decided_game_keep_some_doubt() {
        assert_eq!(race(&[(40, 0.0), (0, 0.0)]).doubt, LEAST_DOUBT);
        assert_eq!(race(&[(750, 1.0), (250, 1.0)]).doubt, LEAST_DOUBT);
    }

    #[test]
    fn a_refuted_move_is_out_of_the_race() {
        let refuted = RootMove { wins: Some(false), ..unproven(&(5000, -1.0)) };
        let race = Race::of(&[unproven(&(750, 0.0)), unproven(&(250, 0.0)), refuted]);
        assert_eq!((race.visits, race.doubt), (1000.0, 0.5));
    }

    #[test]
    fn a_move_is_decided_only_when_no_rival_can_be_chosen() {
        let decided = |moves: &[(u64, f32)], left| {
            is_decided(&moves.iter().map(unproven).collect::<Vec<_>>(), left)
        };
        assert!(decided(&[(1, 0.0)], u64::MAX));
        assert!(decided(&[(1000, 0.2), (200, -0.1)], 700));
        assert!(!decided(&[(1000, 0.2), (200, -0.1)], 900));
        // Far behind in visits, but its bound is close, or it is better and nearly trusted.
        assert!(!decided(&[(1000, 0.2), (200, 0.18)], 100));
        assert!(!decided(&[(1000, 0.2), (90, 0.6)], 100));
        assert!(decided(&[(1000, 0.2), (20, 0.6)], 50));
    }
}
