use std::path::Path;

use super::*;
use crate::board::{Board, Geometry};
use crate::engine::Options;
use crate::game::{Position, mix};
use crate::net::{Inference, Networks};

fn player(sizes: &[&str]) -> Player {
    let options = Options::default();
    Player {
        search: options.new_search(&Networks::Shipped, 1 << 20),
        scope: options.scope(),
        sizes: sizes.iter().map(|size| size.parse().unwrap()).collect(),
        visits: 16,
        seed: 1,
    }
}

fn games(sizes: &[&str], count: u64) -> Vec<TrainingGame> {
    let mut player = player(sizes);
    (0..count).map(|number| player.play(number)).collect()
}

fn stored(path: &Path) -> Result<Vec<TrainingGame>, String> {
    let mut games = Vec::new();
    read_games(path, |game| games.push(game)).map_err(|error| error.to_string())?;
    Ok(games)
}

fn write(path: &Path, games: &[TrainingGame]) {
    let (mut file, _) = GameFile::open(path, &Settings::default()).unwrap();
    games.iter().for_each(|game| file.append(game).unwrap());
}

#[test]
fn games_are_legal_and_their_policies_sum_to_one() {
    for game in games(&["1", "1x4", "5x1", "2", "6x4", "8"], 60) {
        let mut position = Position::new(game.size);
        for ply in &game.plies {
            assert_eq!(position.winner(), None);
            let total: f32 = ply.policy.iter().map(|(_, probability)| probability).sum();
            assert!(ply.policy.is_empty() || (0.97..1.001).contains(&total), "{total}");
            position.place(position.to_move(), ply.cell).unwrap();
        }
        assert!(position.winner().is_none_or(|winner| winner == game.winner));
    }
}

#[test]
fn the_search_takes_over_at_once_in_some_games_and_late_in_others() {
    let unsearched = |game: &TrainingGame| game.plies.iter().position(|ply| ply.is_sample).unwrap();
    let starts: Vec<usize> = games(&["9"], 48).iter().map(unsearched).collect();
    // Random and balancing stones are 10 at most on this board.
    assert!(starts.contains(&1) && starts.iter().any(|&start| start > 12), "{starts:?}");
}

#[test]
fn games_read_back_as_they_were_written() {
    let (folder, games) = (tempfile::tempdir().unwrap(), games(&["7x6"], 4));
    let path = folder.path().join("a.games");
    write(&path, &games);
    let read = stored(&path).unwrap();
    assert_eq!(read.len(), 4);
    for (read, game) in read.iter().zip(&games) {
        assert_eq!(
            (read.number, read.size, read.winner, read.plies.len()),
            (game.number, game.size, game.winner, game.plies.len())
        );
        for (read, ply) in read.plies.iter().zip(&game.plies) {
            assert_eq!(
                (read.cell, read.is_sample, read.policy.len()),
                (ply.cell, ply.is_sample, ply.policy.len())
            );
            assert!((read.value - ply.value).abs() < 1e-4);
            assert!(
                read.policy
                    .iter()
                    .zip(&ply.policy)
                    .all(|(a, b)| a.0 == b.0 && (a.1 - b.1).abs() < 1e-4)
            );
        }
    }
}

#[test]
fn a_file_cut_anywhere_loses_only_its_last_game_and_goes_on() {
    let (folder, games) = (tempfile::tempdir().unwrap(), games(&["5"], 3));
    let path = folder.path().join("a.games");
    write(&path, &games[..2]);
    let two_games = std::fs::read(&path).unwrap().len();
    write(&path, &games[2..]);
    let whole = std::fs::read(&path).unwrap();
    for length in two_games..whole.len() {
        std::fs::write(&path, &whole[..length]).unwrap();
        assert_eq!(stored(&path).unwrap().len(), 2);
        write(&path, &games[2..]);
        assert_eq!(std::fs::read(&path).unwrap(), whole);
    }
}

#[test]
fn a_tail_of_zeros_loses_only_the_games_that_it_reaches() {
    let (folder, games) = (tempfile::tempdir().unwrap(), games(&["5"], 3));
    let path = folder.path().join("a.games");
    let ends = games.chunks(1).map(|game| {
        write(&path, game);
        std::fs::read(&path).unwrap()
    });
    let stages: Vec<Vec<u8>> = ends.collect();
    for written in (12..=stages[2].len()).chain([0]) {
        let mut bytes = stages[2][..written].to_vec();
        bytes.resize(stages[2].len().max(written + 9), 0);
        std::fs::write(&path, &bytes).unwrap();
        let kept = stages.iter().filter(|stage| bytes.starts_with(stage)).count();
        assert_eq!(stored(&path).unwrap().len(), kept);
        write(&path, &games[kept..]);
        assert_eq!(std::fs::read(&path).unwrap(), stages[2]);
    }
}

#[test]
fn games_in_flight_are_those_played_one_by_one() {
    let sizes = ["7", "6x8"];
    let (numbers, played) = (std::cell::RefCell::new(0..12), std::cell::RefCell::new(Vec::new()));
    let mut largest_batch = 0;
    let evaluate = |leaf: &Position| {
        let (geometry, board) = (Geometry::<2>::new(leaf.size()), Board::from_position(leaf));
        let mut inference = Inference::new(Networks::Shipped.for_search(), leaf.size());
        let is_turned = mix(board.key(&geometry)) & 1 == 1;
        let output = inference.evaluate_turned(&geometry, &board, is_turned);
        Evaluation { value: output.value, logits: output.logits.to_vec() }
    };
    let result: Result<(), ()> = play_in_flight(
        (0..5).map(|_| player(&sizes)).collect(),
        &|| numbers.borrow_mut().next(),
        &|game| {
            played.borrow_mut().push(game);
            Ok(())
        },
        &mut |leaves| {
            largest_batch = largest_batch.max(leaves.len());
            Ok(leaves.iter().map(evaluate).collect())
        },
    );
    let mut played = played.into_inner();
    played.sort_by_key(|game| game.number);
    assert_eq!((result, largest_batch), (Ok(()), 5));
    assert_eq!(played, games(&sizes, 12));
}

#[test]
fn samples_go_to_a_remote_network_once_and_only_when_they_are_due() {
    let mut samples = Samples::default();
    samples.add_game(&games(&["7"], 1)[0]);
    let (encoded, leaf) = (samples.encode(), [Position::new("1".parse().unwrap())]);
    let mut sent = |leaves: &[Position]| {
        let mut request = Vec::new();
        ask_remote(leaves, &mut samples, &mut request, &mut &[0; 8][..]).unwrap();
        let length = u32::from_le_bytes(request[16..20].try_into().unwrap());
        request[20..][..length as usize].to_vec()
    };
    assert!(sent(&leaf).is_empty());
    assert_eq!(sent(&[]), encoded);
    assert_eq!(sent(&[]), Samples::default().encode());
}

#[test]
fn a_remote_network_answers_from_the_movers_side_in_order_of_shape() {
    let black = Position::new("3x2".parse().unwrap());
    let leaves = [black.clone(), black.after("a1".parse().unwrap())];
    let floats = [[0.5f32, 0., 1., 2., 3., 4., 5.], [-0.5, 10., 11., 12., 13., 14., 15.]];
    let reply: Vec<u8> = floats.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect();
    let answers =
        ask_remote(&leaves, &mut Samples::default(), &mut Vec::new(), &mut &reply[..]).unwrap();
    assert_eq!((answers[0].value, &answers[0].logits[..]), (-0.5, &floats[1][1..]));
    assert_eq!((answers[1].value, &answers[1].logits[..]), (0.5, &[0., 2., 4., 1., 3., 5.][..]));
    assert!(
        ask_remote(&leaves, &mut Samples::default(), &mut Vec::new(), &mut &reply[..20]).is_err()
    );
    assert!(
        ask_remote(&leaves, &mut Samples::default(), &mut Vec::new(), &mut &[0xff; 56][..])
            .is_err()
    );
}

#[test]
fn any_changed_byte_is_refused_by_name_and_the_file_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.games");
    write(&path, &games(&["4"], 2));
    let whole = std::fs::read(&path).unwrap();
    for place in 0..whole.len() {
        let mut damaged = whole.clone();
        damaged[place] ^= 0x40;
        std::fs::write(&path, &damaged).unwrap();
        assert!(stored(&path).unwrap_err().contains("a.games"));
        assert!(GameFile::open(&path, &Settings::default()).is_err());
        assert_eq!(std::fs::read(&path).unwrap(), damaged);
    }
}

#[test]
fn samples_take_the_movers_side() {
    let cell = |text: &str| text.parse().unwrap();
    let ply = |played, value| Ply {
        cell: cell(played),
        value,
        is_sample: true,
        policy: vec![(cell(played), 1.0)],
    };
    let plies = vec![Ply { is_sample: false, ..ply("a1", 0.0) }, ply("c1", -0.5), ply("a2", 1.0)];
    let mut samples = Samples::default();
    samples.add_game(&TrainingGame {
        number: 0,
        size: "3x2".parse().unwrap(),
        winner: Color::Black,
        plies,
    });

    // The first block is White's position, mirrored to 2x3.
    let bytes = samples.encode();
    let mut reader = crate::store::ByteReader(&bytes[12..]);
    assert_eq!(reader.numbers(3, u32::from_le_bytes).unwrap(), [2, 3, 1]);
    let planes = reader.numbers(4 * 5, u16::from_le_bytes).unwrap();
    assert_eq!((planes[5] & 7, planes[6] & 7), (2, 4));
    assert_eq!(reader.numbers(6, u16::from_le_bytes).unwrap(), [0, 0, 0, 0, u16::MAX, 0]);
    assert!((reader.number(f32::from_le_bytes).unwrap() + 0.94).abs() < 1e-6);
}
