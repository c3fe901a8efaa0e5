//! The engine's only clock.

use std::time::Duration;

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub(super) struct Stopwatch(std::time::Instant);

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
impl Stopwatch {
    pub fn start() -> Stopwatch {
        Stopwatch(std::time::Instant::now())
    }

    pub fn elapsed(&self) -> Duration {
        self.0.elapsed()
    }
}

/// Bare WebAssembly has no clock. It is read once a step, so each reading counts as a millisecond.
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(super) struct Stopwatch(std::cell::Cell<u64>);

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
impl Stopwatch {
    pub fn start() -> Stopwatch {
        Stopwatch(0.into())
    }

    pub fn elapsed(&self) -> Duration {
        Duration::from_millis(self.0.replace(self.0.get() + 1))
    }
}
