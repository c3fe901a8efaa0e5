//! The `hein` program.

fn main() -> std::process::ExitCode {
    hein::run_command_line()
}
