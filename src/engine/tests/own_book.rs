//! The books that are compiled in.

use super::*;

fn with_book(settings: &str) -> Engine {
    engine(&format!("own_book=1 {settings}"))
}

/// Its report of a move, which is stopped at once if it has to be searched for.
fn report_of_move(engine: &mut Engine, position: &Position) -> Report {
    let turn = Turn { position: position.clone(), ..Turn::next_in(engine.game()) };
    engine.choose(&turn, |_| false).1.unwrap()
}

#[test]
fn a_move_comes_from_the_book_only_where_that_knows_more_and_nothing_else_is_named() {
    let position = opened(11, "c2");
    let known = Book::shipped(position.size()).unwrap().advice(&position).unwrap();
    let (as_many, more) = (known.visits, known.visits + 1);
    for (settings, is_from_book) in [
        (format!("visits={as_many}"), true),
        (format!("visits={more}"), false),
        (format!("visits={more} time=1"), true),
        ("time=10000".to_owned(), false),
        ("visits=9 own_book=0".to_owned(), false),
        ("visits=9 level=7".to_owned(), false),
        ("visits=9 evaluator=playout".to_owned(), false),
        ("visits=9 net=tests/inputs/network/1.net".to_owned(), false),
    ] {
        let report = report_of_move(&mut with_book(&settings), &position);
        assert_eq!(report.visits == known.visits, is_from_book, "{settings}");
    }
    let analysis = with_book("visits=9").run(&Request::analysis(&position), |_| true);
    assert_eq!(analysis.visits, 9);
}

#[test]
fn each_book_opens_evenly_and_decides_every_swap() {
    for side in [9, 11, 13] {
        let (empty, mut engine) = (opened(side, ""), with_book("visits=1 swap=1"));
        let book = Book::shipped(empty.size()).unwrap();
        let Move::Place(first) = decide(&mut engine, &empty, false) else { panic!("no stone") };
        assert!(book.even_first_moves().contains(&first), "{first} on {side}x{side}");
        for position in empty.empty_cells().map(|cell| empty.after(cell)) {
            let known = book.advice(&position).unwrap();
            let wanted =
                if known.win_rate < 0.5 { Move::SwapPieces } else { known.moves[0].cell.into() };
            assert_eq!(decide(&mut engine, &position, true), wanted);
        }
    }
}

#[test]
fn the_book_decides_the_swap_even_where_it_leaves_the_move_to_a_search() {
    let mut engine = with_book("time=10000 swap=1");
    for (first, is_swapped) in [("a2", true), ("d2", false)] {
        let position = opened(9, first);
        let known = Book::shipped(position.size()).unwrap().advice(&position).unwrap();
        let turn = Turn { position, swap_is_open: true, ..Turn::next_in(engine.game()) };
        let (chosen, report) = engine.choose(&turn, |_| false);
        assert_eq!(chosen == Move::SwapPieces, is_swapped, "{first}");
        assert_eq!(report.unwrap().visits == known.visits, is_swapped, "{first}");
    }
}

#[test]
fn a_book_that_is_in_use_is_not_decoded_again() {
    let [first, other, again] =
        [9, 11, 9].map(|side| Book::shipped(opened(side, "").size()).unwrap());
    assert!(std::sync::Arc::ptr_eq(&first, &again));
    assert_eq!(other.size().width(), 11);
}
