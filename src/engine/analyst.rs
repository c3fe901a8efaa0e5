//! Answers requests: it owns the options, the network, the tables and the threads.

use std::sync::Arc;

use super::runner::Runner;
use super::stopwatch::Stopwatch;
use super::tables::Tables;
use super::{Analysis, EngineError, Options, Request, Watch};
use crate::game::{Position, Size};
use crate::net::Network;
use crate::search::{Report, Restriction};

pub(super) struct Analyst {
    pub options: Options,
    pub tables: Tables,
    network: Arc<Network>,
    /// What the options ask for. The runner may have more, for a request that names its own.
    threads: usize,
    runner: Runner,
}

impl Analyst {
    pub fn new(options: Options) -> Result<Analyst, EngineError> {
        let network = options.load_network()?;
        let runner = Runner::new(options.threads_that_fit(Size::SMALLEST))?;
        let (tables, threads) = (Tables::new(&options, &network), options.thread_count());
        Ok(Analyst { options, tables, network, threads, runner })
    }

    /// On an error nothing changes.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), EngineError> {
        let mut options = self.options.clone();
        options.set(name, value)?;
        // The same name may stand for a newer file by now.
        let network = if name == "net" { options.load_network()? } else { self.network.clone() };
        self.start_threads(&options)?;
        let outdates_tables =
            name == "net" || options != self.options && !Options::keeps_the_tree(name);
        (self.threads, self.options, self.network) = (options.thread_count(), options, network);
        if outdates_tables {
            self.forget();
        }
        Ok(())
    }

    pub fn start_threads(&mut self, options: &Options) -> Result<(), EngineError> {
        let threads = options.threads_that_fit(Size::SMALLEST);
        if threads > self.runner.threads() {
            self.runner = Runner::new(threads)?;
        }
        Ok(())
    }

    pub fn forget(&mut self) {
        self.tables = Tables::new(&self.options, &self.network);
    }

    pub fn run(&mut self, request: &Request, watch: &mut Watch) -> Report {
        let stopwatch = Stopwatch::start();
        let threads = request.threads.unwrap_or(self.threads).min(self.runner.threads());
        let mut analysis = Analysis::begin(&mut self.tables, &self.options, request, threads);
        self.runner.run(&mut analysis, &stopwatch, watch);
        analysis.finish()
    }

    /// On a tree of its own, so that the engine's is kept.
    pub fn raw_report(&self, position: &Position) -> Report {
        if let Some(winner) = position.winner() {
            return Report::finished(position.to_move(), winner);
        }
        let mut search = self.options.new_search(&self.network, 0);
        let all = Restriction { cells: position.empty_cells().collect(), tries_each: false };
        search.set_position(position, Some(&all));
        search.view().report()
    }
}
