//! Reviews as one page that needs no network: its scripts, and the answers that they will ask for.

use serde_json::{Value, json};

use super::{MODULES, STYLE, page_for, secret, with};
use crate::api::{Reviewed, Tree};
use crate::game::Color;
use crate::record::Record;
use crate::review::{Connection, Review};

#[derive(Default)]
pub(crate) struct ReviewFile {
    /// The JSON of each.
    games: Vec<String>,
}

impl ReviewFile {
    pub fn add(&mut self, record: &Record, review: &Review) {
        let tree = Tree::of(record, Record::ROOT);
        let board = |&id| {
            let game = record.game_at(id);
            let position = game.position();
            let cells =
                position.size().cells().map(|cell| position.stone(cell).map_or('.', Color::letter));
            let is_proven =
                review.moves.iter().any(|it| it.proven.is_some() && it.after == *position);
            json!({
                "cells": cells.collect::<String>(),
                "to_move": position.to_move(),
                "winner": position.winner(),
                "connection": is_proven.then(|| Connection::of(position)),
            })
        };
        let boards: Value = tree.ids.iter().map(board).collect();
        let review = Reviewed::of(record, review);
        let game =
            json!({ "tree": tree, "boards": boards, "review": review, "result": record.winner() });
        // Without a bare `<`, no name can end the element that holds the data.
        self.games.push(game.to_string().replace('<', "\\u003c"));
    }

    pub fn html(&self) -> String {
        // The modules share one scope, so no two may declare one name.
        let lines = MODULES.iter().flat_map(|(_, source)| source.lines());
        let script =
            lines.filter(|line| !line.starts_with("import ")).collect::<Vec<_>>().join("\n");
        let (nonce, games) = (secret(), self.games.join(","));
        let policy = format!("script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'");
        let page = with(
            &page_for("recorded"),
            "script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; connect-src 'self'",
            &policy,
        );
        let page = with(
            &page,
            r#"<link rel="stylesheet" href="page.css" />"#,
            &format!(r#"<style nonce="{nonce}">{STYLE}</style>"#),
        );
        let scripts = format!(
            r#"<script id="recorded" type="application/json">[{games}]</script><script type="module" nonce="{nonce}">{script}</script>"#
        );
        with(&page, r#"<script type="module" src="main.js"></script>"#, &scripts)
    }
}
