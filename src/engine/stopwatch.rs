//! The only clock below the command line.

use std::time::Duration;

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub(crate) struct Stopwatch(std::time::Instant);

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
impl Stopwatch {
    pub fn start() -> Stopwatch {
        Stopwatch(std::time::Instant::now())
    }

    pub fn elapsed(&self) -> Duration {
        self.0.elapsed()
    }
}

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(crate) struct Stopwatch(Duration);

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
impl Stopwatch {
    pub fn start() -> Stopwatch {
        Stopwatch(Stopwatch::now())
    }

    pub fn elapsed(&self) -> Duration {
        Stopwatch::now().saturating_sub(self.0)
    }

    /// The clock is read once a step, so without the host's each reading counts as a millisecond.
    fn now() -> Duration {
        use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
        static READINGS: AtomicU64 = AtomicU64::new(0);
        HOST_CLOCK
            .get()
            .map_or_else(|| Duration::from_millis(READINGS.fetch_add(1, Relaxed)), |now| now())
    }
}

/// Bare WebAssembly has no clock of its own.
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
#[doc(hidden)]
pub static HOST_CLOCK: std::sync::OnceLock<fn() -> Duration> = std::sync::OnceLock::new();
