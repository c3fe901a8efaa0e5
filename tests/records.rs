//! Every dialect, encoding and kind of bad input, through `hein show`.

use std::process::Output;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;

const GAME: &str = "(;FF[4]GM[11]SZ[5]PB[Zoë]\nC[a\nb];B[b1]\n;W[swap-pieces];B[c3])\n";
const LITTLE_GOLEM: &str = "(;FF[4]EV[null]PB[one]PW[two]SZ[5]RE[B]SO[http://www.littlegolem.com]\
                            ;W[ba];B[cd];W[dc];B[resign])";

fn show(input: impl Into<Vec<u8>>, flags: &[&str]) -> Output {
    cargo_bin_cmd!("hein").args(["show", "-"]).args(flags).write_stdin(input).output().unwrap()
}

fn convert(input: impl Into<Vec<u8>>, format: &str) -> String {
    let output = show(input, &["--to", format]);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn load(input: impl Into<Vec<u8>>) -> Value {
    serde_json::from_str(&convert(input, "json")).unwrap()
}

fn failure(input: impl Into<Vec<u8>>) -> String {
    let output = show(input, &[]);
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stdout.is_empty());
    String::from_utf8(output.stderr).unwrap()
}

/// Checks each `record => black / white / mover`, also after a conversion to SGF.
fn assert_positions(cases: &str) {
    for case in cases.lines() {
        let (record, expected) = case.trim().split_once(" => ").unwrap();
        let game = load(record);
        let cells = |color: &str| {
            let cells = game[color].as_array().unwrap().iter();
            cells.map(|cell| cell.as_str().unwrap()).collect::<Vec<_>>().join(" ")
        };
        let mover = game["to_move"].as_str().unwrap();
        assert_eq!(format!("{}/{}/{mover}", cells("black"), cells("white")), expected, "{record}");
        assert_eq!(load(convert(record, "sgf")), game, "{record}");
    }
}

#[test]
fn a_swap_means_what_its_program_meant() {
    assert_positions(
        "(;FF[4]GM[11]SZ[5];B[b1];W[swap-pieces];B[c3]) => c3/a2/white
        (;FF[4]GM[11]SZ[5];B[b1];W[swap-sides];W[c3]) => b1/c3/black
        (;AP[HexGui:0.9.GIT]FF[4]GM[11]SZ[5];B[b1];W[swap-pieces];W[c3]) => b1/c3/black
        (;AP[HexGui:1.0.]FF[4]GM[11]SZ[5];B[b1];W[swap-pieces];W[c3]) => b1/c3/black
        (;AP[Hex-benzene:0.1]FF[4]GM[11]SZ[5];B[b1];W[SWAP];W[c3]) => b1/c3/black
        (;AP[HexGui:0.9.0]FF[4]GM[11]SZ[5];B[b1];W[swap-pieces]) => b1//white
        (;AP[HexGui:1.0.]GM[11];B[b1];W[swap-pieces]) => b1//white
        (;AP[HexGui:0.10.GIT]GM[11];B[b1];W[swap-pieces]) => /a2/black
        (;GM[11];B[b1];W[swap-sides]) => b1//white
        (;GM[11];B[b1];W[swap-pieces];W[resign]) => /a2/black
        (;GM[11];B[b1](;W[swap-pieces])(;W[c3])) => /a2/black
        (;GM[11]US[twogtp.py];B[b1];W[swap-pieces]) => b1//white",
    );
}

#[test]
fn sgf_has_setup_variations_and_rectangles() {
    assert_positions(
        r"(;FF[4]GM[11]SZ[28:5];B[ab2];W[aa5];B[i1]) => i1 ab2/aa5/white
        (;FF[4]GM[11]SZ[5]AB[a1][b2]AW[c3]PL[W];W[pass];B[d4];AE[a1]PL[B]) => b2 d4/c3/black
        (;FF[4]GM[11]SZ[3];AB[b2]AW[a1]PL[W]) => b2/a1/white
        (;FF[4]GM[11]SZ[5];B[c3]C[a \] b](;W[b4];B[resign])(;W[d2])) => c3/b4/black
        (;GM[11];B[a1];AW[a1]) => /a1/black
        (;GM[11];B[a1]PL[B]C[again]) => a1//black
        (;GM[11];B[a1];C[only a comment]) => a1//white
        (;GM[11]AW[b2]B[a1]) => a1/b2/white
        (;GM[11]AB[a1:b2];W[]) => a1 b1 a2 b2//black
        (;GM[11];B[a1]IP[];W[b2]) => a1//white
        (;gm[11]SiZe[3];b[A1]) => a1//white
        (;SZ[5];B[ba];W[cd]) => b1/c4/black
        (;) => //black",
    );
}

#[test]
fn little_golem_tags_are_reversed_once() {
    assert_positions(&format!(
        "{LITTLE_GOLEM} => b1 d3/c4/white
        (;FF[4]SZ[5]SO[https://www.littlegolem.net];W[ba];B[swap];W[cd]) => c4/a2/white
        (;FF[4]SZ[5];W[ba];B[swap];W[ba]) => b1/a2/white
        (;FF[4]SZ[13]SO[https://www.littlegolem.net]) => //black"
    ));
}

#[test]
fn little_golem_names_are_not_escaped() {
    let game = load(LITTLE_GOLEM.replace("one", "[o];n)e").replace("two", r"two\"));
    assert_eq!(game["black_player"], "[o];n)e");
    assert_eq!(game["white_player"], r"two\");
}

#[test]
fn names_and_results_go_by_the_stones() {
    let tournament = "(\n;GM[11]SZ[5]PB[one]PW[two]RE[B+]US[twogtp.py]\
                      ;B[c3];W[swap-pieces];W[b4];B[resign])";
    let playhex = "(;FF[4]CA[UTF-8]AP[PlayHex:0.0.0]GM[11]SZ[5]HA[0]PB[one]RE[W+Time]\
                   ;B[b1]BL[60];W[swap-pieces]WL[58])";
    for (record, result, black) in
        [(tournament, "white", "two"), (playhex, "white", "one"), (LITTLE_GOLEM, "black", "one")]
    {
        for game in [load(record), load(convert(record, "sgf"))] {
            assert_eq!(game["result"], result, "{record}");
            assert_eq!(game["black_player"], black, "{record}");
            assert_eq!(game["winner"], Value::Null);
        }
    }
    assert_positions(&format!("{playhex} => /a2/black"));
}

#[test]
fn links_load() {
    assert_positions(
        "https://hexworld.org/board/#5c1,b1:sc3 => c3/a2/white
        https://hexworld.org/board/#5r9mn,b1:Sc3 => b1/c3/black
        https://hexworld.org/board/#5,c3b4,d2:rw => c3/b4/black
        https://hexworld.org/board/#5,,c3 => //black
        https://hexworld.org/board/#c1,k11 => k11//white
        See <hexworld.org/board/#5%2Cb1%3As>. => /a2/black
        #5,c3:pd2 => d2 c3//white
        #5x3,b1:s => /a2/black
        http://www.trmph.com/hex/board#5,c3b4 b => c3/b4/black
        trmph.com/hex/board#5,a2a2c3 => c3/a2/white",
    );
    let mirrored = load("#5x3,b1:s");
    assert_eq!((&mirrored["width"], &mirrored["height"]), (&3.into(), &5.into()));
    assert_eq!(load("#5,c3b4,d2:rw")["result"], "black");
}

#[test]
fn hexatas_games_load_with_their_size_and_variations() {
    assert_positions(
        "7,a2:sc3(d4)e5 => c3/b1 e5/black
        7,a2:sc3(d4,f6)e5 => d4/b1/white
        7,a2b3(c3d3(e3)(f3,))c4 => a2 f3/c3/white
        7,,a2 => //black
        7, => //black
        hexworld.org/board/#5z1,a2 => a2//white
        [our game](https://hexworld.org/board/#5,a2b3(c3)), and c4 was next => a2/b3/black",
    );
    assert_eq!(load("13,a2c3d4")["width"], 13);
    assert!(
        convert("7,a2:sc3(d4)e5", "sgf").replace('\n', "").ends_with("(;B[c3];W[e5])(;B[d4]))")
    );
    assert_eq!(load("1,a2\n2,c3\n"), load("a2 c3"));
}

#[test]
fn hexwikis_diagrams_load() {
    assert_positions(
        r#"<hexboard size="5x5" contents="R c3 1:b4 B d2 E *:a5"/> => c3 b4/d2/white
        <hexboard size="2x4" coords="hide" contents="R d1 B arrow(3):a2 S red:area(a1, b1)"> => d1/a2/black
        See <hexboard contents='B 1:a1 R 2:b1 B 3:c1' size=3 /> there => b1/a1 c1/black
        <hexboard size="3x3" contents="R a3--c1 E b2 B x:(a1 c3)"/> => c1 a3/a1 c3/black"#,
    );
    let diagram = "<hexboard size=\"5x5\"\n  contents=\"R 1:c3\n  B 2:d2 E *:a5\"\n  />";
    assert_eq!(load(diagram)["moves"], serde_json::json!(["c3", "d2"]));
    assert!(convert(diagram, "sgf").contains("LB[a5:*]"));
}

#[test]
fn the_sgf_of_katahex_and_lizzieyzy_loads() {
    assert_positions(
        "(;FF[4]GM[1]SZ[5]PB[a]PW[b]RU[scoreAREAmaxmoves0]AB[ab];W[cd];B[]) => a2/c4/white
        (;FF[4]GM[1]SZ[27]PB[a]PW[b]RU[TrompTaylor];B[Aa]) => aa1//white
        (;FF[4]GM[1]SZ[5]KM[0]RU[default];B[ba]) => b1//white
        (;KM[7.5]PW[]PB[]AP[Lizzie: yzy2.4.7]RE[]SZ[15:11]CA[UTF-8];B[cd];W[nj];B[pl]) => a2/e5/white
        (;KM[7.5]SZ[57:39];B[55_37]) => s19//white
        (;FF[4]EV[hex.ch.1]RU[LG]SZ[5]SO[http://www.littlegolem.com];W[ba]) => b1//white",
    );
    let labelled = convert("(;KM[0]SZ[15:11]LB[cd:A])", "sgf");
    assert!(labelled.contains("SZ[5]LB[a2:A])"), "{labelled}");
}

#[test]
fn every_game_of_a_mixed_input_is_read_or_reported() {
    let widths = |input: &str, flags: &[&str]| {
        let output = show(input, &[flags, &["--json"]].concat());
        let games = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
        let widths: Vec<_> = games.map(|game| game.unwrap()["width"].as_u64().unwrap()).collect();
        (widths, String::from_utf8(output.stderr).unwrap())
    };
    let link = "https://hexworld.org/board/#";
    for (input, expected) in [
        (format!("{link}9,a2 {link}7,b2c3"), &[9, 7][..]),
        (format!("{link}9,a2,{link}7,b2c3\n#6,a1 #5,a1\n4,a1"), &[9, 7, 6, 5, 4]),
        (format!("{link}9,a2\n(;GM[11]SZ[4]C[{link}8,a1]) <hexboard size=\"3x3\"/>"), &[9, 4, 3]),
        ("Our game on 13x13\na2 c3".to_owned(), &[13]),
    ] {
        assert_eq!(widths(&input, &[]), (expected.to_vec(), String::new()), "{input}");
    }
    for input in
        [format!("a2 c3\n{link}9,a2"), format!("{link}9,a2\n\na2 c3"), "(;SZ[9])\na2 c3".to_owned()]
    {
        let (read, message) = widths(&input, &[]);
        assert!(read == [9] && message.contains("belong to no game"), "{input}: {message}");
    }
    let lists = convert(format!("{link}9,a2b3 {link}9,c4m1").replace("9,c", "13,c"), "moves");
    let (read, warning) = widths(&lists, &[]);
    assert!(read == [13] && warning.contains("--game-per-line"), "{warning}");
    assert_eq!(widths(&lists, &["--game-per-line"]), (vec![11, 13], String::new()));
    assert_eq!(widths("1. a2 c3\n2. d4 e5\n", &[]), (vec![11], String::new()));
}

#[test]
fn move_lists_load() {
    assert_positions(
        "b1 swap c3 => c3/a2/white
        1.b1 2.swap 3.c3 => c3/a2/white
        1. b1, 2 swap, 3) c3 => c3/a2/white
        B1 swap-pieces C3 => c3/a2/white
        `b1 swap c3` => c3/a2/white
        b1swapc3 => c3/a2/white
        b1 swap-sides c3 pass => b1/c3/white",
    );
    assert_eq!(load("a1")["width"], 11);
    assert_eq!(load("a1 b13")["width"], 13);
    assert_eq!(load("My game 12\r\n\r\n1. b1\r\n2. swap\r\n"), load("b1 swap"));
}

#[test]
fn a_file_loads_however_it_was_saved() {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{feff}{GAME}");
    let saved: [Vec<u8>; 9] = [
        marked.clone().into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(GAME, u16::to_le_bytes),
        utf16(GAME, u16::to_be_bytes),
        GAME.chars().map(|latin1| latin1 as u8).collect(),
        GAME.replace('\n', "\r\n").into(),
        GAME.replace('\n', "\r").into(),
        format!("Our game (;-) at https://playhex.org\n\n{GAME}\n\nBye").into(),
    ];
    for bytes in saved {
        assert_eq!(convert(bytes, "sgf"), convert(GAME, "sgf"));
    }
    for clean in [GAME, LITTLE_GOLEM] {
        assert_eq!(load(clean.to_uppercase())["black"], load(clean)["black"]);
    }
    assert_eq!(load(b"(;GM[11]CA[Shift_JIS]PB[\x95\x5c])")["black_player"], "表");
}

#[test]
fn a_broken_record_says_where_and_why() {
    let cases = [
        ("", "empty"),
        (" \n\n", "empty"),
        ("(;GM[11]\n;B[a1]", "line 2, column 7: the record is cut off"),
        ("(;GM[11];B[a", "cut off"),
        ("(;GM[1]SZ[19];B[pd])", "column 3: this is a Go game"),
        ("(;SZ[19]KM[6.5];W[pd])", "a Go game"),
        ("(;GM[2])", "another game"),
        ("(;GM[11]C[é]\n;B[a1]\n ;W[a1])", "line 3, column 3: move 2: a1 is occupied"),
        ("(;GM[11];B[a1](;W[b2])(;W[a1]))", "move 2: a1 is occupied"),
        ("(;GM[11]SZ[5];B[f1])", "move 1: f1 is off the board"),
        ("(;GM[11]SZ[5]AB[a6])", "a6 is off the board"),
        ("(;GM[11];SZ[13];B[a1])", "SZ stand once"),
        ("a2 cc dd ee\nc3 d4", "mixes words and moves"),
        ("(;GM[11]SZ[33])", "too large"),
        ("(;GM[11]SZ[five])", "not a board size"),
        ("(;GM[11];B[a1]W[b2])", "two moves in one node"),
        ("(;GM[11];B[a1]])", "column 15: expected"),
        ("GM[11];B[a1])", "outside any game"),
        ("a1 b2 swap", "move 3: a swap is allowed only once"),
        ("a1\nb2 cc", "line 2, column 4: move 3: \"cc\" is not a move"),
        ("a1 b40", "off the board"),
        ("123", "no SGF, link or moves"),
        ("#5,a1b2a1", "column 8: move 3: a1 is occupied"),
        ("#53,a1", "too large"),
        ("HTTPS://HEXWORLD.ORG/BOARD/#5,B1:S", "upper case"),
        ("https://hexworld.org/board/", "holds no moves"),
        ("https://playhex.org/games/1a2b", "download the game as SGF"),
        ("https://www.littlegolem.net/jsp/game/game.jsp?gid=1", ".hsgf"),
        ("http://trmph.com/hex/game/lg-1", "holds no moves"),
        ("<!doctype html><p>a1</p>", "a web page"),
        ("PK\x03\x04", "not a text file"),
        (
            "https://hexworld.org/board/#9, a2:se5",
            "column 32: a blank or a line end breaks the link",
        ),
        ("#9,a2 c3 d4", "breaks the link"),
        ("hexworld.org/board/#11,a2c1\n1d4e5", "line 2, column 1: a blank or a line end"),
        ("13, a2c3d4", "breaks the link"),
        ("hexworld.org/board/#9a2b3", "not a board size"),
        ("9,a2,b3,c4", "a second comma"),
        ("7,a2(b3", "cut off inside a variation"),
        ("7,(b3)a2", "a variation needs a move"),
        ("7,a2b3(a2)", "column 8: move 2: a2 is occupied"),
        ("13 a2 c3", "move number 13"),
        ("1. a2 2. c3 4. d4", "move number 4"),
        ("1. a2 2. c3\n1. b2 2. d4", "--game-per-line"),
        ("a2 c3\na2 d4", "--game-per-line"),
        ("We began today with a2\nc3 d4", "mixes words and moves"),
        (
            "(;FF[4]EV[havannah.in.size4.1]SZ[4]SO[http://www.littlegolem.com];W[B1];B[C2])",
            "Havannah",
        ),
        ("(;FF[4]EV[havannah.ch.1]RU[LG]SZ[4];W[B1])", "Havannah"),
        ("(;FF[4]EV[null]SZ[4]SO[http://www.littlegolem.com];W[B1])", "Havannah"),
        ("(;FF[4]EV[null]SZ[24]SO[http://www.littlegolem.com];b[ll];r[kk])", "TwixT"),
        ("(;FF[4]EV[gomoku.ch.3.1.1]SZ[15]SO[http://www.littlegolem.com];B[hh])", "Gomoku"),
        ("(;FF[4]EV[slither.mc.2020]SZ[9]SO[http://www.littlegolem.com];W[cc])", "slither"),
        ("(;GM[1]SZ[9]KM[7]RU[koPOSITIONALscoreAREAtaxNONEsui1];B[cc])", "a Go game"),
        ("(;KM[7.5]AP[Lizzie: yzy2.4.7]SZ[19];B[bb])", "a Go game"),
        ("(;KM[7.5]AP[Lizzie: yzy2.4.7]SZ[15:11];B[aa])", "not a Hex cell"),
        (r#"<hexboard size="3x3" contents="R d1"/>"#, "column 34: d1 is off the board"),
        (r#"<hexboard size="3x3" contents="R a1--b3"/>"#, "straight line"),
        (r#"<hexboard size="3x3" contents="R a1"#, "closing />"),
        ("<hex>R5 C5 Va1</hex>", "<hexboard>"),
        (r#"{"publicId": "1", "chat": "see hexworld.org/board/#5,a1"}"#, "PlayHex's JSON"),
        (r#"{"game": "hex", "numplayers": 2, "stack": []}"#, "Abstract Play's JSON"),
        (r#"["a1", "b2"]"#, "this is JSON"),
    ];
    for (record, expected) in cases {
        let message = failure(record);
        assert!(message.contains(expected), "{record}: {message}");
    }
}

#[test]
fn a_bad_game_does_not_cost_the_others() {
    let sgf = [
        "(;GM[11];B[a1];W[a1])",
        "(;GM[11];B[a1]",
        "(;GM[11];B[a",
        "(;GM[11];B",
        "(;GM[11]?(;B[a1]))",
    ];
    let links = ["#5,a1a9", "https://playhex.org/games/1a2b"];
    let files =
        sgf.map(|bad| (LITTLE_GOLEM, bad)).into_iter().chain(links.map(|bad| ("#5,c3", bad)));
    for (good, bad) in files {
        let output = show(format!("{good}\n{bad}\n{good}\n"), &["--json"]);
        let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
        assert_eq!(
            lines.map(|game| game.unwrap()["game"].clone()).collect::<Vec<_>>(),
            [1, 3],
            "{bad}"
        );
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.contains("game 2: line ") && message.contains("1 of 3 games"), "{message}");
        assert_eq!(output.status.code(), Some(1));
    }
}

#[test]
fn deep_variations_need_no_stack() {
    let depth = 100_000;
    let record = format!("(;GM[11]{}{})", "(;B[pass]".repeat(depth), ")(;B[a1])".repeat(depth));
    assert_eq!(convert(record, "sgf").matches('(').count(), 2 * depth + 1);
}

#[test]
fn a_small_file_cannot_claim_much_memory() {
    let ranges = format!("(;GM[11]SZ[32]{})", ";AB[a1:af32]".repeat(5000));
    for record in [ranges, "pass ".repeat(100_001)] {
        assert!(failure(record).contains("the game is too large"));
    }
    let bare = format!("(;GM[11]{}B[a1])", ";".repeat(5_000_000));
    assert_eq!(convert(bare, "sgf").matches(';').count(), 2);
}
