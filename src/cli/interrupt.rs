//! Ctrl-C, for the subcommands that have something to say when they are stopped.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static RAISED: AtomicBool = AtomicBool::new(false);

/// Raised by Ctrl-C and by a request to terminate, once [`catch`] has been called.
pub fn flag() -> &'static AtomicBool {
    &RAISED
}

/// Without a handler a signal ends the program at once, which is no reason not to start.
pub fn catch() {
    static FIRST_CALL: Once = Once::new();
    FIRST_CALL.call_once(|| {
        if let Err(cause) = install_handler() {
            log::warn!("Ctrl-C will end the program without a report: {cause}");
        }
    });
}

fn install_handler() -> anyhow::Result<()> {
    #[cfg(target_os = "linux")]
    if ignores_hangups() {
        // The handler below would undo `nohup`. Every later thread inherits the mask.
        nix::sys::signal::SigSet::from(nix::sys::signal::Signal::SIGHUP).thread_block()?;
    }
    Ok(ctrlc::set_handler(|| RAISED.store(true, Relaxed))?)
}

#[cfg(target_os = "linux")]
fn ignores_hangups() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    // SIGHUP is signal 1, the lowest bit.
    ignored.is_some_and(|mask| u128::from_str_radix(mask.trim(), 16).is_ok_and(|it| it & 1 == 1))
}

/// What a command ends with once it has stopped early.
pub fn error() -> std::io::Error {
    std::io::Error::new(std::io::ErrorKind::Interrupted, "interrupted")
}
