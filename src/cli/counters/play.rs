//! `hein counters play`: a game against the engine in the terminal.

use std::io;

use super::input::{self, Request};
use super::{count_moves, draw};
use crate::cli::output::print_line;
use crate::counters::{Adviser, Cell, Game, Move, Reason, Side};

const HELP: &str = "\
A cell is x,y. Columns (x) slant down to the right; O is a counter.
  0,0 1,0     as A, place counters on two adjacent empty cells
  0,0         as B, take that counter
  hint        suggest a move
  undo        take back your last move and the reply
  show [x,y]  draw the grid, around a cell if you name one
  help, quit";

pub fn run(k: usize, player: Side) -> anyhow::Result<()> {
    let (adviser, mut game) = (Adviser::new(k), Game::new(k));
    print_line(format_args!("You are {player:?}. A needs {k} in a line.\n{HELP}\n"))?;
    loop {
        if game.to_move() != player {
            let (reply, _) = adviser.advise(&game);
            game.play(reply)?;
            print_line(format_args!("{reply}."))?;
        }
        show(&game, None)?;
        if game.a_has_won() {
            break;
        }
        if !take_turn(&mut game, &adviser)? {
            return Ok(());
        }
        if game.a_has_won() {
            show(&game, None)?;
            break;
        }
    }
    let moves = count_moves(game.moves().len().div_ceil(2));
    Ok(print_line(format_args!("A wins with {k} in a line, after {moves}."))?)
}

/// Asks until the player has changed the position (true) or left (false).
fn take_turn(game: &mut Game, adviser: &Adviser) -> io::Result<bool> {
    loop {
        print_line(match game.to_move() {
            Side::A => "Your move: place two counters.",
            Side::B => "Your move: take a counter.",
        })?;
        match input::read(&mut io::stdin().lock())? {
            Ok(Request::Play(chosen)) => match game.play(chosen) {
                Ok(()) => return Ok(true),
                Err(why) => print_line(format_args!("Illegal move: {why}."))?,
            },
            Ok(Request::Undo) if game.moves().len() < 2 => print_line("Nothing to undo.")?,
            Ok(Request::Undo) => {
                game.undo();
                game.undo();
                return Ok(true);
            }
            Ok(Request::Hint) => {
                let (hint, reason) = adviser.advise(game);
                print_line(format_args!("Hint: {hint}. {}", explain(reason)))?;
            }
            Ok(Request::Show(focus)) => show(game, focus)?,
            Ok(Request::Help) => print_line(HELP)?,
            Ok(Request::Quit) => return Ok(false),
            Err(why) => print_line(format_args!("Not understood: {why}."))?,
        }
    }
}

/// Draws the grid around `focus`, or around A's last move.
fn show(game: &Game, focus: Option<Cell>) -> io::Result<()> {
    let last_placed = game.moves().iter().rev().find_map(|played| match *played {
        Move::Place([cell, _]) => Some(cell),
        Move::Take(_) => None,
    });
    print_line(draw::grid(game.grid(), focus.or(last_placed).unwrap_or_default()))
}

fn explain(reason: Reason) -> String {
    match reason {
        Reason::WinsWithin(1) => "That wins.".to_owned(),
        Reason::WinsWithin(moves) => format!("That wins in at most {}.", count_moves(moves)),
        Reason::Extends(length) => format!("That makes {length} in a line, the most you can."),
        Reason::Holds => "That clears the marking of `counters prove`, so B holds.".to_owned(),
        Reason::Delays => "That leaves A no win on the next move.".to_owned(),
        Reason::Lost => "A wins on the next move whatever you take.".to_owned(),
    }
}
