//! A solve's progress and result in words.

use std::collections::BTreeMap;

use crate::api::Solved;
use crate::game::{Cell, Position};
use crate::search::Report;

/// More moves of one kind than this are only counted.
const MOST_NAMED: usize = 12;

pub fn standing(report: &Report) -> String {
    let mover = report.to_move;
    let kinds = [("won", Some(mover)), ("lost", Some(mover.opponent())), ("open", None)];
    let lines = kinds.map(|(kind, winner)| {
        let moves = report.moves.iter().filter(|found| found.proven == winner);
        let names: String =
            moves.clone().take(MOST_NAMED).map(|found| format!(" {}", found.cell)).collect();
        let count = moves.count();
        format!("{count:4} {kind}{names}{}", if count > MOST_NAMED { " ..." } else { "" })
    });
    lines.join("\n")
}

pub fn result(answer: &Solved, position: &Position) -> String {
    let mover = answer.to_move.title();
    let mut lines = vec![match answer.winner {
        Some(winner) if position.winner().is_some() => {
            return format!("{} has won.", winner.title());
        }
        Some(winner) => format!("{mover} to move: {} wins.", winner.title()),
        None => format!("{mover} to move: not solved."),
    }];
    let mut list = |label: &str, cells: &[Cell]| {
        if !cells.is_empty() {
            let names: Vec<String> = cells.iter().map(Cell::to_string).collect();
            lines.push(format!("{label}: {}", names.join(" ")));
        }
    };
    match &answer.unsettled_moves {
        Some(unsettled) => {
            list("Winning moves", &answer.winning_moves);
            if answer.winner.is_some() {
                list("Not solved", unsettled);
            }
        }
        None => list("Winning move", &answer.winning_moves),
    }
    list("Line", &answer.pv);
    if let Some(refutations) = answer.refutations.as_ref().filter(|all| !all.is_empty()) {
        lines.push("Refutations:".to_owned());
        let mut beaten = BTreeMap::<Cell, String>::new();
        for (lost, reply) in refutations {
            *beaten.entry(*reply).or_default() += &format!(" {lost}");
        }
        lines.extend(beaten.iter().map(|(reply, lost)| format!("  {reply} beats{lost}")));
    }
    lines.push(format!("{} nodes in {:.2} s", answer.nodes, answer.seconds));
    lines.join("\n")
}
