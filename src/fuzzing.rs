//! What the fuzz targets in `fuzz/` run. Each function takes any bytes, and panics only at a fault.
//! The tests run them on the inputs in `tests/inputs`, which are also the fuzzer's seeds.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;
use std::sync::Arc;

use crate::board::{Board, Geometry};
use crate::book::Book;
use crate::engine::{Engine, Options, Request};
use crate::game::{Cell, Color, Position, Size};
use crate::gtp::{Inbox, Session, serve};
use crate::net::{Inference, Kernel, Network};
use crate::record::{RecordReader, write_hexworld, write_move_list};
use crate::render::Diagram;
use crate::selfplay::{GameFile, Samples, Settings, read_games};
use crate::store::{Shard, frame};
use crate::tournament::{Tally, merge};

/// Commands, each interrupted at once so that no search lasts. Every one must get its reply.
///
/// File names cannot leave the current folder, which should be an empty one.
pub fn protocol(input: &[u8]) {
    let asks_too_much = |line: &&[u8]| {
        let text: String = line.escape_ascii().to_string();
        let is_costly = text.contains("threads") || text.contains("memory");
        is_costly && text.matches(|letter: char| letter.is_ascii_digit()).count() > 1
    };
    let lines = input.split(|&byte| byte == b'\n').filter(|line| !asks_too_much(line));
    let mut script: Vec<u8> = lines.flat_map(|line| [line, b"\n# interrupt\n"].concat()).collect();
    script.retain(|byte| !b"/\\".contains(byte));
    script.extend(b"8675309 name\n");

    let (engine, output) = (Engine::new(tiny_options()).unwrap(), Transcript::default());
    let inbox = Inbox::open(io::Cursor::new(script)).unwrap();
    let mut session = Session::new(engine, "hein".to_owned(), inbox, Box::new(output.clone()));
    serve(&mut session).unwrap();

    let text = String::from_utf8(output.0.take()).unwrap();
    for paragraph in text.strip_suffix("\n\n").unwrap().split("\n\n") {
        assert!(paragraph.starts_with(['=', '?']) || paragraph.starts_with("gogui-gfx:"), "{text}");
    }
    assert!(session.has_quit || text.ends_with("=8675309 hein\n\n"), "{text}");
}

/// Requests to the JSON service, whose searches are stopped at once. Each gets one last answer.
pub fn requests(input: &[u8]) {
    let mut output = Vec::new();
    crate::api::serve(tiny_options(), input, &mut output, &|| false).unwrap();
    let answers = serde_json::Deserializer::from_slice(&output).into_iter::<serde_json::Value>();
    let done = answers.filter(|answer| answer.as_ref().unwrap()["done"] == true).count();
    let lines = input.split(|&byte| byte == b'\n');
    let lines = lines.map(|line| line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line));
    assert_eq!(done, lines.filter(|line| !line.trim_ascii().is_empty()).count());
}

fn tiny_options() -> Options {
    let net = Some(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/inputs/network/1.net").into());
    Options { threads: 1, memory: 1, visits: 8, net, ..Options::default() }
}

#[derive(Clone, Default)]
struct Transcript(Rc<RefCell<Vec<u8>>>);

impl Write for Transcript {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Records in any format. What is read can be drawn, and keeps its game in every format.
pub fn records(input: &[u8]) {
    for record in RecordReader::new(input, None).filter_map(Result::ok) {
        let game = record.whole_game();
        let read_back = |text: &str| {
            let mut records = RecordReader::new(text, Some(record.size()));
            let again = records.next().unwrap().unwrap_or_else(|error| panic!("{text}: {error}"));
            assert_eq!(again.whole_game().position(), game.position(), "{text}");
            again
        };
        let sgf = record.to_sgf();
        assert_eq!(read_back(&sgf).to_sgf(), sgf);
        let moves = write_move_list(&game).ok().filter(|moves| !moves.is_empty());
        write_hexworld(&record).ok().iter().chain(&moves).for_each(|text| _ = read_back(text));

        let labels = record.root().labels().map(|(cell, text)| (cell, text.to_owned())).collect();
        let diagram = Diagram { labels, ..Diagram::of_game(&record.game(None).unwrap()) };
        assert!(!diagram.text(false).is_empty() && diagram.svg().contains("</svg>"));
    }
}

/// A network file, with its checksum put right. All kernels agree on one that is accepted.
pub fn network(input: &[u8]) {
    let Ok(network) = Network::decode(&with_checksum(input)).map(Arc::new) else { return };
    let size = Size::new(2, 1).unwrap();
    let (geometry, board) = (Geometry::<2>::new(size), Board::from_position(&Position::new(size)));
    let evaluate = |kernel| {
        let mut inference = Inference::with_kernel(network.clone(), size, kernel);
        let output = inference.evaluate(&geometry, &board);
        assert!(output.value.abs() <= 1.0 && output.logits.iter().all(|logit| logit.is_finite()));
        (output.value, output.logits.to_vec())
    };
    let outputs: Vec<_> = Kernel::available().map(evaluate).collect();
    assert!(outputs.iter().all(|output| *output == outputs[0]));
}

/// A file of training games: as it is, and with all after its first frame as one well-framed game.
pub fn training_games(input: &[u8]) {
    let reframed = input.get(24..).map(|game| [&input[..12], &frame(game)].concat());
    for bytes in [input].into_iter().chain(reframed.as_deref()) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        let read = || {
            let mut samples = Samples::default();
            read_games(file.path(), |game| samples.add_game(&game)).map(|()| samples.encode()).ok()
        };
        let before = read();
        assert_eq!(GameFile::open(file.path(), &Settings::default()).is_ok(), before.is_some());
        assert_eq!(read(), before, "going on with a file must lose no game");
    }
}

/// A book: as it is, and with a right frame for each record that the lengths mark out. All that one
/// which is accepted reports, and would add, is legal.
pub fn book(input: &[u8]) {
    for book in [input, &reframed(input)].into_iter().filter_map(|bytes| Book::decode(bytes).ok()) {
        assert!(book.frontier(8, Shard::WHOLE).iter().all(|next| book.report(next).is_none()));
        for position in book.entries().map(|entry| &entry.position) {
            let report = book.report(position).unwrap();
            assert!((0.0..=1.0).contains(&report.win_rate));
            for found in report.moves {
                let mut line = position.clone();
                found.pv.iter().for_each(|&cell| line.place(line.to_move(), cell).unwrap());
            }
        }
        book.first_moves_under_swap();
    }
}

fn with_checksum(input: &[u8]) -> Vec<u8> {
    let checked = &input[..input.len().saturating_sub(4)];
    [checked, &crc32fast::hash(checked).to_le_bytes()].concat()
}

fn reframed(input: &[u8]) -> Vec<u8> {
    let (mut reframed, mut rest) = (input[..input.len().min(12)].to_vec(), input.get(12..));
    while let Some((head, tail)) = rest.and_then(|rest| rest.split_at_checked(12)) {
        let length = usize::from(u16::from_le_bytes([head[0], head[1]])).min(tail.len());
        reframed.extend(frame(&tail[..length]));
        rest = Some(&tail[length..]);
    }
    reframed
}

/// A certificate, with its checksum put right. The solver agrees with a small one that is accepted.
pub fn certificate(input: &[u8]) {
    let Ok(claim) = crate::certificate::check(&with_checksum(input)) else { return };
    let mut position = Position::new(Size::new(claim.width, claim.height).unwrap());
    for (color, cells) in Color::BOTH.into_iter().zip([claim.black, claim.white]) {
        cells.into_iter().for_each(|cell| position.put(cell, Some(color)));
    }
    position.set_to_move(claim.to_move);
    let request = Request::winner(&position).visits(200);
    let solved = Engine::new(tiny_options()).unwrap().run(&request, |_| true);
    assert_ne!(solved.proven, Some(claim.winner.opponent()));
}

/// The state of a solve of 5x5 after a1, with right frames. The solve goes on from what is accepted.
pub fn solver_state(input: &[u8]) {
    let position = Position::new(Size::square(5).unwrap()).after(Cell::at(0, 0));
    let mut engine = Engine::new(tiny_options()).unwrap();
    if crate::cli::solve::state::read(&mut engine, &position, &reframed(input)[..]).is_ok() {
        engine.run(&Request::winning_moves(&position).visits(20), |_| true);
    }
    let mut samples = Samples::default();
    let _ =
        crate::cli::solve::state::read_lessons(&reframed(input)[..], |it| samples.add_lesson(it));
}

/// A match folder: its manifest, and then for each game a form feed, its number, a line end and SGF.
pub fn match_folder(input: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let mut files = input.split(|&byte| byte == b'\x0c');
    std::fs::write(folder.path().join("match.json"), files.next().unwrap()).unwrap();
    for file in files {
        let (number, sgf) = file.split_at(file.iter().take_while(|it| it.is_ascii_digit()).count());
        let number: u64 = String::from_utf8_lossy(number).parse().unwrap_or(1);
        std::fs::write(folder.path().join(format!("game-{number:06}.sgf")), sgf).unwrap();
    }
    let Ok((settings, games)) = merge(folder.path(), &[folder.path().to_owned()]) else { return };
    let tally = Tally::of(&settings, &games);
    assert_eq!(tally.games(), games.len() as u64);
    for standing in tally.standings() {
        let mut figures = standing.elo.iter().chain(&standing.seconds);
        assert!(figures.all(|figure| figure.is_finite()), "{standing:?}");
        assert!(standing.sprt.is_none_or(|test| !test.llr.is_nan()), "{standing:?}");
    }
}

#[test]
fn the_kept_inputs_show_no_fault() {
    let targets = [
        ("protocol", protocol as fn(&[u8])),
        ("requests", requests),
        ("records", records),
        ("network", network),
        ("training_games", training_games),
        ("book", book),
        ("certificate", certificate),
        ("solver_state", solver_state),
        ("match_folder", match_folder),
    ];
    for (name, target) in targets {
        for entry in std::fs::read_dir(format!("tests/inputs/{name}")).unwrap() {
            let path = entry.unwrap().path();
            println!("{}", path.display());
            target(&std::fs::read(path).unwrap());
        }
    }
}
