//! `--tune`.

use crate::{Arena, assert_fails, json, text};

const SKILL: &str = "--tune skill=45,0,100";

#[test]
fn an_option_moves_to_where_it_wins_and_a_longer_run_goes_on_from_the_folder() {
    let arena = Arena::new();
    let tuned = |flags: &str| json(arena.small(&[""], &format!("{SKILL} {flags}")));
    let whole = tuned("--games 60");
    assert!(whole["tuned"]["skill"].as_f64() > Some(55.0), "{whole}");
    assert_ne!(tuned("--games 10 --out out"), whole);
    assert_eq!(tuned("--games 60 --out out"), whole);
    assert!(text(arena.command("--report out")).starts_with("After 60 games, 0 of them lost"));
    assert_fails(arena.small(&[""], "--tune skill=46,0,100 --games 60 --out out"), 1, &["tune"]);
}

#[test]
fn shards_merge_to_their_mean() {
    let arena = Arena::new();
    let skill = |result: serde_json::Value| result["tuned"]["skill"].as_f64().unwrap();
    let shard = |part| format!("{SKILL} --games 40 --shard {part}/2 --out {part}");
    let mean =
        [1, 2].map(|part| skill(json(arena.small(&[""], &shard(part))))).iter().sum::<f64>() / 2.0;
    let merged = json(arena.command("--report 1 2"));
    assert!(merged["games"] == 40 && mean > 50.0 && (skill(merged) - mean).abs() <= 1.0);
}

#[test]
fn a_bad_option_is_refused_by_name() {
    let arena = Arena::new();
    let flags = "--tune depth=0.5,0,1 --tune-command set";
    assert_fails(arena.small(&["refuse=set"], flags), 1, &["cannot be tuned", "set depth 0."]);
    assert_fails(arena.small(&[""], "--tune depth=5,0,1"), 2, &["START must lie"]);
    assert_fails(arena.small(&[""], &format!("{SKILL} {SKILL}")), 2, &["skill twice"]);
    assert_fails(arena.small(&["", ""], SKILL), 2, &["one --engine"]);
}
