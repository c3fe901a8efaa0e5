//! When a search stops.

use std::time::{Duration, Instant};

use super::clock::STRETCH;
use super::{Options, POLL};
use crate::search::{RootMove, RootView};

/// For a search that is given no limit at all.
const DEFAULT_TIME: Duration = Duration::from_secs(3);
/// Before this many the rate is unknown, and the root may not have had its harder look.
const LEAST_NEW_VISITS: u64 = 32;
/// A move that looks obvious still gets a tenth of the usual time, since the network may be wrong.
const LEAST_DOUBT: f64 = 0.1 / STRETCH;

/// What a search may use. Its time counts from when the limits were made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub start: Instant,
    /// New visits.
    pub visits: Option<u64>,
    /// Never overstepped.
    pub time: Option<Duration>,
    /// Set where only the best move matters, so the search ends once the leader cannot be caught.
    /// If it is less than `time`, the search takes a multiple of it that grows with its doubt.
    pub usual_time: Option<Duration>,
}

impl Limits {
    pub fn none() -> Limits {
        Limits { start: Instant::now(), visits: None, time: None, usual_time: None }
    }

    /// The limits that the options name, which may be none.
    pub fn named_in(options: &Options) -> Limits {
        Limits {
            visits: Some(options.visits).filter(|&visits| visits > 0),
            time: Some(Duration::from_secs_f64(options.time)).filter(|_| options.time > 0.0),
            ..Limits::none()
        }
    }

    /// The limits that the options name, or else the default time.
    pub fn of(options: &Options) -> Limits {
        let named = Limits::named_in(options);
        Limits { time: named.time.or(named.visits.is_none().then_some(DEFAULT_TIME)), ..named }
    }

    /// A share of what these limits allow, counted from now, for a search whose value matters.
    pub fn part(&self, share: f64) -> Limits {
        let time = self.usual_time.or(self.time);
        Limits {
            visits: self.visits.map(|visits| ((visits as f64 * share) as u64).max(1)),
            time: time
                .map(|time| time.mul_f64(share).min(time.saturating_sub(self.start.elapsed()))),
            ..Limits::none()
        }
    }

    /// The same limits with less time.
    pub fn scaled(&self, share: f64) -> Limits {
        let time = self.usual_time.or(self.time).map(|time| time.mul_f64(share));
        Limits { time, usual_time: self.usual_time.and(time), ..*self }
    }

    pub fn is_out_of_time(&self) -> bool {
        self.time.is_some_and(|time| self.start.elapsed() >= time)
    }

    pub(super) fn pace(self, root: &RootView) -> Pace {
        // A new root's own evaluation is the first of the visits.
        let kept_visits = root.visits() - 1;
        Pace {
            limits: self,
            began: Instant::now(),
            kept_visits,
            most_visits: self.visits.map_or(u64::MAX, |visits| kept_visits + visits),
        }
    }
}

/// The limits of one search under way.
pub(super) struct Pace {
    limits: Limits,
    /// A move's time may go to several searches, and the rate is that of this one.
    began: Instant,
    kept_visits: u64,
    pub most_visits: u64,
}

impl Pace {
    /// How soon to look at the search again, or `None` if it should stop.
    pub fn next_look(&self, root: &RootView) -> Option<Duration> {
        let Some(time) = self.limits.time else {
            return Some(POLL);
        };
        let left = time.checked_sub(self.limits.start.elapsed())?;
        let new_visits = root.visits().saturating_sub(self.kept_visits);
        // With a limit of visits the result should not depend on the machine's speed.
        if let (Some(usual_time), None) = (self.limits.usual_time, self.limits.visits)
            && new_visits >= LEAST_NEW_VISITS
        {
            let visits_in =
                |span: Duration| new_visits as f64 * span.div_duration_f64(self.began.elapsed());
            let race = Race::of(&root.ranked_moves());
            // Only a clock that lets a move overrun keeps the saved time for later moves.
            let is_enough =
                usual_time < time && race.visits >= visits_in(usual_time) * STRETCH * race.doubt;
            if is_enough || race.lead > visits_in(left) {
                return None;
            }
        }
        Some(left.min(POLL))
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
