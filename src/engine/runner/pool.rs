use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use rayon::ThreadPool;

use crate::engine::analysis::Round;
use crate::engine::stopwatch::Stopwatch;
use crate::engine::{Analysis, EngineError, Watch};
use crate::search::{Job, Step};

/// How often the caller's thread looks at the time and asks its watch.
const POLL: Duration = Duration::from_millis(2);

pub(in crate::engine) struct Runner(ThreadPool);

impl Runner {
    pub fn new(threads: usize) -> Result<Runner, EngineError> {
        thread_pool(threads).map(Runner)
    }

    pub fn threads(&self) -> usize {
        self.0.current_num_threads()
    }

    pub fn run(&self, analysis: &mut Analysis, stopwatch: &Stopwatch, watch: &mut Watch) {
        loop {
            let Some(Round { jobs, standing }) = analysis.round() else { return };
            let mut goes_on = true;
            let is_cut_short = self.supervise(jobs, &mut || {
                let now = stopwatch.elapsed();
                let left = standing.time_left(now)?;
                goes_on = standing.show(now, watch);
                goes_on.then_some(left.min(POLL))
            });
            drop(standing);
            if !goes_on {
                return;
            }
            analysis.end_round(is_cut_short, stopwatch.elapsed());
        }
    }

    /// Runs jobs until they end or `next_look` gives no pause, and returns whether it was that.
    fn supervise(&self, jobs: Vec<Job>, next_look: &mut dyn FnMut() -> Option<Duration>) -> bool {
        let stop = &AtomicBool::new(false);
        // Nothing is sent: the channel closes when the last job ends.
        let (running, all_done) = mpsc::channel::<()>();
        self.0.in_place_scope(|scope| {
            for mut job in jobs {
                let running = running.clone();
                scope.spawn(move |_| {
                    loop {
                        match job(stop) {
                            Step::Worked => {}
                            Step::Blocked => std::thread::yield_now(),
                            Step::Done => break drop(running),
                        }
                    }
                });
            }
            drop(running);
            while let Some(pause) = next_look() {
                if all_done.recv_timeout(pause) == Err(RecvTimeoutError::Disconnected) {
                    return;
                }
            }
            stop.store(true, Relaxed);
        });
        stop.load(Relaxed)
    }
}

pub(crate) fn thread_pool(threads: usize) -> Result<ThreadPool, EngineError> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|cause| EngineError::new(format!("cannot start {threads} threads: {cause}")))
}
