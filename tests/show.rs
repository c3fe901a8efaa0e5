//! `hein show`: its flags, its formats and its files.

use std::fs;
use std::path::Path;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::{Value, json};

fn run_in(folder: &Path, args: &[&str]) -> (Option<i32>, String, String) {
    let output =
        cargo_bin_cmd!("hein").current_dir(folder).arg("show").args(args).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code(), text(output.stdout), text(output.stderr))
}

fn show(args: &[&str]) -> String {
    let (code, stdout, stderr) = run_in(Path::new("."), args);
    assert_eq!(code, Some(0), "{stderr}");
    stdout.trim_end().to_owned()
}

fn json(args: &[&str]) -> Value {
    serde_json::from_str(&show(&[args, &["--json"]].concat())).unwrap()
}

fn assert_fails(folder: &Path, args: &[&str], expected: &str) {
    let (code, _, stderr) = run_in(folder, args);
    assert!(code == Some(1) && stderr.contains(expected), "{args:?}: {code:?} {stderr}");
}

#[test]
fn draws_a_position() {
    let expected = "   a b c
 1  . W .  1
  2  . .(B) 2
      a b c
Move 3: c2 by Black. White to move.";
    assert_eq!(show(&["a2 swap c2", "--size", "2x3"]), expected);
}

#[test]
fn json_has_the_promised_fields() {
    let game = json(&["b1 a1 b2", "--size", "3x2"]);
    let expected = json!({"width": 3, "height": 2, "black": ["b1", "b2"], "white": ["a1"],
                          "to_move": "white", "winner": "black"});
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&game[field], value, "{field}");
    }
}

#[test]
fn flags_choose_the_position() {
    let two = "(;GM[11]AB[a1];B[b1];W[c1])(;GM[11]SZ[3])";
    assert_eq!(json(&[two, "--game", "1", "--move", "0"])["black"], json!(["a1"]));
    assert_eq!(json(&[two, "--game", "1", "--move", "1"])["to_move"], "white");
    assert_eq!(json(&[two, "--game", "2"])["width"], 3);
    assert_eq!(json(&["--size", "4x2"])["height"], 2);
    assert_eq!(json(&["#5,c3,b4", "--move", "2"])["white"], json!(["b4"]));
    let here = Path::new(".");
    assert_fails(here, &["a1", "--move", "2"], "no move 2: the game has 1");
    assert_fails(here, &[two, "--game", "3"], "no game 3: the input has 2");
    assert_fails(here, &[two, "--to", "svg"], "--game");
    assert_eq!(run_in(here, &[]).0, Some(2));
    assert_eq!(run_in(here, &[two, "--game", "0"]).0, Some(2));
}

#[test]
fn converts_between_formats() {
    for fragment in ["5,b1:sc3", "5,b1:Sc3:p:rw", "5x3,b1:s", "5,c3b4,d2:rw", "5,,c3", "7"] {
        let link = format!("https://hexworld.org/board/#{fragment}");
        assert_eq!(show(&[&show(&[&link, "--to", "sgf"]), "--to", "hexworld"]), link);
    }
    assert_eq!(show(&["#11,b1:sc3", "--to", "moves"]), "b1 swap-pieces c3");
    let cut = show(&["(;GM[11]RE[B+];B[a1]C[kept];W[b2])", "--move", "1", "--to", "sgf"]);
    assert!(cut.ends_with("SZ[11];B[a1]C[kept])"), "{cut}");
    for format in ["hexworld", "moves"] {
        assert_fails(Path::new("."), &["(;GM[11]AB[a1])", "--to", format], "cannot hold setup");
        assert_fails(Path::new("."), &["(;GM[11];W[a1])", "--to", format], "out of turn");
    }
}

#[test]
fn names_and_comments_stay_text() {
    let record = "(;GM[11]PB[<b>\"&\\]\\\\\x1b[2J]C[\x1b[2J]LB[a1:<i>])";
    let name = "<b>\"&]\\\x1b[2J";
    assert_eq!(json(&[&show(&[record, "--to", "sgf"])])["black_player"], name);
    let svg = show(&[record, "--to", "svg"]);
    assert!(svg.contains("&lt;b&gt;&quot;&amp;") && svg.contains("&lt;i&gt;"));
    assert!(!svg.contains('\x1b') && !show(&[record]).contains('\x1b'));
}

#[test]
fn a_missing_file_is_not_a_bad_move_list() {
    for name in ["game.sgf", "g1.sgf", "games/a1", "game1", "my game 3.txt"] {
        assert_fails(Path::new("."), &[name], "no such file");
    }
    for list in ["a1 b2 oops", "a1b2c", "1.a1 2.a1"] {
        assert_fails(Path::new("."), &[list], ": move ");
    }
}

#[test]
fn an_output_file_is_whole_and_never_the_input() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    fs::write(folder.path().join("in.txt"), "a1 b2").unwrap();
    assert_eq!(run_in(folder.path(), &["in.txt", "-o", "out.svg"]).0, Some(0));
    let picture = read("out.svg");
    assert!(picture.starts_with("<svg") && picture.ends_with("</svg>\n"));
    assert_fails(folder.path(), &["a1 a1", "-o", "out.svg"], "occupied");
    assert_fails(folder.path(), &["in.txt", "-o", "./in.txt"], "is the input");
    assert_eq!((read("in.txt").as_str(), read("out.svg")), ("a1 b2", picture));
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn a_file_over_the_limit_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    fs::File::create(folder.path().join("big.sgf")).unwrap().set_len((256 << 20) + 1).unwrap();
    assert_fails(folder.path(), &["big.sgf"], "256 MiB");
}
