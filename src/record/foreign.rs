//! Input that holds no record that hein reads, and what to export in its place.

use super::error::Cause;
use super::text::find_word;

const ON_PLAYHEX: &str = "on PlayHex, download the game as SGF or copy its HexWorld link";
const ON_ABSTRACT_PLAY: &str =
    "on Abstract Play, copy the game's list of moves, and give its --size";
const ANYWHERE: &str = "export the game as an SGF file or a HexWorld link";

/// Sites whose game pages hold no moves.
const PAGES: [(&str, &str); 5] = [
    ("playhex.org", ON_PLAYHEX),
    ("abstractplay.com", ON_ABSTRACT_PLAY),
    ("littlegolem.", "on Little Golem, download the game as an SGF (.hsgf) file"),
    ("trmph.com", "on trmph, copy the board's link, which has the moves after a #"),
    ("<hex>", "write HexWiki's old <hex> diagram as a <hexboard>"),
];

/// Sites that give their games as JSON, each with words that tell it.
const JSON_SITES: [(&str, &[&str], &str); 2] = [
    (
        "PlayHex's JSON",
        &["playhex", "\"movesHistory\"", "\"publicId\"", "\"hostedGame", "\"moveTimestamps\""],
        ON_PLAYHEX,
    ),
    (
        "Abstract Play's JSON",
        &["abstractplay", "abstract play", "\"metaGame\"", "\"numplayers\"", "\"currplayer\""],
        ON_ABSTRACT_PLAY,
    ),
];

pub(super) fn has_address(text: &str) -> bool {
    let sites = ["http://", "https://", "www.", "playhex.org/", "littlegolem.net/", "trmph.com/"];
    sites.iter().any(|site| find_word(text, site).is_some())
}

/// For a link or page that holds no moves.
pub(super) fn without_moves(what: &'static str, text: &str) -> Cause {
    let known = PAGES.iter().find(|(site, _)| find_word(text, site).is_some());
    Cause::NoMoves(what, known.map_or(ANYWHERE, |&(_, advice)| advice))
}

pub(super) fn is_json(text: &str) -> bool {
    let inner = text.trim_start().strip_prefix(['{', '[']);
    inner.is_some_and(|inner| inner.trim_start().starts_with(['"', '{', '[']))
}

/// The refusal of JSON that comes from a known site.
pub(super) fn site_json(text: &str) -> Option<Cause> {
    let tells = |words: &[&str]| words.iter().any(|word| find_word(text, word).is_some());
    let site = JSON_SITES.iter().find(|(_, words, _)| is_json(text) && tells(words))?;
    Some(Cause::Unsupported(site.0, site.2))
}

pub(super) fn other_json() -> Cause {
    let advice = "export the game as SGF, a HexWorld link or a list of moves, \
                  which PlayHex and Abstract Play offer";
    Cause::Unsupported("JSON", advice)
}
