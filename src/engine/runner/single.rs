use crate::engine::stopwatch::Stopwatch;
use crate::engine::{Analysis, EngineError, Watch};

pub(in crate::engine) struct Runner;

impl Runner {
    pub fn new(_threads: usize) -> Result<Runner, EngineError> {
        Ok(Runner)
    }

    pub fn threads(&self) -> usize {
        1
    }

    pub fn run(&self, analysis: &mut Analysis, stopwatch: &Stopwatch, watch: &mut Watch) {
        loop {
            let now = stopwatch.elapsed();
            analysis.step(now);
            if !analysis.round().is_some_and(|round| round.standing.show(now, watch)) {
                return;
            }
        }
    }
}
