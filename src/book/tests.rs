use std::collections::HashMap;

use super::entry::{Searched, half_turned};
use super::*;
use crate::game::testing::true_winner;
use crate::store::Shard;

fn played(size: &str, cells: &str) -> Position {
    let empty = Position::new(size.parse().unwrap());
    cells.split_whitespace().fold(empty, |position, cell| position.after(cell.parse().unwrap()))
}

/// Its moves, best first, all have 100 visits.
fn entry(position: &Position, moves: &[(Cell, f32)], is_complete: bool) -> Entry {
    let searched = |&(cell, rate): &(Cell, f32)| Searched {
        cell,
        visits: 100,
        win_rate: Some(rate),
        prior: Some(0.25),
        wins: (position.after(cell).winner().is_some()).then_some(true),
    };
    let moves = moves.iter().map(searched).collect();
    Entry { position: position.clone(), visits: 100, wins: None, is_complete, moves }.canonical()
}

fn book_of(lines: &[(&str, &[(&str, f32)])]) -> Book {
    let entries = lines.iter().map(|&(cells, moves)| {
        let moves: Vec<_> = moves.iter().map(|&(cell, it)| (cell.parse().unwrap(), it)).collect();
        entry(&played("7", cells), &moves, false)
    });
    Book::new("7".parse().unwrap(), entries.collect())
}

fn best(book: &Book, position: &Position) -> (String, i32) {
    let report = book.report(position).unwrap();
    let line: Vec<_> = report.moves[0].pv.iter().map(Cell::to_string).collect();
    (line.join(" "), (report.win_rate * 100.0).round() as i32)
}

#[test]
fn a_refutation_changes_the_best_move_by_every_order_turn_and_swap() {
    let book = book_of(&[
        ("a2 d4", &[("c5", 0.6), ("e3", 0.55)]),
        ("c5 d4", &[("b2", 0.4)]),
        ("a2 d4 c5", &[("c4", 0.52)]),
    ]);
    let position = played("7", "a2 d4");
    assert_eq!(best(&book, &position), ("e3".to_owned(), 55));
    assert_eq!(best(&book, &played("7", "c5 d4")), ("a2 c4".to_owned(), 48));
    assert_eq!(best(&book, &half_turned(&position)), ("c5".to_owned(), 55));
    assert_eq!(best(&book, &position.mirrored()), ("c5".to_owned(), 55));
    assert!(book.report(&played("7", "a2")).is_none());
}

#[test]
fn under_the_swap_rule_the_evenest_first_move_is_best() {
    let book = book_of(&[
        ("", &[("d4", 0.9), ("a3", 0.5), ("a1", 0.1)]),
        ("d4", &[("c5", 0.2)]),
        ("a3", &[("d4", 0.45)]),
    ]);
    assert_eq!(best(&book, &played("7", "")), ("d4 c5".to_owned(), 80));
    assert!((book.first_moves_under_swap().unwrap().win_rate - 0.45).abs() < 1e-6);
    let even: Vec<_> = book.even_first_moves().iter().map(Cell::to_string).collect();
    assert_eq!(even, ["a3", "g5"]);
}

/// Grows a book whose searches see only immediate wins.
fn blind_book(size: &str, is_complete: bool, shard: Shard) -> Book {
    let mut book = Book::new(size.parse().unwrap(), Vec::new());
    loop {
        let search = |position: &Position| {
            let moves: Vec<_> = position.empty_cells().map(|cell| (cell, 0.5)).collect();
            entry(position, &moves, is_complete)
        };
        let more: Vec<_> = book.frontier(20, shard).iter().map(search).collect();
        if more.is_empty() {
            return book;
        }
        assert!(more.iter().all(|entry| book.would_gain(entry)));
        book = book.with(more);
    }
}

#[test]
fn minimax_alone_proves_what_brute_force_does() {
    for size in ["1", "3", "4x2", "2x4"] {
        let shards = ["1/2", "2/2"].map(|shard| blind_book(size, true, shard.parse().unwrap()));
        let entries = shards.iter().flat_map(Book::entries).cloned().collect();
        let (book, known) = (Book::new(shards[0].size, entries), &mut HashMap::new());
        assert!(book.report(&played(size, "")).unwrap().proven.is_some());
        assert!(book.frontier(1, Shard::WHOLE).is_empty());
        for position in book.entries().map(|entry| half_turned(&entry.position)) {
            let report = book.report(&position).unwrap();
            assert!(report.proven.is_none_or(|winner| winner == true_winner(&position, known)));
            for found in report.moves {
                let winner = true_winner(&position.after(found.cell), known);
                assert!(found.proven.is_none_or(|proven| proven == winner), "{position:?}");
            }
        }
    }
}

#[test]
fn refuting_a_part_of_the_moves_proves_no_loss_and_gives_no_advice() {
    let book = blind_book("3", false, Shard::WHOLE);
    let reports = book.entries().map(|entry| (entry, book.report(&entry.position).unwrap()));
    let refuted = reports.filter(|(_, it)| it.moves[0].proven == Some(it.to_move.opponent()));
    let checked = refuted.inspect(|(entry, report)| {
        assert!(report.proven.is_none() && book.advice(&entry.position).is_none());
    });
    assert!(checked.count() > 0);
}

#[test]
fn a_file_keeps_its_entries_and_a_cut_costs_only_the_last() {
    let (folder, book) = (tempfile::tempdir().unwrap(), blind_book("2x3", true, Shard::WHOLE));
    let path = folder.path().join("a.book");
    let (mut file, _) = BookFile::open(&path, book.size).unwrap();
    book.entries().for_each(|entry| file.append(entry).unwrap());
    let bytes = std::fs::read(&path).unwrap();
    let read = Book::decode(&bytes).unwrap();
    for (entry, read) in book.entries().zip(read.entries()) {
        let steps = |found: &Searched| (found.cell, found.visits, found.wins, found.win_rate);
        assert!(entry.moves.iter().map(steps).eq(read.moves.iter().map(steps)));
        assert_eq!((&entry.position, entry.is_complete), (&read.position, read.is_complete));
    }
    let lengths = [bytes.len(), bytes.len() - 1];
    let counts = lengths.map(|length| Book::decode(&bytes[..length]).unwrap().entries().len());
    assert_eq!(counts, [book.entries().len(), book.entries().len() - 1]);
}
