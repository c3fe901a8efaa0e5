//! When a search stops.

use std::time::Duration;

use super::Limits;
use super::clock::STRETCH;
use crate::search::{RootMove, RootView};

/// Before this many the rate is unknown, and the root may not have had its search for connections.
const LEAST_NEW_VISITS: u64 = 32;
/// A move that looks obvious still gets a tenth of the usual time, since the network may be wrong.
const LEAST_DOUBT: f64 = 0.1 / STRETCH;

/// The limits of one search under way. Its times count from the start of the analysis.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    limits: Limits,
    /// A move's time may go to several searches, and the rate is that of this one.
    began: Duration,
    kept_visits: u64,
    pub most_visits: u64,
}

impl Pace {
    pub fn new(limits: Limits, root: &RootView, now: Duration) -> Pace {
        // A new root's own evaluation is the first of the visits.
        let kept_visits = root.visits() - 1;
        let most_visits = kept_visits.saturating_add(limits.visits.unwrap_or(u64::MAX));
        Pace { limits, began: now, kept_visits, most_visits }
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
            let race = Race::of(&root.ranked_moves());
            // Only a clock that lets a move overrun keeps the saved time for later moves.
            let is_enough =
                usual_time < time && race.visits >= visits_in(usual_time) * STRETCH * race.doubt;
            if is_enough || race.lead > visits_in(left) {
                return None;
            }
        }
        Some(left)
    }
}

/// How the root's unproven moves stand against each other.
struct Race {
    /// Those kept from earlier searches count too.
    visits: f64,
    /// Of the most visited move, and endless if there is no other.
    lead: f64,
    /// From 0 to 1. It is high where the best move has few of the visits and the game is even.
    doubt: f64,
}

impl Race {
    fn of(best_first: &[RootMove]) -> Race {
        let open = || best_first.iter().filter(|found| found.wins.is_none());
        let mut counts: Vec<_> = open().map(|found| found.visits as f64).collect();
        counts.sort_by(|a, b| b.total_cmp(a));
        let visits: f64 = counts.iter().sum();
        let (Some(best), [most, second, ..]) = (open().next(), &counts[..]) else {
            return Race { visits, lead: f64::INFINITY, doubt: 0.0 };
        };
        let rivals_share = 1.0 - best.visits as f64 / visits.max(1.0);
        let variance = 1.0 - f64::from(best.value.unwrap_or(0.0)).powi(2);
        let doubt = (rivals_share * variance).sqrt().max(LEAST_DOUBT);
        Race { visits, lead: most - second, doubt }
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
        assert_eq!((race.visits, race.lead, race.doubt), (1000.0, 500.0, 0.5));
    }

    #[test]
    fn the_lead_is_over_the_runner_up_and_endless_without_one() {
        assert_eq!(race(&[(50, 0.0), (1000, 0.2), (200, 0.1)]).lead, 800.0);
        assert_eq!(race(&[(1, 0.0)]).lead, f64::INFINITY);
    }
}
