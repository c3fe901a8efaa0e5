//! The solver's work apart from a request: split up, stored, and certified.

use super::analyst::Analyst;
use super::{Engine, Request};
use crate::game::{Color, Position, Size};
use crate::solver::{GoesOn, Split, Task, Wanted};
use crate::store::{ByteReader, FormatError};

impl Engine {
    /// The certificate of a position's proven winner, unless it is stopped. It is made on the
    /// caller's thread, and quickest just after the solve.
    pub(crate) fn certify(
        &mut self,
        position: &Position,
        winner: Color,
        goes_on: &mut GoesOn,
    ) -> Option<Vec<u8>> {
        let (request, tables) = (Request::winner(position), &mut self.analyst.tables);
        tables.solver.certify(&tables.task(&request, 1), winner, goes_on)
    }

    /// For [`Request::part`]. `all` is for a solve of every move.
    pub(crate) fn split(
        &mut self,
        position: &Position,
        all: bool,
        shards: u64,
        goes_on: &mut GoesOn,
    ) -> Option<Split> {
        let (request, tables) = (Request::winner(position), &mut self.analyst.tables);
        let wanted = if all { Wanted::EveryMove } else { Wanted::Winner };
        tables.solver.split(&Task { wanted, ..tables.task(&request, 1) }, shards, goes_on)
    }

    /// Gives the solver's table in batches for [`Engine::load_proofs`].
    pub(crate) fn save_proofs<E>(
        &self,
        size: Size,
        take: &mut dyn FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.analyst.tables.solver.save(size, take)
    }

    pub(crate) fn load_proofs(
        &mut self,
        position: &Position,
        batch: ByteReader,
    ) -> Result<(), FormatError> {
        let Analyst { tables, options, .. } = &mut self.analyst;
        tables.solver.load(&tables.task(&Request::winner(position), options.thread_count()), batch)
    }
}
