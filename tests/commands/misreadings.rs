//! Won positions that are easy to lose, searched with a fixed number of visits.

use serde_json::Value;

use crate::run_in;

const VISITS: u32 = 3000;

/// How many positions of a kind get a winning move, and how many there are.
fn score(kind: &str) -> (usize, usize) {
    let rows = include_str!("misreadings.tsv").lines().filter(|line| line.starts_with(kind));
    let found: Vec<bool> = rows
        .map(|row| {
            let [_, size, record, winning] = row.split('\t').collect::<Vec<_>>()[..] else {
                panic!("a row has four columns: {row}");
            };
            let line = format!("analyze - --json --threads 1 --size {size} --visits {VISITS}");
            let report: Value = serde_json::from_str(&run_in(".", &line, record).text()).unwrap();
            let is_found = winning.split(' ').any(|cell| report["moves"][0]["move"] == cell);
            if !is_found {
                println!("missed: {row}");
            }
            is_found
        })
        .collect();
    (found.iter().filter(|&&is_found| is_found).count(), found.len())
}

#[test]
fn long_ladders_are_played_to_their_far_escapes() {
    assert_eq!(score("ladder"), (8, 8));
}

/// A stronger network may miss a position that the last one found, so only the count is held.
#[test]
fn enough_wins_are_found_that_were_thrown_in_games() {
    let (found, all) = score("thrown");
    assert!(found >= 12, "{found} of {all}");
}
