//! What every subcommand shares in printing and ending.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

/// Prints a line of the result. Unlike `println!`, it returns an error on a closed pipe.
pub fn print_line(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout().lock(), "{text}")
}

/// Prints one JSON object on one line.
pub fn print_json(value: &impl serde::Serialize) -> io::Result<()> {
    print_line(serde_json::to_string(value)?)
}

/// False once stdout is a pipe or a terminal whose other end has gone.
#[cfg(unix)]
pub fn has_reader() -> bool {
    use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
    let stdout = io::stdout();
    let mut watched = [PollFd::new(std::os::fd::AsFd::as_fd(&stdout), PollFlags::POLLOUT)];
    let events = poll(&mut watched, PollTimeout::ZERO).ok().and(watched[0].revents());
    events.is_none_or(|events| !events.intersects(PollFlags::POLLERR | PollFlags::POLLHUP))
}

#[cfg(not(unix))]
pub fn has_reader() -> bool {
    true
}

/// For work that was given up because [`has_reader`] turned false.
pub fn closed_pipe() -> io::Error {
    io::ErrorKind::BrokenPipe.into()
}

/// Tells of a failure on stderr. If that is closed too, nobody is left to tell.
pub fn print_error(error: impl Display) {
    let _ = writeln!(io::stderr(), "hein: {error:#}");
}

/// Whether stdout is a terminal whose user has not set `NO_COLOR`.
pub fn use_color() -> bool {
    io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

pub fn exit_code(result: anyhow::Result<()>) -> ExitCode {
    let Err(error) = result else {
        return ExitCode::SUCCESS;
    };
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        let _ = usage.print();
        return ExitCode::from(2);
    }
    print_error(error);
    ExitCode::FAILURE
}

/// A wrong command line that clap cannot see by itself; it exits with 2.
pub fn usage_error(message: impl Display) -> anyhow::Error {
    clap::Error::raw(clap::error::ErrorKind::ValueValidation, format!("{message}\n")).into()
}
