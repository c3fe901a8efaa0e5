//! `hein web`'s server and a review's file, without a browser. `tests/page` has the rest.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use crate::run_in;

struct Server {
    child: Child,
    host: String,
    token: String,
}

impl Server {
    fn start() -> Server {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hein"));
        command.args(["web", "c3", "--size", "5", "--no-open", "--threads", "1"]);
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let address = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let parts: Vec<&str> = address.split('/').collect();
        Server { child, host: parts[2].to_owned(), token: parts[3].to_owned() }
    }

    fn send(&self, path: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let (method, length) = (if body.is_empty() { "GET" } else { "POST" }, body.len());
        let request = format!(
            "{method} /{path} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    fn fetch(&self, path: &str, headers: &str, body: &str) -> String {
        let mut response = String::new();
        self.send(path, headers, body).read_to_string(&mut response).unwrap();
        response
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn the_server_answers_only_its_own_page() {
    let server = Server::start();
    let (host, token) = (format!("Host: {}", server.host), &server.token);
    assert!(server.host.starts_with("127.0.0.1:"));
    let status = |path: &str, headers: &str| server.fetch(path, headers, "")[9..12].to_owned();
    let start = format!("{token}/start.json");
    assert!(server.fetch(&start, &host, "").contains("B[c3]"));
    assert_eq!(status(&start, &format!("{host}\r\nOrigin: http://{}", server.host)), "200");
    for path in ["", "start.json", &start[1..], &format!("{}/", "0".repeat(32))] {
        assert_eq!(status(path, &host), "403", "{path}");
    }
    for headers in [
        "Host: example.test",
        &format!("{host}\r\nOrigin: null"),
        &format!("{host}\r\nOrigin: http://127.0.0.1:1"),
    ] {
        assert_eq!(status(&start, headers), "403", "{headers}");
    }
    assert_eq!(status(&format!("{token}/Cargo.toml"), &host), "404");
    let port = &server.host["127.0.0.1:".len()..];
    run_in(".", &format!("web --no-open --port {port}"), "").fails_with(1, "cannot listen on port");
}

#[test]
fn a_search_ends_with_its_connection() {
    let server = Server::start();
    let (path, host) = (format!("{}/api/tab", server.token), format!("Host: {}", server.host));
    let endless = r#"{"id": 1, "do": "analyze", "size": 13, "time": 9000, "report_every": 0.5}"#;
    let reports = BufReader::new(server.send(&path, &host, endless)).lines();
    assert!(reports.map_while(Result::ok).any(|line| line.contains(r#""done":false"#)));
    // The tab's one engine is free again.
    let short = r#"{"id": 2, "do": "analyze", "size": 3, "visits": 5}"#;
    assert!(server.fetch(&path, &host, short).contains(r#""done":true,"result""#));
}

#[test]
fn a_reviews_file_keeps_names_as_text_and_takes_a_range() {
    let folder = tempfile::tempdir().unwrap();
    let game = "(;GM[11]SZ[3]PB[</script><img src=x>];B[a1];W[c3];B[b2])";
    run_in(&folder, "review - --from 2 --html page.html", game).text();
    let page = std::fs::read_to_string(folder.path().join("page.html")).unwrap();
    assert!(page.contains("img src=x") && !page.contains("<img") && !page.contains("src=\""));
}
