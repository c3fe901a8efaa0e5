//! `hein selfplay` and `hein samples`.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{is_installed, run_in};

const HEIN: &str = env!("CARGO_BIN_EXE_hein");
const FLAGS: &str = "--size 5,6 --visits 8 --threads 1 --seed 3";

fn length(path: &Path) -> u64 {
    path.metadata().map_or(0, |found| found.len())
}

/// The numbers of the games in a folder, read as docs/formats.md describes the files.
fn game_numbers(folder: &Path) -> Vec<u64> {
    let mut numbers = Vec::new();
    for entry in folder.read_dir().unwrap() {
        let bytes = fs::read(entry.unwrap().path()).unwrap();
        let mut rest = bytes.strip_prefix(b"HEIN-GMS\x01\0\0\0").unwrap();
        while let Some(length) = rest.first_chunk() {
            numbers.push(u64::from_le_bytes(*rest[12..].first_chunk().unwrap()));
            rest = &rest[12 + u32::from_le_bytes(*length) as usize..];
        }
    }
    numbers.sort_unstable();
    numbers
}

#[test]
fn after_a_kill_the_same_command_keeps_its_games_and_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let (games, line) =
        (folder.path().join("games"), format!("selfplay --out games {FLAGS} --games"));
    let file = games.join("seed-3-shard-1-of-1.games");
    let mut child = Command::new(HEIN)
        .current_dir(&folder)
        .args(line.split(' '))
        .arg("1000000")
        .spawn()
        .unwrap();
    while length(&file) < 2000 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    let second = run_in(&folder, &format!("{line} 1"), "");
    child.kill().unwrap();
    child.wait().unwrap();
    second.fails_with(1, "another process");

    run_in(&folder, &format!("{line} 0"), "").text();
    let (kept, total) = (fs::read(&file).unwrap(), game_numbers(&games).len() as u64 + 5);
    assert!(run_in(&folder, &format!("{line} {total}"), "").text().starts_with("5 new games"));
    assert!(kept.len() > 1000 && fs::read(&file).unwrap().starts_with(&kept));
    assert_eq!(game_numbers(&games), (0..total).collect::<Vec<_>>());
}

#[test]
fn shards_under_gnu_parallel_play_each_game_once() {
    if !is_installed("parallel") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let job = format!("selfplay --out games --games 20 {FLAGS} --shard {{}}/3 ::: 1 2 3");
    let mut parallel = Command::new("parallel");
    assert!(
        parallel
            .current_dir(&folder)
            .args(["-q", HEIN])
            .args(job.split(' '))
            .stdout(Stdio::null())
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(game_numbers(&folder.path().join("games")), (0..20).collect::<Vec<_>>());
    let samples = run_in(
        &folder,
        "samples games/seed-3-shard-1-of-3.games games/seed-3-shard-2-of-3.games",
        "",
    )
    .text();
    assert!(samples.starts_with("HEIN-SMP") && samples.len() > 1000);
}

#[test]
fn a_foreign_file_is_refused_by_name() {
    run_in(".", "samples Cargo.toml", "")
        .fails_with(1, "Cargo.toml: it is not a hein training games file");
}

#[test]
fn going_on_with_other_settings_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let run = |flags: &str| run_in(&folder, &format!("selfplay --out games --seed 3 {flags}"), "");
    run("--size 5 --visits 8 --games 2 --shard 1/2").text();
    let network = format!("{}/tests/inputs/network/1.net", env!("CARGO_MANIFEST_DIR"));
    for (flags, cause) in [
        ("--size 6 --visits 8 --shard 1/2", "size 5x5, not 6x6"),
        ("--size 5 --visits 9 --shard 2/2", "visits 8, not 9"),
        ("--size 5 --visits 8 --shard 1/3", "shard I/2, not I/3"),
        ("--size 5 --visits 8 --shard 1/2 --set exploration=2", "exploration 1.25, not 2"),
        (&format!("--size 5 --visits 8 --shard 1/2 --net '{network}'"), "net default, not"),
    ] {
        run(flags).fails_with(1, cause);
    }
    run("--size 5 --visits 8 --games 4 --shard 1/2 --threads 2").text();
    assert_eq!(game_numbers(&folder.path().join("games")), [0, 2]);
}
