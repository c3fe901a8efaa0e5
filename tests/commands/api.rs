//! `hein api`.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::{column, json, run_in, text};

struct Service {
    child: Child,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Service {
    fn start(flags: &[&str]) -> Service {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hein"));
        command.args(["api", "--threads", "1", "--memory", "16"]).args(flags);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Service { answers: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    fn send(&mut self, request: impl std::fmt::Display) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{request}").unwrap();
    }

    fn next(&mut self) -> Value {
        serde_json::from_str(&self.answers.next().unwrap().unwrap()).unwrap()
    }

    fn last_answer_to(&mut self, id: impl Into<Value>) -> Value {
        let id = id.into();
        std::iter::repeat_with(|| self.next())
            .find(|it| it["id"] == id && it["done"] == true)
            .unwrap()
    }

    #[track_caller]
    fn result(&mut self, mut request: Value) -> Value {
        request["id"] = json!("asked");
        self.send(request);
        let answer = self.last_answer_to("asked");
        assert_eq!(answer["error"], Value::Null);
        answer["result"].clone()
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

fn endless(id: impl Into<Value>) -> Value {
    json!({"id": id.into(), "do": "analyze", "size": 19, "time": 1e6})
}

#[test]
fn the_manuals_examples_and_the_stored_requests_are_all_answered() {
    let examples =
        include_str!("../../docs/api.md").lines().filter(|line| line.starts_with("{\"id\""));
    let examples: String = examples.flat_map(|line| [line, "\r\n"]).collect();
    for requests in [&examples, include_str!("../inputs/requests/1")] {
        let printed = run_in(".", "api --threads 1", requests).text();
        let answers = printed.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let last: Vec<Value> = answers.filter(|answer| answer["done"] == true).collect();
        assert_eq!(last.len(), requests.lines().count());
        assert!(last.iter().all(|it| it["result"].is_object() || it["id"] == "a"), "{printed}");
    }
}

#[test]
fn a_result_is_the_json_of_the_command() {
    let pairs = [
        (
            json!({"do": "show", "record": "a1 b2", "move": 1, "then": "c3"}),
            "show 'a1 b2' --move 1 --then c3",
        ),
        (
            json!({"do": "analyze", "record": "c3", "visits": 40, "swap": true}),
            "analyze c3 --visits 40 --swap",
        ),
        (
            json!({"do": "review", "record": "a1 c3 b2", "size": 3, "to": 2}),
            "review 'a1 c3 b2' --size 3 --to 2",
        ),
        (json!({"do": "swap-map", "size": "3x2"}), "swap-map --size 3x2"),
    ];
    for (request, line) in pairs {
        let flags = if line.starts_with("show") { "" } else { "--threads 1 --memory 16" };
        assert_eq!(Service::start(&[]).result(request), json(&format!("{line} {flags}")));
    }
    let solved = Service::start(&[]).result(json!({"do": "solve", "size": 2, "all": true}));
    assert_eq!(solved["winning_moves"], json!(["b1", "a2"]));
}

#[test]
fn a_whole_number_may_have_a_point_or_an_exponent() {
    let plain = json!({"do": "analyze", "record": "c3 b4", "size": 9, "move": 1, "visits": 20});
    let wanted = Service::start(&[]).result(plain);
    let mut service = Service::start(&[]);
    service.send(
        r#"{"id": 1.0, "do": "analyze", "record": "c3 b4", "size": 9.0, "move": 1.0, "visits": 2e1}"#,
    );
    assert_eq!(service.last_answer_to(1.0)["result"], wanted);
    service.send(json!({"id": 2, "do": "show", "size": 9.5}));
    assert!(service.last_answer_to(2)["error"].as_str().unwrap().contains("\"size\""));
}

#[test]
fn a_long_search_streams_lets_others_through_and_stops() {
    let mut service = Service::start(&[]);
    let mut long = endless("long");
    long["report_every"] = json!(0.01);
    service.send(long);
    let first = service.next();
    assert!(first["done"] == false && first["result"]["moves"].is_array(), "{first}");
    assert_eq!(service.result(json!({"do": "solve", "size": 3}))["winner"], "black");
    service.send(json!({"id": 1, "do": "stop", "target": "long"}));
    assert!(
        service.last_answer_to("long")["result"]["visits"].as_u64()
            >= first["result"]["visits"].as_u64()
    );
    assert_eq!(service.result(json!({"do": "stop", "target": "long"}))["stopped"], false);

    service.send(json!({"id": "map", "do": "swap-map", "size": 19, "time": 1e6}));
    service.send(json!({"id": 2, "do": "stop", "target": "map"}));
    assert!(service.last_answer_to("map")["error"].as_str().unwrap().contains("stopped"));
}

#[test]
fn the_tree_is_kept_and_a_requests_options_are_not() {
    let mut service = Service::start(&["--visits", "30"]);
    let visits = |service: &mut Service, visits: Value| {
        service.result(json!({"do": "analyze", "size": 11, "visits": visits}))["visits"]
            .as_u64()
            .unwrap()
    };
    assert_eq!(visits(&mut service, json!(100)), 100);
    assert!((129..=130).contains(&visits(&mut service, Value::Null)));
    let opened = |swap: Value| json!({"do": "move", "record": "b2", "size": 3, "swap": swap});
    assert_eq!(service.result(opened(json!(true)))["move"], "swap-pieces");
    assert_ne!(service.result(opened(Value::Null))["move"], "swap-pieces");
}

#[test]
fn a_full_queue_refuses_and_a_waiting_request_can_be_stopped() {
    let mut service = Service::start(&["--net", "tests/inputs/network/1.net"]);
    (0..=260).for_each(|id| service.send(endless(id)));
    assert!(service.next()["error"].as_str().unwrap().contains("the queue is full"));
    service.send(json!({"id": "stop", "do": "stop", "target": 100}));
    assert_eq!(service.last_answer_to(100)["error"], "it was stopped before it began");
    service.send(endless(0));
    assert!(service.last_answer_to(Value::Null)["error"].as_str().unwrap().contains("not done"));
}

#[test]
fn a_bad_request_gets_its_cause_and_the_next_one_works() {
    let mut service = Service::start(&[]);
    let too_long = format!(r#"{{"id": 1, "record": "{}"}}"#, "a1 ".repeat(400_000));
    let tree = |nodes: &str| {
        format!(r#"{{"id": 1, "do": "write-record", "width": 2, "height": 2, "nodes": {nodes}}}"#)
    };
    let cases = [
        ("analyze", "one JSON object"),
        ("[]", "one JSON object"),
        (&too_long, "1 MiB"),
        (r#"{"do": "show"}"#, r#""id" is missing"#),
        (r#"{"id": 1, "do": "dance"}"#, "the jobs are"),
        (r#"{"id": 1, "do": "show", "size": 3, "version": 2}"#, "version 2"),
        (r#"{"id": 1, "do": "show", "record": "Cargo.toml"}"#, "the record"),
        (r#"{"id": 1, "do": "show", "record": "(;GM[11])(;GM[11])"}"#, "2 games"),
        (r#"{"id": 1, "do": "analyze", "size": 3, "svg": "out.svg"}"#, r#"no field "svg""#),
        (r#"{"id": 1, "do": "analyze", "size": 99}"#, "size"),
        (r#"{"id": 1, "do": "analyze", "size": 3, "time": -1}"#, "time"),
        (r#"{"id": 1, "do": "analyze", "size": 3, "report_every": -1}"#, "report_every"),
        (r#"{"id": 1, "do": "analyze", "record": "a1", "only": "a1"}"#, "occupied"),
        (r#"{"id": 1, "do": "move", "size": 3, "level": 9}"#, "level"),
        (r#"{"id": 1, "do": "book", "size": 3}"#, "no book"),
        (&tree(r#"[{}, {"parent": 1}]"#), "node 1"),
        (&tree(r#"[{"properties": [["C[x]B", "a1"]]}]"#), "cannot be a property"),
        (&tree(r#"[{}, {"parent": 0, "color": "black", "move": "c3"}]"#), "off the"),
    ];
    for (request, cause) in cases {
        service.send(request);
        let answer = service.next();
        assert!(answer["error"].as_str().is_some_and(|it| it.contains(cause)), "{cause}: {answer}");
    }
    assert_eq!(service.result(json!({"do": "show", "size": 3}))["width"], 3);
}

#[test]
fn a_record_comes_back_whole_from_its_nodes() {
    let sgf = r"(;GM[11]SZ[4:3]PB[o\]ne]AB[a1]PL[W];W[b2]LB[c1:x][d1:y](;B[c3]C[<b>];AE[a1]PL[B])(;B[d3]))";
    let mut service = Service::start(&[]);
    let mut tree = service.result(json!({"do": "read-record", "record": sgf}));
    assert_eq!(column(&tree["nodes"], "parent"), json!([null, 0, 1, 2, 1]));
    tree["do"] = json!("write-record");
    assert_eq!(service.result(tree)["text"], text(&format!("show '{sgf}' --to sgf")));
}

#[test]
fn the_knowledge_and_a_book_are_served() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "book grow 9.book --size 9 --positions 3 --visits 20", "").text();
    let book = folder.path().join("9.book");
    let mut service = Service::start(&["--book", book.to_str().unwrap()]);
    let shown = run_in(&folder, "book show 9.book --json", "").text();
    assert_eq!(
        service.result(json!({"do": "book"})),
        serde_json::from_str::<Value>(&shown).unwrap()
    );

    let known = service.result(json!({"do": "knowledge", "record": "b2", "size": 3}));
    assert_eq!(
        (&known["mustplay"], &known["winning_connection"]["color"]),
        (&json!([]), &json!("black"))
    );
    let captured = json!({"cell": "b1", "kind": "captured", "color": "black"});
    assert!(known["inferior"].as_array().unwrap().contains(&captured), "{known}");
}
