//! Which book answers a request.

use std::sync::Arc;

use super::options::EvaluatorKind;
use super::request::Goal;
use super::{BookUse, Options, Request};
use crate::book::Book;

pub(super) struct Books {
    /// That of the option `book`.
    pub named: Option<Book>,
    /// Only the last board's is kept, since each takes megabytes.
    own: Option<Arc<Book>>,
}

impl Books {
    pub fn new(named: Option<Book>) -> Books {
        Books { named, own: None }
    }

    /// The named book, or else the compiled-in one as far as the request allows it.
    /// Only a search at full strength has one.
    pub fn for_request(
        &mut self,
        request: &Request,
        options: &Options,
        threads: usize,
    ) -> Option<&Book> {
        if !matches!(request.goal, Goal::Search(_)) {
            return None;
        }
        let size = request.position.size();
        let fits = |book: &Book| book.size() == size;
        // Whoever names a network or an evaluator wants its judgement.
        let judges_alike = options.net.is_none() && options.evaluator == EvaluatorKind::Network;
        let allows_own = options.own_book && request.own_book != BookUse::Never && judges_alike;
        if self.named.as_ref().is_some_and(fits) || !allows_own {
            return self.named.as_ref().filter(|book| fits(book));
        }
        self.own = self.own.take().filter(|book| fits(book)).or_else(|| Book::shipped(size));
        let known = self.own.as_ref()?.advice(&request.position)?;
        let visits = request.limits(options).expected_visits(size, threads);
        let is_deeper = known.proven.is_some() || known.visits >= visits;
        self.own.as_deref().filter(|_| is_deeper || request.own_book == BookUse::Always)
    }
}
