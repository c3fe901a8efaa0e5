//! The `param_*` commands: with no arguments a list for HexGui's dialog, with two a change.

use anyhow::{Context, bail};

use super::clock::read_seconds;
use super::{Arguments, Reply, Session};
use crate::engine::{ClockOrder, ClockUse, Options, read_switch};

/// MoHex's keys that mean just what an option of ours does, and `level` for HexGui's dialog.
const MOHEX_NAMES: [(&str, &str); 7] = [
    ("max_time", "time"),
    ("max_games", "visits"),
    ("num_threads", "threads"),
    ("ponder", "ponder"),
    ("reuse_subtree", "reuse_tree"),
    ("use_livegfx", "live_graphics"),
    ("level", "level"),
];

/// The keys that tune parts of Benzene that hein does not have.
const IGNORED_MOHEX_KEYS: &str = "backup_ice_info bias_term expand_threshold extend_unstable_search \
    fillin_map_bits first_play_urgency knowledge_threshold lazy_delete lock_free max_nodes \
    move_select number_playouts_per_visit perform_pre_search playout_global_gamma_cap \
    prior_pruning progressive_bias randomize_rave_frequency rave_weight_final rave_weight_initial \
    search_singleton time_control_override uct_bias_constant use_parallel_solver use_rave \
    use_root_data vcm_gamma virtual_loss weight_rave_updates";
const IGNORED_DFPN_KEYS: &str = "db_bak_filename db_bak_period db_bak_start epsilon guifx_deep_bounds \
    thread_work tt_bak_filename tt_bak_period tt_bak_start tt_size widening_base widening_factor";

fn field(widget: &str, name: &str, value: impl ToString) -> String {
    format!("\n[{widget}] {name} {}", value.to_string())
}

fn switch(name: &str, value: bool) -> String {
    field("bool", name, u8::from(value))
}

/// The name and the value to set, or `None` for a listing.
fn change(arguments: Arguments<'_>) -> anyhow::Result<Option<(&str, &str)>> {
    match arguments.0 {
        [] => Ok(None),
        [name, value] => Ok(Some((name, value))),
        [name, ..] => bail!("{name} needs a value"),
    }
}

fn ignore(keys: &str, name: &str) -> Reply {
    keys.split(' ')
        .find(|&key| key == name)
        .with_context(|| format!("there is no parameter {name:?}"))?;
    log::warn!("{name} has no meaning in hein, and is ignored");
    Ok(String::new())
}

impl Session {
    pub(super) fn set_option(&mut self, name: &str, value: &str) -> Reply {
        self.engine.set_option(name, value)?;
        Ok(String::new())
    }
}

pub fn hein(session: &mut Session, arguments: Arguments) -> Reply {
    match change(arguments)? {
        Some((name, value)) => session.set_option(name, value),
        None => Ok(session
            .engine
            .options()
            .rows()
            .iter()
            .map(|row| field(&row.widget, row.name, &row.value))
            .collect()),
    }
}

pub fn game(session: &mut Session, arguments: Arguments) -> Reply {
    let control = session.engine.clocks().control();
    match change(arguments)? {
        None => {
            return Ok([
                switch("allow_swap", session.engine.options().swap),
                switch("on_little_golem", session.on_little_golem),
                field("string", "game_time", control.main),
                field("string", "increment", control.increment),
            ]
            .concat());
        }
        Some((name @ "allow_swap", value)) => {
            read_switch(name, value)?;
            return session.set_option("swap", value);
        }
        Some((name @ "on_little_golem", value)) => {
            session.on_little_golem = read_switch(name, value)?
        }
        Some(("game_time", value)) => {
            session.engine.tell_clocks(ClockOrder::MainTime(read_seconds(value)?));
        }
        Some(("increment", value)) => {
            session.engine.tell_clocks(ClockOrder::Increment(read_seconds(value)?));
        }
        Some((name, _)) => bail!("there is no parameter {name:?}"),
    }
    Ok(String::new())
}

pub fn solver(session: &mut Session, arguments: Arguments) -> Reply {
    let settings = &mut session.solver;
    match change(arguments)? {
        None => {
            return Ok([
                switch("use_guifx", settings.shows_progress),
                field("string", "timelimit", settings.seconds),
                field("string", "threads", settings.threads),
            ]
            .concat());
        }
        Some((name @ "use_guifx", value)) => settings.shows_progress = read_switch(name, value)?,
        Some(("timelimit", value)) => settings.seconds = read_seconds(value)?,
        Some((name @ "threads", value)) => {
            let mut checked = Options::default();
            checked.set(name, value)?;
            settings.threads = checked.threads;
        }
        Some((name, _)) => return ignore(IGNORED_DFPN_KEYS, name),
    }
    Ok(String::new())
}

pub fn mohex(session: &mut Session, arguments: Arguments) -> Reply {
    match change(arguments)? {
        None => {
            let options = session.engine.options();
            let rows = options.rows();
            let renamed = MOHEX_NAMES.iter().filter_map(|&(theirs, ours)| {
                rows.iter()
                    .find(|row| row.name == ours)
                    .map(|row| field(&row.widget, theirs, &row.value))
            });
            let converted = [
                field("string", "max_memory", options.memory_bytes()),
                switch("use_time_management", options.clock == ClockUse::On),
            ];
            Ok(renamed.chain(converted).collect())
        }
        Some((name @ "max_memory", _)) => {
            let bytes: u64 = arguments.count(1).context(name.to_owned())?;
            session
                .set_option("memory", &(bytes >> 20).to_string())
                .context("max_memory is in bytes, 1 MiB at least")
        }
        Some((name @ "use_time_management", value)) => {
            session.set_option("clock", if read_switch(name, value)? { "on" } else { "off" })
        }
        Some((name, value)) => match MOHEX_NAMES.iter().find(|(theirs, _)| *theirs == name) {
            Some((_, ours)) => session.set_option(ours, value).context(name.to_owned()),
            None => ignore(IGNORED_MOHEX_KEYS, name),
        },
    }
}
