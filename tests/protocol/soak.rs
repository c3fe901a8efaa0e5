//! Many fast games in one process, with everything happening at once.

use hein::{Game, Move, Size};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::client::Client;

const CHANGES: [&str; 14] = [
    "evaluator playout",
    "evaluator network",
    "knowledge 0",
    "knowledge 1",
    "memory 1",
    "memory 8",
    "level 3",
    "level 8",
    "reuse_tree 0",
    "reuse_tree 1",
    "examine_visits 2",
    "examine_visits 50",
    "visits 40",
    "visits 0",
];

/// The library referees: a move that it refuses is illegal. Returns the engine's memory after each
/// game.
fn soak(games: usize) -> Vec<usize> {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let mut client = Client::start("--threads 8 --time 0.003 --memory 8 --swap --ponder");
    let mut memory = Vec::new();
    for _ in 0..games {
        let width = random.random_range(1..=12);
        let height = if random.random_bool(0.6) { width } else { random.random_range(1..=12) };
        client.ask(&format!("boardsize {width} {height}"));
        let mut game = Game::new(Size::new(width, height).unwrap());
        while game.winner().is_none() {
            match random.random_range(0..20) {
                0 if game.undo() => _ = client.ask("undo"),
                1 => _ = client.ask(&format!("param_hein {}", CHANGES.choose(random).unwrap())),
                roll => {
                    let mover = game.position().to_move();
                    let interrupt = if roll < 5 { "\n# interrupt" } else { "" };
                    let chosen =
                        client.ask(&format!("genmove {mover}{interrupt}")).parse().unwrap();
                    assert_ne!(chosen, Move::Resign);
                    game.play(mover, chosen).unwrap();
                }
            }
        }
        let letter = game.winner().unwrap().to_string()[..1].to_uppercase();
        assert_eq!(client.ask("final_score"), format!("{letter}+"));
        memory.extend(client.memory());
    }
    memory
}

#[test]
fn a_short_soak_gives_only_legal_moves() {
    soak(30);
}

#[test]
#[ignore = "takes minutes"]
fn a_long_soak_gives_only_legal_moves_and_keeps_its_memory() {
    let memory = soak(2000);
    // The allocator keeps what each thread has freed, so the first games only fill those pools.
    let peaks: Vec<_> = memory.chunks(500).filter_map(|part| part.iter().max()).collect();
    println!("peak KiB in each 500 games: {peaks:?}");
    if let [_, early, _, late] = peaks[..] {
        assert!(*late < early + early / 10);
    }
}
