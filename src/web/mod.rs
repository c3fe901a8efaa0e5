//! The analysis board in a browser: its page, the server of `hein web`, and a review's file.

mod file;
mod server;

pub(crate) use file::ReviewFile;
pub(crate) use server::{Server, Start};

const PAGE: &str = include_str!("page/index.html");
const STYLE: &str = include_str!("page/page.css");

macro_rules! modules {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

/// The page's scripts, each after those that it imports.
const MODULES: &[(&str, &str)] = modules!(
    "dom.js" "cells.js" "tree.js" "server-source.js" "worker-source.js" "recorded-source.js" "source.js"
    "settings.js" "state.js" "words.js" "board.js" "view.js" "moves.js" "editing.js" "analysis.js"
    "layers.js" "solve.js" "graph.js" "retry.js" "review.js" "play.js" "open.js" "save.js" "main.js"
);

/// The page with a piece of it replaced.
fn with(page: &str, piece: &str, replacement: &str) -> String {
    debug_assert!(page.contains(piece), "the page lacks {piece}");
    page.replacen(piece, replacement, 1)
}

fn page_for(source: &str) -> String {
    with(PAGE, r#"data-source="worker""#, &format!(r#"data-source="{source}""#))
}

/// 128 random bits.
fn secret() -> String {
    format!("{:032x}", rand::random::<u128>())
}
