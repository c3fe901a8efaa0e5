//! Reads lines of bounded length, and splits them into words.

use std::io::{self, BufRead, Read};
use std::str::FromStr;

use anyhow::Context;

const MAX_LINE_BYTES: usize = 64 << 10;

/// One line of input.
#[derive(Debug, PartialEq)]
pub(super) enum Line {
    /// Nothing, or only a comment.
    Blank,
    Interrupt,
    Command(Request),
}

#[derive(Debug, PartialEq)]
pub(super) struct Request {
    /// The number before the command, or nothing.
    pub id: String,
    /// The command and its arguments, or why they cannot be read.
    pub words: Result<Vec<String>, &'static str>,
}

pub(super) struct LineReader<R> {
    input: R,
    /// The last line was refused for its length, and its end is still to come.
    mid_line: bool,
}

impl<R: BufRead> LineReader<R> {
    pub fn new(input: R) -> Self {
        LineReader { input, mid_line: false }
    }

    /// The next line, or `None` at the end of the input.
    pub fn read(&mut self) -> io::Result<Option<Line>> {
        if std::mem::take(&mut self.mid_line) {
            self.input.skip_until(b'\n')?;
        }
        let mut bytes = Vec::new();
        // Two more bytes for the line's end.
        if self.input.by_ref().take(MAX_LINE_BYTES as u64 + 2).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        let ended = bytes.pop_if(|byte| *byte == b'\n').is_some();
        bytes.pop_if(|byte| *byte == b'\r');
        let too_long = bytes.len() > MAX_LINE_BYTES;
        self.mid_line = too_long && !ended;
        Ok(Some(parse(&String::from_utf8_lossy(&bytes), too_long)))
    }
}

fn parse(text: &str, too_long: bool) -> Line {
    let text = text.trim_start_matches('\u{feff}');
    if text.trim().strip_prefix('#').is_some_and(|comment| comment.trim() == "interrupt") {
        return Line::Interrupt;
    }
    let mut words = split(text);
    let has_id = words
        .first()
        .is_some_and(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit()));
    let id = if has_id { words.remove(0) } else { String::new() };
    let words = if too_long {
        Err("the line is too long: the limit is 64 KiB")
    } else if words.iter().any(|word| word.contains(char::REPLACEMENT_CHARACTER)) {
        Err("the line is not valid UTF-8")
    } else if words.is_empty() && !has_id {
        return Line::Blank;
    } else {
        Ok(words)
    };
    Line::Command(Request { id, words })
}

/// Splits at blanks up to a comment. Double quotes group, since HexGui quotes file names.
fn split(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut quoted = false;
    for character in text.chars() {
        match character {
            '"' => {
                quoted = !quoted;
                word.get_or_insert_default();
            }
            '#' if !quoted => break,
            _ if character.is_whitespace() && !quoted => words.extend(word.take()),
            _ if character.is_control() => {}
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    words
}

/// A command's arguments. Their number has been checked against the command table.
#[derive(Clone, Copy)]
pub(super) struct Arguments<'a>(pub &'a [String]);

impl Arguments<'_> {
    /// Reads a colour, a cell or anything else whose error names the text.
    pub fn get<T: FromStr<Err: std::error::Error + Send + Sync + 'static>>(
        self,
        index: usize,
    ) -> anyhow::Result<T> {
        Ok(self.0.get(index).context("an argument is missing")?.parse()?)
    }

    pub fn optional<T: FromStr<Err: std::error::Error + Send + Sync + 'static>>(
        self,
        index: usize,
    ) -> anyhow::Result<Option<T>> {
        (index < self.0.len()).then(|| self.get(index)).transpose()
    }

    pub fn count<T: FromStr>(self, index: usize) -> anyhow::Result<T> {
        let word = self.0.get(index).context("an argument is missing")?;
        word.parse().ok().with_context(|| format!("{word:?} is not a whole number in range"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(input: &[u8]) -> Vec<Line> {
        let mut reader = LineReader::new(input);
        std::iter::from_fn(|| reader.read().unwrap()).collect()
    }

    fn command(id: &str, words: &[&str]) -> Line {
        Line::Command(Request {
            id: id.to_owned(),
            words: Ok(words.iter().map(|&word| word.to_owned()).collect()),
        })
    }

    #[test]
    fn reads_ids_comments_quotes_and_line_ends() {
        assert_eq!(
            lines(
                b"\xef\xbb\xbf7\tplay b  a1 # caf\xe9\r\n\r\n# interrupt\r\nloadsgf \"my #1.sgf\""
            ),
            [
                command("7", &["play", "b", "a1"]),
                Line::Blank,
                Line::Interrupt,
                command("", &["loadsgf", "my #1.sgf"])
            ]
        );
    }

    #[test]
    fn the_limit_is_exact_and_the_next_line_is_whole() {
        let longest = "x".repeat(MAX_LINE_BYTES);
        for extra in ["x", "xx", "xxx", &longest] {
            let read = lines(format!("{longest}\r\n{longest}{extra}\nname\n").as_bytes());
            assert_eq!(read[0], command("", &[&longest]));
            assert!(matches!(&read[1], Line::Command(Request { words: Err(_), .. })));
            assert_eq!(read[2..], [command("", &["name"])]);
        }
    }
}
