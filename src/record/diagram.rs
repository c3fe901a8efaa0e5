//! HexWiki's diagrams, such as `<hexboard size="5x5" contents="R c3 1:b4 B d2 E *:a5"/>`.

use std::collections::BTreeMap;

use super::error::Cause;
use super::text::leading;
use super::{Record, RecordError};
use crate::game::{Cell, Color, Game, Move, RuleError, Setup, Size};

pub(super) const TAG: &str = "<hexboard";
const QUOTES: [char; 4] = ['"', '\'', '“', '”'];

/// Reads the tag that starts a text, and returns its length too.
pub(super) fn read(text: &str) -> (usize, Result<Record, RecordError>) {
    let mut offset = TAG.len();
    let record = attributes(text, &mut offset).and_then(|attributes| {
        let find = |wanted| attributes.iter().find(|it| it.name.eq_ignore_ascii_case(wanted));
        let size = find("size").ok_or(Cause::Malformed("the diagram has no size"))?;
        // The rows come first.
        let read_size = size.value.trim().parse::<Size>().map(Size::mirrored);
        let size = read_size.map_err(|error| Cause::from(error).at(size.offset))?;
        let Some(contents) = find("contents") else { return Ok(Record::new(size)) };
        let cells = read_contents(contents.value, size);
        Ok(record_of(size, &cells.map_err(|error| error.shifted(contents.offset))?))
    });
    (offset, record)
}

struct Attribute<'a> {
    name: &'a str,
    value: &'a str,
    offset: usize,
}

fn attributes<'a>(text: &'a str, offset: &mut usize) -> Result<Vec<Attribute<'a>>, RecordError> {
    let mut attributes: Vec<Attribute> = Vec::new();
    loop {
        let rest = text[*offset..].trim_start();
        *offset = text.len() - rest.len();
        if let Some(after) = rest.strip_prefix("/>").or(rest.strip_prefix('>')) {
            *offset = text.len() - after.len();
            return Ok(attributes);
        }
        let (name, rest) = rest.split_at(leading(rest, u8::is_ascii_alphabetic));
        let is_new = attributes.len() < 32 && attributes.iter().all(|known| known.name != name);
        let rest = rest.trim_start().strip_prefix('=').filter(|_| is_new).map(str::trim_start);
        let value = rest.and_then(|rest| match rest.strip_prefix(QUOTES) {
            Some(quoted) => quoted.split_once(QUOTES).map(|(value, after)| (quoted, value, after)),
            None => {
                let (value, after) = rest.split_at(leading(rest, u8::is_ascii_alphanumeric));
                Some((rest, value, after))
            }
        });
        let expected = "the diagram needs a new NAME=\"VALUE\" here, or its closing />";
        let (start, value, after) = value.ok_or_else(|| Cause::Malformed(expected).at(*offset))?;
        attributes.push(Attribute { name, value, offset: text.len() - start.len() });
        *offset = text.len() - after.len();
    }
}

/// What a cell shows.
#[derive(Clone, Copy)]
struct Shown<'a> {
    stone: Option<Color>,
    label: Option<&'a str>,
}

fn read_contents(text: &str, size: Size) -> Result<BTreeMap<Cell, Shown<'_>>, RecordError> {
    let mut cells = BTreeMap::new();
    let (mut contents, mut is_shading) = (None, false);
    for (offset, word) in words(text) {
        match word {
            "R" | "r" => (contents, is_shading) = (Some(Some(Color::Black)), false),
            "B" | "b" => (contents, is_shading) = (Some(Some(Color::White)), false),
            "E" | "e" => (contents, is_shading) = (Some(None), false),
            "S" | "s" => is_shading = true,
            _ if is_shading => {}
            _ => {
                let unsaid = || Cause::Malformed("R, B, E or S must come before a cell").at(offset);
                let stone = contents.ok_or_else(unsaid)?;
                let (label, names) =
                    word.rsplit_once(':').map_or((None, word), |(a, b)| (Some(a), b));
                let named =
                    named_cells(names, size).map_err(|error| Cause::from(error).at(offset))?;
                cells.extend(named.into_iter().map(|cell| (cell, Shown { stone, label })));
            }
        }
    }
    Ok(cells)
}

/// Splits at the blanks outside brackets.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut depth, mut offset) = (0, 0);
    let ends_word = move |letter: char| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        letter.is_whitespace() && depth <= 0
    };
    let placed = text.split_inclusive(ends_word).map(move |word| {
        offset += word.len();
        (offset - word.len(), word.trim_end())
    });
    placed.filter(|(_, word)| !word.is_empty())
}

/// A cell, a straight line such as `a1--c1`, or several of those in brackets.
fn named_cells(text: &str, size: Size) -> Result<Vec<Cell>, RuleError> {
    let listed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(text);
    let on_board = |name: &str| match name.parse()? {
        cell if size.contains(cell) => Ok(cell),
        cell => Err(RuleError::OffBoard(cell, size)),
    };
    let mut cells = Vec::new();
    for name in listed.split(|it: char| it.is_whitespace() || it == ',').filter(|it| !it.is_empty())
    {
        let (first, last) = name.split_once("--").unwrap_or((name, name));
        let (first, last) = (on_board(first)?, on_board(last)?);
        let line = Cell::STEPS.into_iter().find_map(|step| {
            let ray = std::iter::successors(Some(first), move |&cell| size.step(cell, step));
            Some(ray.clone().take(1 + ray.into_iter().position(|cell| cell == last)?))
        });
        cells.extend(line.ok_or_else(|| RuleError::unreadable(name, "a straight line of cells"))?);
    }
    Ok(cells)
}

/// Numbered stones are moves, unless a number comes twice. The others are there from the start.
fn record_of(size: Size, cells: &BTreeMap<Cell, Shown>) -> Record {
    let numbered = |(&cell, shown): (&Cell, &Shown)| {
        Some((shown.label?.parse::<u32>().ok()?, shown.stone?, cell))
    };
    let mut moves: Vec<_> = cells.iter().filter_map(numbered).collect();
    moves.sort_by_key(|&(number, ..)| number);
    if moves.windows(2).any(|pair| pair[0].0 == pair[1].0) {
        moves.clear();
    }
    let unplayed = || cells.iter().filter(|&(cell, _)| moves.iter().all(|it| it.2 != *cell));
    let stones: Vec<_> =
        unplayed().filter_map(|(&cell, it)| Some((cell, Some(it.stone?)))).collect();
    let black = stones.iter().filter(|(_, stone)| *stone == Some(Color::Black)).count();
    let by_count = if 2 * black > stones.len() { Color::White } else { Color::Black };
    let to_move = moves.first().map_or(by_count, |&(_, color, _)| color);

    let mut game = Game::new(size);
    if !stones.is_empty() || to_move == Color::White {
        game.set_up(Setup { stones, to_move }).expect("the cells are on the board");
    }
    for &(_, color, cell) in &moves {
        game.play(color, Move::Place(cell)).expect("each cell comes once");
    }
    let mut record = Record::from_game(&game);
    let end = record.shown();
    for (cell, label) in unplayed().filter_map(|(&cell, shown)| Some((cell, shown.label?))) {
        record.node_mut(end).add_label(cell, label);
    }
    record
}
