//! Answers requests: it owns the options, the network, the tables and the threads.

use super::books::Books;
use super::runner::Runner;
use super::stopwatch::Stopwatch;
use super::tables::Tables;
use super::{Analysis, EngineError, Options, Request, Watch};
use crate::eval::Recipe;
use crate::game::{Position, Size};
use crate::net::Networks;
use crate::search::{Report, Restriction, Search};

/// A raw value has this many steps to 1, so that a stored network's output stays the same to the digit.
const RAW_STEPS: f32 = 16384.0;

pub(super) struct Analyst {
    pub options: Options,
    pub tables: Tables,
    pub books: Books,
    networks: Networks,
    /// What the options ask for. The runner may have more, for a request that names its own.
    pub threads: usize,
    runner: Runner,
}

impl Analyst {
    pub fn new(options: Options) -> Result<Analyst, EngineError> {
        let networks = options.load_networks()?;
        let runner = Runner::new(options.threads_that_fit(Size::SMALLEST))?;
        let (tables, threads) = (Tables::new(&options, &networks), options.thread_count());
        let books = Books::new(options.load_book()?);
        Ok(Analyst { books, options, tables, networks, threads, runner })
    }

    /// On an error nothing changes.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), EngineError> {
        let mut options = self.options.clone();
        options.set(name, value)?;
        // The same name may stand for a newer file by now.
        let networks = if name == "net" { options.load_networks()? } else { self.networks.clone() };
        self.start_threads(&options)?;
        if name == "book" {
            self.books.named = options.load_book()?;
        }
        let outdates_tables =
            name == "net" || options != self.options && !Options::keeps_the_tree(name);
        (self.threads, self.options, self.networks) = (options.thread_count(), options, networks);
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
        self.tables = Tables::new(&self.options, &self.networks);
    }

    pub fn run(&mut self, request: &Request, watch: &mut Watch) -> Report {
        let stopwatch = Stopwatch::start();
        let threads = request.threads.unwrap_or(self.threads).min(self.runner.threads());
        let book = self.books.for_request(request, &self.options, self.threads);
        let mut analysis = Analysis::begin(&mut self.tables, &self.options, book, request, threads);
        self.runner.run(&mut analysis, &stopwatch, watch);
        analysis.finish()
    }

    /// On a tree of its own, so that the engine's is kept.
    pub fn raw_report(&self, position: &Position, is_turned: bool) -> Report {
        if let Some(winner) = position.winner() {
            return Report::finished(position.to_move(), winner);
        }
        let recipe = Recipe { is_turned: Some(is_turned), ..self.options.recipe(&self.networks) };
        let mut search = Search::new(recipe.into_factory(), self.options.search_settings(), 0);
        let all = Restriction { cells: position.empty_cells().collect(), tries_each: false };
        search.set_position(position, Some(&all));
        let value = (search.view().first_value() * RAW_STEPS).trunc() / RAW_STEPS;
        Report { win_rate: (value + 1.0) / 2.0, ..search.view().report() }
    }
}
