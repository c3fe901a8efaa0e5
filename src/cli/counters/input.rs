//! Reads what the player types at the prompt.

use std::io::{self, BufRead, Read};
use std::num::IntErrorKind::{NegOverflow, PosOverflow};

use crate::counters::{Cell, Move};

const LONGEST_LINE: usize = 1024;

pub enum Request {
    Play(Move),
    Show(Option<Cell>),
    Hint,
    Undo,
    Help,
    Quit,
}

/// The next request, or why the line is not one. The end of input is a request to quit.
pub fn read(input: &mut impl BufRead) -> io::Result<Result<Request, String>> {
    let mut line = Vec::new();
    if input.take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut line)? == 0 {
        return Ok(Ok(Request::Quit));
    }
    if line.len() > LONGEST_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        return Ok(Err(format!("the line is longer than {LONGEST_LINE} bytes")));
    }
    Ok(str::from_utf8(&line).map_err(|_| "the line is not UTF-8 text".to_owned()).and_then(parse))
}

fn parse(line: &str) -> Result<Request, String> {
    let line = line.to_lowercase();
    let is_separator = |c: char| c.is_whitespace() || ",;()\u{feff}".contains(c);
    let words: Vec<&str> = line.split(is_separator).filter(|word| !word.is_empty()).collect();
    Ok(match words[..] {
        [] | ["show"] => Request::Show(None),
        ["show", x, y] => Request::Show(Some(Cell::new(coordinate(x)?, coordinate(y)?))),
        ["show", ..] => return Err("show takes one cell, as in show 0,0".to_owned()),
        ["hint"] => Request::Hint,
        ["undo"] => Request::Undo,
        ["help" | "?"] => Request::Help,
        ["quit" | "exit"] => Request::Quit,
        [word @ ("hint" | "undo" | "help" | "quit" | "exit"), ..] => {
            return Err(format!("{word} stands alone on its line"));
        }
        _ => match words.into_iter().map(coordinate).collect::<Result<Vec<_>, _>>()?[..] {
            [x, y] => Request::Play(Move::Take(Cell::new(x, y))),
            [x, y, u, v] => Request::Play(Move::Place([Cell::new(x, y), Cell::new(u, v)])),
            _ => return Err("a cell is written x,y; A names two cells and B one".to_owned()),
        },
    })
}

fn coordinate(word: &str) -> Result<i64, String> {
    match word.parse::<i64>() {
        Ok(value) if (-Cell::LIMIT..=Cell::LIMIT).contains(&value) => Ok(value),
        Err(error) if !matches!(error.kind(), PosOverflow | NegOverflow) => {
            Err(format!("{word:?} is neither a whole number nor a command (try help)"))
        }
        _ => Err(format!("{word} is beyond the limit of {:e} either way", Cell::LIMIT)),
    }
}
