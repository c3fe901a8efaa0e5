//! Logs go to stderr, and to a file if one is asked for. The flags are MoHex's.

use std::fs::File;
use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use env_logger::{Builder, Env, Logger, Target};
use log::{LevelFilter, Log, Metadata, Record};

use crate::store::FileError;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Logging")]
pub struct LogArgs {
    /// Log nothing to stderr
    #[arg(long)]
    quiet: bool,
    /// Log each move's search to stderr
    #[arg(long, conflicts_with = "quiet")]
    verbose: bool,
    /// Also log to this file
    #[arg(long, value_name = "FILE")]
    logfile_name: Option<PathBuf>,
    /// How much goes to the file: off, severe, warning, info, config, fine or all [default: info]
    #[arg(long, value_name = "LEVEL", value_parser = read_level)]
    logfile_level: Option<LevelFilter>,
    /// 0 for no log file, 1 for hein.log unless it has another name
    #[arg(long, value_name = "0|1", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    use_logfile: Option<bool>,
}

fn read_level(text: &str) -> Result<LevelFilter, log::ParseLevelError> {
    match text.to_ascii_lowercase().as_str() {
        "severe" => Ok(LevelFilter::Error),
        "warning" => Ok(LevelFilter::Warn),
        "config" => Ok(LevelFilter::Info),
        "fine" | "finer" | "finest" | "all" => Ok(LevelFilter::Debug),
        other => other.parse(),
    }
}

struct Loggers(Vec<Logger>);

impl Log for Loggers {
    fn enabled(&self, metadata: &Metadata) -> bool {
        self.0.iter().any(|logger| logger.enabled(metadata))
    }

    fn log(&self, record: &Record) {
        self.0.iter().for_each(|logger| logger.log(record));
    }

    fn flush(&self) {}
}

impl LogArgs {
    pub fn start(&self) -> anyhow::Result<()> {
        let mut loggers = Vec::new();
        if !self.quiet {
            let level = if self.verbose { "info" } else { "warn" };
            loggers.push(
                Builder::from_env(Env::default().default_filter_or(level))
                    .format_timestamp(None)
                    .format_target(false)
                    .build(),
            );
        }
        if self.use_logfile.unwrap_or(self.logfile_name.is_some()) {
            let path = self.logfile_name.clone().unwrap_or_else(|| "hein.log".into());
            let file = File::options()
                .append(true)
                .create(true)
                .open(&path)
                .map_err(FileError::on("write", &path))?;
            let level = self.logfile_level.unwrap_or(LevelFilter::Info);
            loggers.push(
                Builder::new().filter_level(level).target(Target::Pipe(Box::new(file))).build(),
            );
        }
        log::set_max_level(loggers.iter().map(Logger::filter).max().unwrap_or(LevelFilter::Off));
        Ok(log::set_boxed_logger(Box::new(Loggers(loggers)))?)
    }
}
