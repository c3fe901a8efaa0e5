//! `hein play`: a game in the terminal.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{bail, ensure};

use super::output::{print_line, usage_error, use_color};
use super::record_args::RecordArgs;
use super::search_args::PlayArgs;
use crate::api::Chosen;
use crate::engine::{Engine, Options, STRONGEST_LEVEL, Turn};
use crate::game::{Color, Game, Move};
use crate::gtp::Inbox;
use crate::record::Record;
use crate::render::Diagram;
use crate::review::outlook;
use crate::store::write_whole;

const HELP: &str = "Type a cell such as c4, or swap, undo, hint, resign, save FILE, help or quit.";

/// Play against the engine in the terminal
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  hein play --size 9 --level 3 --color white\n  hein play game.sgf --move 20"
)]
pub struct Args {
    #[command(flatten)]
    record: RecordArgs,
    /// Your colour [default: the one to move]
    #[arg(long, alias = "colour", value_name = "COLOR")]
    color: Option<Color>,
    /// Play without the swap rule
    #[arg(long, conflicts_with = "swap")]
    no_swap: bool,
    /// Make the engine play lost games to the end
    #[arg(long, conflicts_with = "resign")]
    no_resign: bool,
    #[command(flatten)]
    play: PlayArgs,
}

struct Table {
    engine: Engine,
    human: Color,
    /// What the game began from, whose notes a saved game keeps.
    start: Record,
    source: RecordArgs,
}

pub fn run(mut args: Args) -> anyhow::Result<()> {
    if args.record.is_stdin() {
        return Err(usage_error("your moves come from stdin: give the record as a file"));
    }
    if !args.record.is_given() {
        args.record.size.get_or_insert_default();
    }
    let defaults = Options { swap: !args.no_swap, resign: !args.no_resign, ..Options::default() };
    let mut engine = Engine::new(args.play.applied_to(defaults)?)?;
    let Chosen { record, game, .. } = args.record.one()?;
    engine.check_book(game.position().size())?;
    let human = args.color.unwrap_or(game.position().to_move());
    *engine.game_mut() = game;
    let mut table = Table { engine, human, start: record, source: args.record };
    let mut inbox = Inbox::open(io::stdin())?;
    let sides = if human == Color::Black { "top to bottom" } else { "left to right" };
    print_line(format!(
        "You are {} ({}) and join {sides}.\n{HELP}",
        human.title(),
        human.letter()
    ))?;
    table.advance()?;
    loop {
        write!(io::stdout(), "> ")?;
        io::stdout().flush()?;
        table.engine.ponder(&table.engine.game().position().clone(), |_| inbox.is_quiet());
        let Some(words) = inbox.take_words() else {
            return Ok(print_line("")?);
        };
        match words.map_err(anyhow::Error::msg).and_then(|words| table.obey(&words)) {
            Ok(Next::Quit) => return Ok(()),
            Ok(Next::Advance) => table.advance()?,
            Ok(Next::Say(text)) => print_line(text)?,
            Err(cause) => print_line(format!("{cause:#}"))?,
        }
    }
}

enum Next {
    Advance,
    Say(String),
    Quit,
}

impl Table {
    /// Lets the engine move if it is its turn, and shows where the game stands.
    fn advance(&mut self) -> anyhow::Result<()> {
        let mover = self.engine.game().position().to_move();
        if mover != self.human && self.engine.game().winner().is_none() {
            let chosen = self.engine.choose_move();
            self.engine.game_mut().play(mover, chosen)?;
            print_line(match chosen {
                Move::Place(cell) => format!("hein plays {cell}."),
                Move::Resign => "hein resigns.".to_owned(),
                _ => "hein swaps: your stone is mirrored and becomes hein's.".to_owned(),
            })?;
        }
        let game = self.engine.game();
        print_line(format!("\n{}\n", Diagram::of_game(game).text(use_color())))?;
        match game.winner() {
            Some(winner) if winner == self.human => {
                print_line("You win. You can still undo, save FILE or quit.")?
            }
            Some(_) => print_line("hein wins. You can still undo, save FILE or quit.")?,
            None if self.may_swap() => {
                print_line("You may swap, which takes hein's stone for your own, mirrored.")?
            }
            None => {}
        }
        Ok(())
    }

    fn may_swap(&self) -> bool {
        let game = self.engine.game();
        self.engine.options().swap && game.can_swap() && game.position().size().is_square()
    }

    fn obey(&mut self, words: &[String]) -> anyhow::Result<Next> {
        let Some((command, rest)) = words.split_first() else {
            return Ok(Next::Say(HELP.to_owned()));
        };
        match (command.to_lowercase().as_str(), rest) {
            ("quit" | "exit", []) => Ok(Next::Quit),
            ("help" | "?", []) => Ok(Next::Say(HELP.to_owned())),
            ("undo", []) => self.undo(),
            ("save", []) => bail!("save needs a file name, such as: save game.sgf"),
            ("save", name) => self.save(Path::new(&name.join(" "))),
            (_, [_, ..]) => bail!("{HELP}"),
            _ if self.engine.game().winner().is_some() => {
                bail!("The game is over: undo, save FILE or quit.")
            }
            ("hint", []) => Ok(Next::Say(self.hint())),
            ("resign", []) => self.play(Move::Resign),
            ("swap" | "swap-pieces", []) if self.may_swap() => self.play(Move::SwapPieces),
            ("swap" | "swap-pieces", []) => bail!(
                "Only the second move can be a swap, under the swap rule and on a square board."
            ),
            (cell, []) => self.play(Move::Place(cell.parse()?)),
        }
    }

    fn play(&mut self, played: Move) -> anyhow::Result<Next> {
        self.engine.game_mut().play(self.human, played)?;
        Ok(Next::Advance)
    }

    /// Takes back the player's last move, with the engine's answer.
    fn undo(&mut self) -> anyhow::Result<Next> {
        let game = self.engine.game_mut();
        let own_moves =
            |game: &Game| game.moves().filter(|&(color, _)| color == self.human).count();
        let before = own_moves(game);
        ensure!(before > 0, "You have no move to take back.");
        while own_moves(game) == before {
            game.undo();
        }
        Ok(Next::Advance)
    }

    fn hint(&mut self) -> String {
        let game = self.engine.game();
        if self.engine.options().swap && game.position().stone_count() == 0 {
            let turn = Turn { level: Some(STRONGEST_LEVEL), ..Turn::next_in(game) };
            let advice = self.engine.choose(&turn, |_| true).0;
            return format!("Try {advice}: hein would swap a stronger first move.");
        }
        let may_swap = self.may_swap();
        let report = self.engine.analyze();
        let standing = outlook(report.win_rate_of(Color::Black), report.proven);
        match report.moves.first() {
            _ if may_swap && report.win_rate < 0.5 => format!("Try swap. Without it: {standing}."),
            Some(best) => format!("Try {}. {standing}.", best.cell),
            None => format!("{standing}."),
        }
    }

    fn save(&self, path: &Path) -> anyhow::Result<Next> {
        self.source.check_output(path)?;
        let game = self.engine.game();
        let mut record = self.start.with_game(game);
        let engine_name = format!("hein, level {}", self.engine.options().level);
        record.root_mut().set(&format!("P{}", self.human.opponent().letter()), engine_name);
        if let Some(winner) = game.winner() {
            record.root_mut().set("RE", format!("{}+", winner.letter()));
        }
        write_whole(path, record.to_sgf().as_bytes())?;
        Ok(Next::Say(format!("Saved {}.", path.display())))
    }
}
