//! Many fast games in one process, with everything happening at once.

use std::time::Duration;

use hein::{Game, Move, Size};
use rand::seq::{IndexedRandom, IteratorRandom};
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
    let mut client =
        Client::start("--threads 8 --time 0.003 --memory 8 --swap --ponder --set own_book=1");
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

/// Searches, overlays and interrupted solves on random positions. Each of them gets `thought`.
fn check_peak_memory(mebibytes: usize, flags: &str, positions: usize, thought: Duration) {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(2);
    let seconds = thought.as_secs_f64();
    let mut client =
        Client::start(&format!("--memory {mebibytes} --time {seconds} --set own_book=1 {flags}"));
    for _ in 0..positions {
        let size = Size::square(random.random_range(11..=32)).unwrap();
        let count = random.random_range(0..size.area() / 3);
        let cells = size.cells().sample(random, count);
        let stones =
            cells.iter().map(|cell| format!(" {} {cell}", ["b", "w"].choose(random).unwrap()));
        let stones: String = stones.collect();
        client.run(&format!("boardsize {}; set_position{stones}; genmove b", size.width()));
        client.run("vc-build w; vc-connected-to-full b north");
        client.send("dfpn-solve-state w");
        std::thread::sleep(thought);
        client.ask("# interrupt");
    }
    let peak = client.peak_memory().unwrap_or(0);
    println!("--memory {mebibytes} {flags}: {peak} KiB at the peak");
    assert!(peak <= (mebibytes + 32) << 10);
}

#[test]
fn a_few_large_positions_keep_to_the_memory() {
    check_peak_memory(1, "--threads 4", 4, Duration::from_millis(200));
}

#[test]
#[ignore = "takes minutes"]
fn many_large_positions_keep_to_the_memory() {
    for (mebibytes, flags) in [
        (16, "--threads 2"),
        (64, "--threads 2 --ponder"),
        (1, "--threads 8"),
        (16, "--threads 64"),
    ] {
        check_peak_memory(mebibytes, flags, 30, Duration::from_millis(500));
    }
}
