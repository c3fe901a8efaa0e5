//! When a search stops.

use std::time::{Duration, Instant};

use super::{Options, POLL};
use crate::search::{RootMove, RootView};

/// For a search that is given no limit at all.
const DEFAULT_TIME: Duration = Duration::from_secs(3);
/// A runner-up with this share of the leader's visits is a close rival.
const CLOSE_SHARE: f64 = 0.6;
/// A rival's better value counts once it has this share of the leader's visits.
const CREDIBLE_SHARE: f64 = 0.1;

/// What a search may use. Its time counts from when the limits were made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub start: Instant,
    /// New visits.
    pub visits: Option<u64>,
    /// Never overstepped.
    pub time: Option<Duration>,
    /// Set where only the best move matters. Unless that is unsettled the search ends after this
    /// long, and it ends sooner once the leader cannot be caught.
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
        let elapsed = self.limits.start.elapsed();
        let mut end = time;
        // With a limit of visits the result should not depend on the machine's speed.
        if let (Some(usual_time), None) = (self.limits.usual_time, self.limits.visits) {
            let race = Race::of(root.moves());
            if race.is_settled {
                end = usual_time;
            }
            let new_visits = root.visits().saturating_sub(self.kept_visits) as f64;
            let visits_to_come =
                new_visits * end.saturating_sub(elapsed).div_duration_f64(self.began.elapsed());
            // Before that the rate is unknown, and the root may not have had its harder look.
            if new_visits >= 32.0 && race.lead > visits_to_come {
                return None;
            }
        }
        end.checked_sub(elapsed).map(|left| left.min(POLL))
    }
}

/// How the root's moves stand against the most visited one.
struct Race {
    /// In visits, and endless if there is no other move.
    lead: f64,
    is_settled: bool,
}

impl Race {
    fn of(moves: impl Iterator<Item = RootMove>) -> Race {
        let mut moves: Vec<_> = moves.filter(|found| found.wins.is_none()).collect();
        moves.sort_by_key(|found| std::cmp::Reverse(found.visits));
        let [leader, runner_up, ..] = moves[..] else {
            return Race { lead: f64::INFINITY, is_settled: true };
        };
        let share = |rival: &RootMove| rival.visits as f64 / leader.visits as f64;
        let is_threat = |rival: &RootMove| {
            share(rival) > CLOSE_SHARE
                || share(rival) > CREDIBLE_SHARE && rival.value > leader.value
        };
        Race {
            lead: (leader.visits - runner_up.visits) as f64,
            is_settled: !moves[1..].iter().any(is_threat),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Cell;

    fn race(moves: &[(u64, f32)]) -> Race {
        Race::of(moves.iter().map(|&(visits, value)| RootMove {
            cell: Cell::at(0, 0),
            visits,
            value: Some(value),
            prior: 0.1,
            wins: None,
        }))
    }

    #[test]
    fn a_close_or_a_better_valued_rival_unsettles_the_race() {
        assert!(race(&[(1000, 0.2), (200, 0.1), (3, 0.9)]).is_settled);
        assert!(!race(&[(1000, 0.2), (800, 0.1)]).is_settled);
        assert!(!race(&[(200, 0.3), (1000, 0.2)]).is_settled);
    }

    #[test]
    fn the_lead_is_over_the_runner_up_and_endless_without_one() {
        assert_eq!(race(&[(50, 0.0), (1000, 0.2), (200, 0.1)]).lead, 800.0);
        assert_eq!(race(&[(1, 0.0)]).lead, f64::INFINITY);
    }
}
