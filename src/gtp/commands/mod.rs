//! The one table of commands. It yields dispatch, `help`, `list_commands` and HexGui's menu.

mod analysis;
mod board;
mod clock;
mod katago;
mod knowledge;
mod parameters;
mod play;
mod records;
mod solver;
mod stream;

use anyhow::{Context, ensure};

use super::Session;
use super::line::Arguments;

type Reply = anyhow::Result<String>;

struct Command {
    /// The name and the arguments: `[OPTIONAL]`, and `...` for any number.
    usage: &'static str,
    run: fn(&mut Session, Arguments) -> Reply,
    help: &'static str,
    /// HexGui's reply type and label, and the arguments that it should send.
    menu: Option<(&'static str, &'static str)>,
}

const fn command(
    usage: &'static str,
    run: fn(&mut Session, Arguments) -> Reply,
    help: &'static str,
) -> Command {
    Command { usage, run, help, menu: None }
}

impl Command {
    const fn in_menu(self, type_and_label: &'static str, arguments: &'static str) -> Command {
        Command { menu: Some((type_and_label, arguments)), ..self }
    }

    fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }

    fn takes(&self, count: usize) -> bool {
        let words = self.usage.split(' ').skip(1);
        let least = words.clone().take_while(|word| !word.starts_with('[')).count();
        count >= least && (count <= words.count() || self.usage.contains("..."))
    }
}

#[rustfmt::skip]
const COMMANDS: &[Command] = &[
    command("protocol_version", |_, _| Ok("2".into()), "The protocol's version, 2."),
    command("name", |session, _| Ok(session.name.clone()), "The engine's name."),
    command("version", |_, _| Ok(env!("CARGO_PKG_VERSION").into()), "The engine's version."),
    command("known_command NAME", known_command, "Whether there is such a command."),
    command("list_commands", list_commands, "Every command's name."),
    command("help [NAME]", help, "What one command does, or all."),
    command("quit", quit, "Ends the program."),
    command("hexgui-analyze_commands", menu, "HexGui's analyze menu."),
    command("gogui-interrupt", nothing, "Nothing; it tells GoGui that `# interrupt` works."),
    command("stop", nothing, "Nothing; like any line, it ends a streaming analysis."),

    command("boardsize COLUMNS [ROWS]", board::resize, "Starts a game on a board of that size."),
    command("rectangular_boardsize COLUMNS ROWS", board::resize, "KataGo's name for the same."),
    command("clear_board", board::clear, "Starts a game on the same board."),
    command("play COLOR MOVE", board::play, "Plays a cell, swap-pieces, swap-sides, pass or resign."),
    command("play-game [MOVE...]", board::play_game, "Starts a game with these moves, in turn from Black."),
    command("set_position [COLOR CELL...]", board::set_position, "Starts a game from these stones."),
    command("undo", board::undo, "Takes one step back."),
    command("showboard", board::show, "Draws the board."),
    command("final_score", board::final_score, "B+ or W+ after a connection, or else `cannot score`."),
    command("all_legal_moves", board::legal_moves, "resign, the swap if it is open, and the empty cells."),
    command("loadsgf FILE [MOVES]", records::load, "Loads a record of any kind, or its first moves."),
    command("savesgf FILE", records::save, "Saves the game as SGF, with the notes and variations that it was loaded with."),

    command("genmove COLOR", play::generate, "Chooses a move and plays it."),
    command("last_win_rate", play::last_win_rate, "The engine's chance to win after the move that it chose last, or `unknown`."),
    command("genmove_debug COLOR", play::generate, "KataHex's name for genmove."),
    command("kata-genmove_analyze [COLOR] [CENTISECONDS] [KEY...]", play::generate_kata, "genmove with the lines of kata-analyze, and then `play MOVE`."),
    command("lz-genmove_analyze [COLOR] [CENTISECONDS] [KEY...]", play::generate_leela, "The same with those of lz-analyze."),
    command("reg_genmove COLOR", play::suggest, "Chooses a move and does not play it."),
    command("clear_cache", play::forget, "Empties the tree, the cache and the solver's table."),
    command("time_settings MAIN PERIOD MOVES", clock::time_settings, "Sets both clocks, in seconds."),
    command("kata-time_settings KIND [NUMBER...]", clock::kata_time_settings, "The same in KataGo's words."),
    command("time_left [COLOR] [SECONDS] [MOVES]", clock::time_left, "Sets a clock, or reads it."),

    command("hein-policy [COLOR]", analysis::policy, "The evaluator's likeliest moves, in percent.")
        .in_menu("pspairs/Policy", "%m"),
    command("hein-win-rates [COLOR]", analysis::win_rates, "Searches, and gives win rates and visits.")
        .in_menu("pspairs/Win Rates", "%m"),
    command("hein-best-line [COLOR]", analysis::best_line, "Searches, and gives the expected line.")
        .in_menu("var/Best Line", "%m"),
    command("gogui-gfx-analyze [COLOR]", stream::to_hexgui, "Draws a search in HexGui until the next line.")
        .in_menu("string/Live Analysis", "%m"),
    command("kata-analyze [COLOR] [CENTISECONDS] [KEY...]", stream::kata, "Reports on a search until the next line."),
    command("lz-analyze [COLOR] [CENTISECONDS] [KEY...]", stream::leela, "The same, with rates out of 10000."),
    command("kata-raw-nn [SYMMETRY]", analysis::raw_network, "The evaluator's value and whole policy."),

    command("vc-build COLOR", knowledge::hint, "Marks inferior cells, and those outside the mustplay.")
        .in_menu("inferior/Moves Worth Trying", "%m"),
    command("vc-get-mustplay COLOR", knowledge::mustplay, "Marks the cells outside the mustplay.")
        .in_menu("inferior/Mustplay", "%m"),
    command("compute-inferior COLOR", knowledge::inferior, "Marks the inferior cells.")
        .in_menu("inferior/Inferior Cells", "%m"),
    command("compute-fillin COLOR", knowledge::fill_in, "Marks the dead and the captured cells.")
        .in_menu("inferior/Fill-in", "%m"),
    command("vc-between-cells-full COLOR END END", knowledge::full_between, "The full connections of two cells or edges.")
        .in_menu("vc/Full Connections Between", "%c %P"),
    command("vc-between-cells-semi COLOR END END", knowledge::semi_between, "Their semi connections.")
        .in_menu("vc/Semi Connections Between", "%c %P"),
    command("vc-connected-to-full COLOR END", knowledge::fully_connected, "What has a full connection to a cell or edge.")
        .in_menu("plist/Fully Connected To", "%c %p"),
    command("vc-connected-to-semi COLOR END", knowledge::semi_connected, "What has a semi connection to it, and no full one.")
        .in_menu("plist/Semi Connected To", "%c %p"),

    command("dfpn-solve-state [COLOR]", solver::winner, "The winner, or `empty` if stopped first.")
        .in_menu("string/Solve", "%m"),
    command("dfpn-solver-find-winning [COLOR]", solver::winning_moves, "Every winning move.")
        .in_menu("plist/Winning Moves", "%m"),
    // Not in the menu: HexGui's Stop button works only for the two names above.
    command("dfpn-get-pv [COLOR]", solver::line, "Solves, and gives the proof's main line."),

    command("param_hein [NAME VALUE]", parameters::hein, "Lists the options, or sets one.")
        .in_menu("param/Engine Options", ""),
    command("param_game [NAME VALUE]", parameters::game, "The same for the swap rule and the clock.")
        .in_menu("param/Game Options", ""),
    command("param_dfpn [NAME VALUE]", parameters::solver, "The same for the solver.")
        .in_menu("param/Solver Options", ""),
    command("param_mohex [NAME VALUE]", parameters::mohex, "The same by MoHex's names."),
    command("kata-set-param NAME VALUE", katago::set_parameter, "Sets an option by KataGo's name or by hein's."),
    command("kata-get-param NAME", katago::get_parameter, "Reads one."),
    command("kata-list-params", katago::list_parameters, "KataGo's names that are taken."),
    command("kata-get-rules", |_, _| Ok(r#"{"scoring":"AREA"}"#.into()), "The rules, as KataHex gives them."),
    command("kata-set-rules RULES...", nothing, "Nothing; Hex has one set of rules."),
    command("komi NUMBER", katago::komi, "Nothing; Hex has no komi."),
];

fn find(name: &str) -> anyhow::Result<&'static Command> {
    let found = COMMANDS.iter().find(|command| command.name().eq_ignore_ascii_case(name));
    found.with_context(|| format!("unknown command: {name}"))
}

pub(super) fn dispatch(session: &mut Session, words: &[String]) -> Reply {
    let (name, arguments) = words.split_first().context("the command is missing")?;
    let command = find(name)?;
    ensure!(command.takes(arguments.len()), "wrong number of arguments; usage: {}", command.usage);
    (command.run)(session, Arguments(arguments))
}

fn nothing(_: &mut Session, _: Arguments) -> Reply {
    Ok(String::new())
}

fn quit(session: &mut Session, _: Arguments) -> Reply {
    session.has_quit = true;
    Ok(String::new())
}

fn known_command(_: &mut Session, arguments: Arguments) -> Reply {
    Ok(find(&arguments.0[0]).is_ok().to_string())
}

fn list_commands(_: &mut Session, _: Arguments) -> Reply {
    Ok(COMMANDS.iter().map(Command::name).collect::<Vec<_>>().join("\n"))
}

fn help(_: &mut Session, arguments: Arguments) -> Reply {
    let describe = |command: &Command| format!("{:<40} {}", command.usage, command.help);
    match arguments.0 {
        [name] => find(name).map(describe),
        _ => Ok(COMMANDS.iter().flat_map(|command| ["\n".to_owned(), describe(command)]).collect()),
    }
}

fn menu(_: &mut Session, _: Arguments) -> Reply {
    let entries = COMMANDS.iter().filter_map(|command| {
        let (type_and_label, arguments) = command.menu?;
        Some(format!("{type_and_label}/{} {arguments}", command.name()).trim_end().to_owned())
    });
    Ok(entries.collect::<Vec<_>>().join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_every_command_as_the_table_has_it() {
        let manual = include_str!("../../../docs/protocol.md");
        let rows =
            COMMANDS.iter().map(|command| format!("| `{}` | {} |\n", command.usage, command.help));
        let table: String = rows.collect();
        assert!(manual.contains(&table), "docs/protocol.md should hold:\n{table}");
    }
}
