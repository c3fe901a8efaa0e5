//! `hein counters prove`: prints who wins and why.

use serde_json::json;

use super::{count_moves, draw};
use crate::cli::output::{print_json, print_line};
use crate::counters::{self, Marking, Move, Side, Winner};

pub fn run(k: usize, json: bool) -> anyhow::Result<()> {
    let proof = counters::prove(k)?;
    if json {
        print_json(&to_json(k, &proof))?;
    } else {
        print_line(to_text(k, &proof))?;
    }
    Ok(())
}

fn to_json(k: usize, proof: &Winner) -> serde_json::Value {
    match proof {
        Winner::AWins { window, longest, .. } => json!({
            "k": k, "winner": Side::A, "moves": longest.len(), "window": window, "line": longest,
            "marking": null,
        }),
        Winner::BHolds(marking) => {
            let cells: Vec<_> = marking.cells().filter(|&cell| marking.marks(cell)).collect();
            json!({
                "k": k, "winner": Side::B, "moves": null, "window": null, "line": null,
                "marking": { "period": marking.period(), "cells": cells },
            })
        }
    }
}

fn to_text(k: usize, proof: &Winner) -> String {
    match proof {
        Winner::AWins { window: [columns, rows], games, longest } => {
            let mut text = format!(
                "A wins: {k} in a line in at most {}, inside a window of {columns}x{rows} cells.\n\
                 The checker replayed the strategy against every defence ({games} in all).\n\n\
                 The longest line of play:",
                count_moves(longest.len())
            );
            for (number, round) in (1..).zip(longest) {
                let end = match round.take {
                    Some(cell) => format!("; {}", Move::Take(cell)),
                    None => " and wins".to_owned(),
                };
                text += &format!("\n{number:>3}. {}{end}", Move::Place(round.place));
            }
            text
        }
        Winner::BHolds(marking) => explain_marking(k, marking),
    }
}

fn explain_marking(k: usize, marking: &Marking) -> String {
    let period = marking.period();
    let picture = draw::cells(0..=3 * period - 1, 0..=2 * period - 1, |cell| {
        if marking.marks(cell) { '#' } else { '.' }
    });
    format!(
        "B holds: A never gets {k} in a line.\n\n{picture}\n\n\
         The marking (#) repeats every {period} cells. The checker verified over one period\n\
         that no two marked cells touch, and that every {k} cells in a line hold two.\n\
         So a move of A covers at most one marked cell, B takes that counter,\n\
         and two marked cells are never covered at once."
    )
}
