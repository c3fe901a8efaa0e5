//! Shares the games of a match out among workers.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

use super::child::Orphanage;
use super::player::Player;
use super::schedule::{Fixture, Schedule};
use super::{Folder, MatchError, Played, Settings, Tally, referee};
use crate::game::{ByColor, Move};
use crate::store::Shard;

/// One process's part in a match.
pub(crate) struct Run<'a> {
    pub settings: &'a Settings,
    pub shard: Shard,
    /// How many games are played side by side.
    pub concurrency: usize,
    pub folder: Option<&'a Folder>,
    /// Raised by anyone to end the run. Unfinished games are dropped.
    pub stop: &'a AtomicBool,
}

impl Run<'_> {
    /// The number of games in this shard.
    pub fn length(&self) -> u64 {
        Schedule::new(self.settings).fixtures(self.shard).count() as u64
    }

    /// Plays the games that the folder lacks, until a sequential test has its verdict.
    /// `progress` is called at the start, and with each new game. No child process is left when
    /// this returns or unwinds.
    pub fn play(
        &self,
        progress: impl Fn(Option<&Played>, &Tally) + Sync,
    ) -> Result<Tally, MatchError> {
        let finished = self.folder.map_or(Ok(Vec::new()), |folder| folder.games(self.settings))?;
        let tally = Tally::of(self.settings, &finished);
        if tally.has_verdict() {
            return Ok(tally);
        }
        progress(None, &tally);
        let schedule = Schedule::new(self.settings);
        let (jobs, tally) = (Mutex::new(self.jobs(&schedule, &finished)), Mutex::new(tally));
        let next_job = || jobs.lock().ok()?.next();
        let count = |played: &Played| {
            let mut tally = tally.lock().unwrap_or_else(PoisonError::into_inner);
            tally.add(played);
            progress(Some(played), &tally);
            self.stop.fetch_or(tally.has_verdict(), Ordering::Relaxed);
        };

        let adjustments = |round, engine| {
            let tally = tally.lock().unwrap_or_else(PoisonError::into_inner);
            tally.tuner.as_ref().map_or_else(Vec::new, |tuner| tuner.commands(round, engine))
        };

        let _orphanage = Orphanage::open();
        thread::scope(|scope| {
            let worker =
                || stop_on_failure(self.stop, || self.work(&next_job, &adjustments, &count));
            let workers = stop_on_failure(self.stop, || {
                Ok((0..self.concurrency).map(|_| scope.spawn(worker)).collect::<Vec<_>>())
            })?;
            workers.into_iter().try_for_each(|worker| {
                worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })?;
        Ok(tally.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    /// The games still to play, with their openings, each of which is made when first needed.
    fn jobs(&self, schedule: &Schedule, finished: &[Played]) -> impl Iterator<Item = Job> {
        let done: BTreeSet<u64> = finished.iter().map(|game| game.number).collect();
        // Another release may make other openings, so a begun round keeps the one that it has.
        let mut openings: BTreeMap<u64, Vec<Move>> = finished
            .iter()
            .map(|game| (schedule.fixture(game.number).round, game.moves[..game.opening].to_vec()))
            .collect();
        let fixtures = schedule.fixtures(self.shard);
        fixtures.filter(move |fixture| !done.contains(&fixture.number)).map(move |fixture| {
            let opening = match openings.entry(fixture.round) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(slot) => slot.insert(self.settings.opening(fixture.round)?),
            };
            Ok((fixture, opening.clone()))
        })
    }

    fn work(
        &self,
        next_job: &impl Fn() -> Option<Job>,
        adjustments: &impl Fn(u64, usize) -> Vec<String>,
        count: &impl Fn(&Played),
    ) -> Result<(), MatchError> {
        let mut running: BTreeMap<usize, Player<'_>> = BTreeMap::new();
        while !self.stop.load(Ordering::Relaxed) {
            let Some(job) = next_job() else { break };
            let (Fixture { number, round, engines, .. }, opening) = job?;
            // An engine can take gigabytes, so only the two at the board are kept. If one must go
            // both do, or the one that stayed would have warm caches against a cold opponent.
            if running.keys().any(|engine| !engines.0.contains(engine)) {
                running.clear();
            }
            let mut seat = |engine: usize| match running.remove(&engine) {
                Some(player) => Ok(Some(player)),
                None => Player::start(&self.settings.engines[engine], self.settings, self.stop),
            };
            let Some(mut black) = seat(engines.0[0])? else { break };
            let Some(mut white) = seat(engines.0[1])? else { break };
            let [for_black, for_white] = engines.0.map(|engine| adjustments(round, engine));
            if !(black.adjust(&for_black)? && white.adjust(&for_white)?) {
                break;
            }
            let players = ByColor([&mut black, &mut white]);
            let Some(played) = referee::play_game(self.settings, number, &opening, players) else {
                break;
            };
            self.folder.map_or(Ok(()), |folder| folder.store(self.settings, &played))?;
            count(&played);
            running.extend(engines.0.into_iter().zip([black, white]));
            if played.ending.is_fault() {
                running.remove(&engines[played.winner.opponent()]);
            }
        }
        Ok(())
    }
}

/// A game to play, with its opening.
type Job = Result<(Fixture, Vec<Move>), MatchError>;

/// Ends the other workers if `task` returns an error or panics.
fn stop_on_failure<T>(
    stop: &AtomicBool,
    task: impl FnOnce() -> Result<T, MatchError>,
) -> Result<T, MatchError> {
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(task));
    stop.fetch_or(!matches!(outcome, Ok(Ok(_))), Ordering::Relaxed);
    outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_or_a_panic_stops_the_other_workers() {
        let stops = |task: fn() -> Result<(), MatchError>| {
            let stop = AtomicBool::new(false);
            let panicked = std::panic::catch_unwind(|| stop_on_failure(&stop, task)).is_err();
            (stop.into_inner(), panicked)
        };
        assert_eq!(stops(|| Ok(())), (false, false));
        assert_eq!(stops(|| Err(MatchError::content("out", "gone"))), (true, false));
        assert_eq!(stops(|| panic!("on purpose")), (true, true));
    }
}
