//! The two decisions of the swap rule: the first stone, and whether to take it.

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::analyst::Analyst;
use super::even::evenest_move;
use super::{BookUse, Request, Watch};
use crate::book::Book;
use crate::game::Cell;
use crate::search::Report;

/// A stone for the empty board of `request` that is as good to keep as to take.
pub(super) fn first_stone(
    analyst: &mut Analyst,
    request: &Request,
    random: &mut impl Rng,
    watch: &mut Watch,
) -> Cell {
    let book = analyst.books.for_request(request, &analyst.options, analyst.threads);
    if let Some(&cell) = book.map(Book::even_first_moves).unwrap_or_default().choose(random) {
        return cell;
    }
    let size = request.position.size();
    let mut cells: Vec<Cell> = size.cells().collect();
    cells.shuffle(random);
    // Of two cells that a half turn exchanges, one is enough.
    let keep_upper = cells[0] <= size.half_turn(cells[0]);
    cells.retain(|&cell| {
        (cell <= size.half_turn(cell)) == keep_upper || cell == size.half_turn(cell)
    });
    evenest_move(analyst, request, &cells, watch).0
}

/// What a book makes of the first stone, whatever the limits: minimax judges it better than a search.
pub(super) fn book_verdict(analyst: &mut Analyst, request: &Request) -> Option<Report> {
    let request = request.clone().using_own_book(BookUse::Always);
    let book = analyst.books.for_request(&request, &analyst.options, analyst.threads)?;
    book.advice(&request.position)
}
