//! The brackets of SGF: finds each game in a text and splits it into nodes and values.

use std::borrow::Cow;
use std::ops::Range;

use crate::record::RecordError;
use crate::record::error::Cause;
use crate::record::text::{find_word, leading};

/// The nodes and values of one game; this bounds the memory that a file can claim.
pub(super) const MAX_PARTS: usize = 4_000_000;

/// Properties that only a root has: a variation that opens with one is the next game.
const ROOT_ONLY: [&str; 5] = ["FF", "GM", "SZ", "AP", "CA"];
const GAME_INFO: [&str; 9] = ["EV", "PB", "PW", "RE", "GC", "SO", "GN", "DT", "US"];

/// One value of a property, unescaped.
pub(super) struct Value<'a> {
    pub name: Cow<'a, str>,
    pub text: Cow<'a, str>,
    pub offset: usize,
}

pub(super) struct RawNode {
    pub parent: Option<usize>,
    pub children: u32,
    values: Range<usize>,
}

/// The nodes of a game in the order of the text, so that a first child follows its parent.
#[derive(Default)]
pub(super) struct Tree<'a> {
    pub nodes: Vec<RawNode>,
    values: Vec<Value<'a>>,
}

impl<'a> Tree<'a> {
    pub fn values(&self, node: usize) -> &[Value<'a>] {
        &self.values[self.nodes[node].values.clone()]
    }

    pub fn root_value(&self, name: &str) -> Option<&Value<'a>> {
        self.values(0).iter().find(|value| value.name == name)
    }

    /// The values of a node, and then of each first child below it.
    pub fn values_down_from(&self, node: usize) -> impl Iterator<Item = &Value<'a>> {
        (node..self.nodes.len())
            .take_while(move |&next| next == node || self.nodes[next].parent == Some(next - 1))
            .flat_map(|next| self.values(next))
    }
}

/// Where the next game or stray move is at or after `offset`, or else the end of the text.
pub(in crate::record) fn next_start(text: &str, offset: usize) -> usize {
    let game = find_game(text, offset, opens_tree).unwrap_or(text.len());
    stray_move(&text[offset..game]).map_or(game, |stray| offset + stray)
}

/// Parses the next game at or after `offset`, and moves `offset` past it.
pub(super) fn next_tree<'a>(
    text: &'a str,
    offset: &mut usize,
) -> Option<Result<Tree<'a>, RecordError>> {
    let next_root = |from| {
        let opens = |rest: &str| opens_with(rest, &ROOT_ONLY) || opens_with(rest, &GAME_INFO);
        find_game(text, from, opens).unwrap_or(text.len())
    };
    let start = find_game(text, *offset, opens_tree);
    if let Some(stray) = stray_move(&text[*offset..start.unwrap_or(text.len())]) {
        let cause =
            Cause::Malformed("a move outside any game: a \"(;\" is missing, or a \")\" is extra");
        let error = cause.at(*offset + stray);
        *offset = next_root(*offset + stray);
        return Some(Err(error));
    }
    let start = start?;
    let mut parser = Parser { text, offset: start, tree: Tree::default() };
    let parsed = parser.game();
    *offset = if parsed.is_ok() { parser.offset } else { next_root(parser.offset.max(start + 1)) };
    Some(parsed.map(|()| parser.tree).map_err(|cause| cause.at(parser.offset)))
}

fn find_game(text: &str, from: usize, opens: impl Fn(&str) -> bool) -> Option<usize> {
    let brackets = text[from..].match_indices('(').map(|(index, _)| from + index);
    brackets.into_iter().find(|&index| opens(&text[index..]))
}

/// A move in the text between games, which would be lost if it were skipped as prose.
fn stray_move(text: &str) -> Option<usize> {
    text.match_indices(';').map(|(index, _)| index).find(|&index| {
        let (name, rest) = split_name(&text[index + 1..]);
        matches!(name, "B" | "W") && rest.starts_with('[')
    })
}

/// The property name at the start of a text, and what follows it, without white space.
fn split_name(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let (name, rest) = text.split_at(leading(text, u8::is_ascii_alphabetic));
    (name, rest.trim_start())
}

fn after_opening(text: &str) -> Option<&str> {
    text.strip_prefix('(')?.trim_start().strip_prefix(';')
}

/// Whether a `(` starts SGF rather than prose. The text may end anywhere.
fn opens_tree(text: &str) -> bool {
    match after_opening(text).map(split_name) {
        Some(("", rest)) => rest.is_empty() || rest.starts_with([';', '(', ')']),
        Some((_, rest)) => rest.is_empty() || rest.starts_with('['),
        None => text[1..].trim_start().is_empty(),
    }
}

fn opens_with(text: &str, names: &[&str]) -> bool {
    after_opening(text).is_some_and(|node| starts_with_property(node, names))
}

fn starts_with_property(text: &str, names: &[&str]) -> bool {
    let (name, rest) = split_name(text);
    rest.starts_with('[') && names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

struct Parser<'a> {
    text: &'a str,
    offset: usize,
    tree: Tree<'a>,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn peek(&mut self) -> Option<char> {
        self.offset = self.text.len() - self.rest().trim_start().len();
        self.rest().chars().next()
    }

    fn game(&mut self) -> Result<(), Cause> {
        let header = self.little_golem_header();
        // For each open bracket, the node that its variation hangs from.
        let mut open: Vec<Option<usize>> = Vec::new();
        let mut current = None;
        let mut in_node = false;
        loop {
            let found = self.peek().ok_or(Cause::CutOff("before its closing \")\""))?;
            self.check_room(open.len())?;
            match found {
                '(' if current.is_some() && opens_with(self.rest(), &ROOT_ONLY) => {
                    return Err(Cause::CutOff("where the next game starts"));
                }
                '(' => open.push(current),
                ')' => current = open.pop().flatten(),
                // A node with nothing in it serves as the next one too.
                ';' if in_node
                    && current.is_some_and(|it| it > 0 && self.tree.values(it).is_empty()) => {}
                ';' => {
                    let first = self.tree.values.len();
                    if let Some(parent) = current {
                        self.tree.nodes[parent].children += 1;
                    }
                    self.tree.nodes.push(RawNode {
                        parent: current,
                        children: 0,
                        values: first..first,
                    });
                    current = Some(self.tree.nodes.len() - 1);
                }
                _ if in_node && found.is_ascii_alphabetic() => {
                    self.property(header)?;
                    continue;
                }
                _ if in_node => {
                    let expected = "a property, \";\" or a bracket";
                    return Err(Cause::Unexpected { expected, found });
                }
                _ => return Err(Cause::Unexpected { expected: "\";\" or a bracket", found }),
            }
            in_node = found == ';';
            self.offset += 1;
            if open.is_empty() {
                return Ok(());
            }
        }
    }

    fn check_room(&self, depth: usize) -> Result<(), Cause> {
        let parts = self.tree.nodes.len() + self.tree.values.len();
        if parts.max(depth) > MAX_PARTS { Err(Cause::GameTooLarge(MAX_PARTS)) } else { Ok(()) }
    }

    /// Where the players' names must end, if this game is as Little Golem exports it: on one line,
    /// with names that are not escaped.
    fn little_golem_header(&self) -> Option<usize> {
        const LONGEST: usize = 1000;
        let rest = self.rest().as_bytes();
        let mut pairs = rest.windows(2).skip(1).take(LONGEST);
        let length = pairs.position(|pair| pair[0] == b'\n' || pair == b"(;").unwrap_or(LONGEST);
        let line = (0..=length.min(rest.len())).rev().find_map(|end| self.rest().get(..end))?;
        let end = find_word(line, "littlegolem")?;
        (!line.contains("GM[") && !line.contains("AP[")).then_some(self.offset + end)
    }

    fn property(&mut self, header: Option<usize>) -> Result<(), Cause> {
        let mut offset = self.offset;
        let (written, _) = split_name(self.rest());
        let name = property_name(written);
        self.offset += written.len();
        match self.peek() {
            Some('[') => {}
            Some(found) if !opens_with(self.rest(), &ROOT_ONLY) => {
                return Err(Cause::Unexpected { expected: "\"[\" after a property's name", found });
            }
            _ => return Err(Cause::CutOff("after a property's name")),
        }
        let header = header.filter(|_| name == "PB" || name == "PW");
        loop {
            self.check_room(0)?;
            let text = match header.and_then(|end| self.raw_name(end)) {
                Some(raw) => Cow::Borrowed(raw),
                None => self.value()?,
            };
            self.tree.values.push(Value { name: name.clone(), text, offset });
            if let Some(node) = self.tree.nodes.last_mut() {
                node.values.end += 1;
            }
            if self.peek() != Some('[') {
                return Ok(());
            }
            offset = self.offset;
        }
    }

    /// A value that only the next property of the header ends.
    fn raw_name(&mut self, header_end: usize) -> Option<&'a str> {
        let header = self.text.get(self.offset + 1..header_end)?;
        let (length, _) = header.match_indices(']').find(|&(index, _)| {
            let after = &header[index + 1..];
            starts_with_property(after, &GAME_INFO)
                || starts_with_property(after, &["SZ", "BR", "WR"])
        })?;
        self.offset += length + 2;
        Some(&header[..length])
    }

    fn value(&mut self) -> Result<Cow<'a, str>, Cause> {
        let start = self.offset + 1;
        let mut escaped = false;
        let length = self.text[start..].bytes().position(|byte| {
            let closes = byte == b']' && !escaped;
            escaped = byte == b'\\' && !escaped;
            closes
        });
        let Some(length) = length else {
            self.offset = self.text.len();
            return Err(Cause::CutOff("inside a value, before its \"]\""));
        };
        let raw = &self.text[start..start + length];
        if let Some(next) = raw.rfind('(')
            && opens_with(&raw[next..], &ROOT_ONLY)
            && !raw[next..].contains(']')
        {
            self.offset = start + next;
            return Err(Cause::CutOff("inside a value, where the next game starts"));
        }
        self.offset = start + length + 1;
        Ok(unescape(raw))
    }
}

/// Old SGF pads names with lower case, as in `AddBlack`; a name typed in lower case is raised.
fn property_name(written: &str) -> Cow<'_, str> {
    const LONGEST: usize = 64;
    let written = &written[..written.len().min(LONGEST)];
    match written.bytes().filter(u8::is_ascii_uppercase).count() {
        capitals if capitals == written.len() => Cow::Borrowed(written),
        1.. if written.len() > 2 => written.chars().filter(char::is_ascii_uppercase).collect(),
        _ => Cow::Owned(written.to_ascii_uppercase()),
    }
}

fn unescape(raw: &str) -> Cow<'_, str> {
    if !raw.contains('\\') {
        return Cow::Borrowed(raw);
    }
    let mut text = String::with_capacity(raw.len());
    let mut characters = raw.chars();
    while let Some(character) = characters.next() {
        match character {
            // An escaped line end only wraps the file.
            '\\' => text.extend(characters.next().filter(|&next| next != '\n')),
            _ => text.push(character),
        }
    }
    Cow::Owned(text)
}
