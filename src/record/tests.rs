//! Seeded round trips through every writer, and damaged input through every reader.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::*;
use crate::game::{Cell, Color, Game, Move, Setup, Size, Step};

fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.random_range(0..choices.len())]
}

fn random_size(random: &mut Random) -> Size {
    let sides = [1, 2, 5, 11, 26, 27, 32];
    Size::new(pick(random, &sides), pick(random, &sides)).unwrap()
}

fn random_cell(random: &mut Random, game: &Game) -> Cell {
    let size = game.position().size();
    size.cell(random.random_range(0..size.area()))
}

fn random_text(random: &mut Random) -> String {
    let pieces = ["]", "[", "\\", ":", "\n", "é", "(;FF[4", ")", ";B[a1]", "littlegolem", " "];
    (0..random.random_range(0..6)).map(|_| pick(random, &pieces)).collect()
}

/// Plays on for a while. A `free` game also has setup and moves out of turn.
fn play_on(random: &mut Random, game: &mut Game, free: bool) {
    for _ in 0..random.random_range(0..20) {
        let color = if free { pick(random, &Color::BOTH) } else { game.position().to_move() };
        let cell = random_cell(random, game);
        let may_swap = game.can_swap() && (free || game.steps().len() == 1);
        let step = match random.random_range(0..10) {
            0 if free => {
                let stone = pick(random, &[None, Some(Color::Black), Some(Color::White)]);
                Step::Setup(Setup { stones: vec![(cell, stone)], to_move: color })
            }
            1 => Step::Move(color, pick(random, &[Move::Pass, Move::Resign, Move::Forfeit])),
            2..6 if may_swap => {
                Step::Move(color, pick(random, &[Move::SwapPieces, Move::SwapSides]))
            }
            _ if game.position().stone(cell).is_some() => continue,
            _ => Step::Move(color, cell.into()),
        };
        game.apply(step).unwrap();
    }
}

fn random_game(random: &mut Random, free: bool) -> Game {
    let mut game = Game::new(random_size(random));
    play_on(random, &mut game, free);
    game
}

fn read(text: &str) -> Record {
    let records: Result<Vec<Record>, _> = RecordReader::new(text, None).collect();
    let [record] = records.unwrap_or_else(|error| panic!("{error}: {text}")).try_into().unwrap();
    record
}

/// Every node with its number of children, depth first, which fixes the tree.
fn outline(record: &Record) -> Vec<(&Node, usize)> {
    let (mut nodes, mut pending) = (Vec::new(), vec![Record::ROOT]);
    while let Some(id) = pending.pop() {
        nodes.push((record.node(id), record.children(id).len()));
        pending.extend(record.children(id));
    }
    nodes
}

#[test]
fn sgf_keeps_the_whole_tree() {
    let random = &mut Random::seed_from_u64(1);
    for _ in 0..300 {
        let game = random_game(random, true);
        let mut record = Record::from_game(&game);
        assert_eq!(read(&record.to_sgf()).whole_game(), game);
        record.root_mut().set("PB", random_text(random));
        let mut nodes: Vec<NodeId> = record.main_line().collect();
        for _ in 0..5 {
            let from = pick(random, &nodes);
            let mut line = record.game_at(from);
            let node = record.node_mut(from);
            node.add_label(random_cell(random, &line), &random_text(random));
            node.add_comment(&random_text(random));
            let known = line.steps().len();
            play_on(random, &mut line, true);
            nodes.extend(record.add_line(from, line.steps().skip(known).cloned()).unwrap());
        }
        assert_eq!(outline(&read(&record.to_sgf())), outline(&record));
    }
}

#[test]
fn links_and_move_lists_keep_the_game() {
    let random = &mut Random::seed_from_u64(2);
    for _ in 0..500 {
        let game = random_game(random, false);
        let record = Record::from_game(&game);
        assert_eq!(read(&write_hexworld(&record).unwrap()).whole_game(), game);
        let list = write_move_list(&game).unwrap();
        for text in [list.replace(' ', ""), list.to_uppercase(), list] {
            assert_eq!(read_move_list(&text, Some(record.size())).unwrap(), game, "{text}");
        }
    }
}

#[test]
fn an_illegal_line_changes_nothing() {
    let mut record = read("a1");
    let before = record.clone();
    let step = Step::Move(Color::White, "b2".parse().unwrap());
    assert!(record.add_line(Record::ROOT, [step.clone(), step]).is_err());
    assert_eq!(record, before);
}

#[test]
fn sgf_cut_anywhere_is_reported_as_cut_off() {
    let whole = "(;FF[4]GM[11]SZ[5]C[a \\] b];B[c3] (;W[b4]LB[a1:x][a2:y])(;W[d2]))";
    for end in 1..whole.len() {
        let error = RecordReader::new(&whole[..end], None).next().unwrap().unwrap_err();
        assert!(error.to_string().contains("cut off"), "{end}: {error}");
    }
}

#[test]
fn damaged_input_is_an_error_or_a_sound_record() {
    let samples = [
        "(;FF[4]GM[11]SZ[5:4]AB[a1:b1]AE[b1]PL[W];W[swap];B[c3]C[é\\]](;W[b4]IP[])(;W[d2]PL[W]))",
        "(;FF[4]PB[é]]PW[b]SZ[5]SO[littlegolem];W[ba];B[swap];W[cd])\n(;GM[11]US[twogtp]RE[B+])",
        "é https://hexworld.org/board/#5x3c1,b1%3Asc3,a1:rw\ntrmph.com/hex/board#5,a2a2c3",
        "Titlé\n1. b1 2.swap c3,pass",
    ];
    let random = &mut Random::seed_from_u64(3);
    for _ in 0..20_000 {
        let mut bytes = pick(random, &samples).as_bytes().to_vec();
        for _ in 0..random.random_range(1..4) {
            let place = random.random_range(0..bytes.len());
            let end = bytes.len().min(place + random.random_range(0..3));
            let byte = pick(random, b"()[];:,\\#\n 09aBW\xc3\0");
            bytes.splice(place..end, random.random_bool(0.7).then_some(byte));
        }
        let results: Vec<_> = RecordReader::new(bytes.clone(), None).collect();
        assert!(!results.is_empty(), "{}", bytes.escape_ascii());
        for record in results.iter().flatten() {
            assert_eq!(
                outline(&read(&record.to_sgf())),
                outline(record),
                "{}",
                bytes.escape_ascii()
            );
        }
    }
}

#[test]
fn an_endless_stream_is_refused_at_the_limit() {
    let error = RecordReader::from_stream(std::io::repeat(b' '), None).err().unwrap();
    assert!(error.to_string().contains("256 MiB"));
}
