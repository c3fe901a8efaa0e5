//! Commands that show inferior cells and virtual connections, in the codes that HexGui draws.

use std::collections::BTreeMap;

use anyhow::ensure;

use super::{Arguments, Reply, Session};
use crate::game::{Cell, Color, Position, RuleError};
use crate::gtp::graphics::joined;
use crate::knowledge::{self, End, Inferior, Strength};

const EDGES: [(&str, End); 4] =
    [("north", End::North), ("south", End::South), ("west", End::West), ("east", End::East)];

fn read_end(position: &Position, word: &str) -> anyhow::Result<End> {
    if let Some(&(_, edge)) = EDGES.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)) {
        return Ok(edge);
    }
    let cell = word.parse()?;
    ensure!(position.size().contains(cell), RuleError::OffBoard(cell, position.size()));
    Ok(End::Cell(cell))
}

fn end_name(end: End) -> String {
    match end {
        End::Cell(cell) => cell.to_string(),
        _ => EDGES.iter().filter(|(_, edge)| *edge == end).map(|(name, _)| *name).collect(),
    }
}

fn code(kind: &Inferior) -> String {
    match kind {
        Inferior::Dead => "fdb".to_owned(),
        // HexGui 0.9 reads the colour from the second letter, and 0.10 from the third.
        Inferior::Captured(Color::Black) => "fbb".to_owned(),
        Inferior::Captured(Color::White) => "fww".to_owned(),
        Inferior::Vulnerable(killers) => format!("iv[{}]", joined(killers).replace(' ', "-")),
        Inferior::Dominated(better) => format!("id[{better}]"),
    }
}

fn inferior_marks(position: &Position, wanted: fn(&Inferior) -> bool) -> BTreeMap<Cell, String> {
    let cells = knowledge::inferior_cells(position).into_iter();
    cells.filter(|(_, kind)| wanted(kind)).map(|(cell, kind)| (cell, code(&kind))).collect()
}

fn mustplay_marks(position: &Position) -> BTreeMap<Cell, String> {
    let mustplay = knowledge::mustplay(position);
    position
        .empty_cells()
        .filter(|cell| !mustplay.contains(cell))
        .map(|cell| (cell, "x".to_owned()))
        .collect()
}

fn pairs(marks: BTreeMap<Cell, String>) -> Reply {
    Ok(joined(marks.into_iter().map(|(cell, code)| format!("{cell} {code}"))))
}

pub fn hint(session: &mut Session, arguments: Arguments) -> Reply {
    let position = session.position_for(arguments)?;
    let mut marks = inferior_marks(&position, |_| true);
    marks.extend(mustplay_marks(&position));
    marks.extend(inferior_marks(&position, Inferior::is_filled));
    pairs(marks)
}

pub fn mustplay(session: &mut Session, arguments: Arguments) -> Reply {
    pairs(mustplay_marks(&session.position_for(arguments)?))
}

pub fn inferior(session: &mut Session, arguments: Arguments) -> Reply {
    pairs(inferior_marks(&session.position_for(arguments)?, |_| true))
}

pub fn fill_in(session: &mut Session, arguments: Arguments) -> Reply {
    pairs(inferior_marks(&session.position_for(arguments)?, Inferior::is_filled))
}

fn between(session: &Session, arguments: Arguments, strength: Strength) -> Reply {
    let (position, color): (_, Color) = (session.engine.game().position(), arguments.get(0)?);
    let (from, to) = (read_end(position, &arguments.0[1])?, read_end(position, &arguments.0[2])?);
    let lines =
        knowledge::connections_between(position, color, from, to).into_iter().filter_map(|found| {
            let (kind, key) = match (strength, found.key) {
                (Strength::Full, None) => ("full", String::new()),
                (Strength::Semi, Some(key)) => ("semi", format!(" {key}")),
                _ => return None,
            };
            let carrier: String = found.carrier.iter().map(|cell| format!(" {cell}")).collect();
            Some(format!(
                "\n{color} {} {} {kind} hein [{carrier} ] [ ]{key}",
                end_name(from),
                end_name(to)
            ))
        });
    Ok(lines.collect())
}

pub fn full_between(session: &mut Session, arguments: Arguments) -> Reply {
    between(session, arguments, Strength::Full)
}

pub fn semi_between(session: &mut Session, arguments: Arguments) -> Reply {
    between(session, arguments, Strength::Semi)
}

fn connected(session: &Session, arguments: Arguments, wanted: Strength) -> Reply {
    let position = session.engine.game().position();
    let ends = knowledge::connected_ends(
        position,
        arguments.get(0)?,
        read_end(position, &arguments.0[1])?,
    );
    Ok(joined(
        ends.into_iter().filter(|&(_, strength)| strength == wanted).map(|(end, _)| end_name(end)),
    ))
}

pub fn fully_connected(session: &mut Session, arguments: Arguments) -> Reply {
    connected(session, arguments, Strength::Full)
}

pub fn semi_connected(session: &mut Session, arguments: Arguments) -> Reply {
    connected(session, arguments, Strength::Semi)
}
