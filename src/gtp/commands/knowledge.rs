//! Commands that show inferior cells and virtual connections, in the codes that HexGui draws.

use std::collections::BTreeMap;

use super::{Arguments, Reply, Session};
use crate::game::{Cell, Color, Position};
use crate::gtp::graphics::joined;
use crate::gtp::notation::Notation;
use crate::knowledge::{self, End, Inferior, Strength};

const EDGES: [(&str, End); 4] =
    [("north", End::North), ("south", End::South), ("west", End::West), ("east", End::East)];

fn read_end(notation: Notation, word: &str) -> anyhow::Result<End> {
    if let Some(&(_, edge)) = EDGES.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)) {
        return Ok(edge);
    }
    notation.read_cell(word).map(End::Cell)
}

fn end_name(notation: Notation, end: End) -> String {
    match end {
        End::Cell(cell) => notation.name(cell),
        _ => EDGES.iter().filter(|(_, edge)| *edge == end).map(|(name, _)| *name).collect(),
    }
}

fn code(notation: Notation, kind: &Inferior) -> String {
    match kind {
        Inferior::Dead => "fdb".to_owned(),
        // HexGui 0.9 reads the colour from the second letter, and 0.10 from the third.
        Inferior::Captured(Color::Black) => "fbb".to_owned(),
        Inferior::Captured(Color::White) => "fww".to_owned(),
        Inferior::Vulnerable(killers) => {
            format!("iv[{}]", notation.names(killers.clone()).replace(' ', "-"))
        }
        Inferior::Dominated(better) => format!("id[{}]", notation.name(*better)),
    }
}

/// Each marked cell, with why it is inferior unless it is only outside the mustplay.
type Marks = BTreeMap<Cell, Option<Inferior>>;

fn inferior_marks(position: &Position, wanted: fn(&Inferior) -> bool) -> Marks {
    let cells = knowledge::inferior_cells(position).into_iter();
    cells.filter(|(_, kind)| wanted(kind)).map(|(cell, kind)| (cell, Some(kind))).collect()
}

fn mustplay_marks(position: &Position) -> Marks {
    let mustplay = knowledge::mustplay(position);
    position
        .empty_cells()
        .filter(|cell| !mustplay.contains(cell))
        .map(|cell| (cell, None))
        .collect()
}

fn marked(session: &Session, arguments: Arguments, mark: fn(&Position) -> Marks) -> Reply {
    let position = session.position_for(arguments)?;
    let notation = session.notation_in(&position);
    Ok(joined(mark(&position).into_iter().map(|(cell, kind)| {
        let code = kind.map_or("x".to_owned(), |kind| code(notation, &kind));
        format!("{} {code}", notation.name(cell))
    })))
}

pub fn hint(session: &mut Session, arguments: Arguments) -> Reply {
    marked(session, arguments, |position| {
        let mut marks = inferior_marks(position, |_| true);
        marks.extend(mustplay_marks(position));
        marks.extend(inferior_marks(position, Inferior::is_filled));
        marks
    })
}

pub fn mustplay(session: &mut Session, arguments: Arguments) -> Reply {
    marked(session, arguments, mustplay_marks)
}

pub fn inferior(session: &mut Session, arguments: Arguments) -> Reply {
    marked(session, arguments, |position| inferior_marks(position, |_| true))
}

pub fn fill_in(session: &mut Session, arguments: Arguments) -> Reply {
    marked(session, arguments, |position| inferior_marks(position, Inferior::is_filled))
}

fn between(session: &Session, arguments: Arguments, strength: Strength) -> Reply {
    let (position, color): (_, Color) = (session.game.position(), arguments.get(0)?);
    let (from, to) = (
        read_end(session.notation(), &arguments.0[1])?,
        read_end(session.notation(), &arguments.0[2])?,
    );
    let lines =
        knowledge::connections_between(position, color, from, to).into_iter().filter_map(|found| {
            let (kind, key) = match (strength, found.key) {
                (Strength::Full, None) => ("full", String::new()),
                (Strength::Semi, Some(key)) => {
                    ("semi", format!(" {}", session.notation().name(key)))
                }
                _ => return None,
            };
            let carrier: String = found
                .carrier
                .iter()
                .map(|&cell| format!(" {}", session.notation().name(cell)))
                .collect();
            Some(format!(
                "\n{color} {} {} {kind} hein [{carrier} ] [ ]{key}",
                end_name(session.notation(), from),
                end_name(session.notation(), to)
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
    let position = session.game.position();
    let ends = knowledge::connected_ends(
        position,
        arguments.get(0)?,
        read_end(session.notation(), &arguments.0[1])?,
    );
    Ok(joined(
        ends.into_iter()
            .filter(|&(_, strength)| strength == wanted)
            .map(|(end, _)| end_name(session.notation(), end)),
    ))
}

pub fn fully_connected(session: &mut Session, arguments: Arguments) -> Reply {
    connected(session, arguments, Strength::Full)
}

pub fn semi_connected(session: &mut Session, arguments: Arguments) -> Reply {
    connected(session, arguments, Strength::Semi)
}
