use std::path::Path;

use super::*;
use crate::engine::Options;
use crate::game::Position;
use crate::net::Network;

fn games(sizes: &[&str], count: u64) -> Vec<TrainingGame> {
    let options = Options::default();
    let mut player = Player {
        search: options.new_search(&Network::shipped(), 1 << 20),
        scope: options.scope(),
        sizes: sizes.iter().map(|size| size.parse().unwrap()).collect(),
        visits: 16,
        seed: 1,
    };
    (0..count).map(|number| player.play(number)).collect()
}

fn stored(path: &Path) -> Result<Vec<TrainingGame>, String> {
    let mut games = Vec::new();
    read_games(path, |game| games.push(game)).map_err(|error| error.to_string())?;
    Ok(games)
}

fn write(path: &Path, games: &[TrainingGame]) {
    let (mut file, _) = GameFile::open(path).unwrap();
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
    let starts: Vec<usize> = games(&["9"], 24).iter().map(unsearched).collect();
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
        assert!(GameFile::open(&path).is_err());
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
