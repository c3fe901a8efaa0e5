//! Finds the replies in whatever an engine prints, in bounded memory.

use std::io::{BufRead, Read};

/// The most bytes kept of a line, and allowed in a reply.
const LIMIT: usize = 64 << 10;

#[derive(Debug, PartialEq, Eq)]
pub(in crate::tournament) struct Reply {
    /// Whether it began with `=` rather than `?`.
    pub success: bool,
    pub text: String,
}

impl Reply {
    pub(super) fn is_overlong(&self) -> bool {
        self.text.len() >= LIMIT
    }
}

/// The next line without blanks at its end, cut to the limit; `None` at the end of the input.
pub(super) fn read_line(input: &mut impl BufRead) -> Option<String> {
    let mut line = Vec::new();
    // Room for the marker, so that a reply that was cut is still overlong without it.
    input.take(LIMIT as u64 + 2).read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
    if !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
    }
    Some(String::from_utf8_lossy(line.trim_ascii_end()).into_owned())
}

/// The next reply. Lines before it, such as a banner or live graphics, are dropped.
pub(super) fn read_reply(input: &mut impl BufRead) -> Option<Reply> {
    let mut reply = std::iter::from_fn(|| read_line(input)).find_map(|line| begin_reply(&line))?;
    while !reply.is_overlong() {
        let line = read_line(input)?;
        if line.is_empty() {
            break;
        }
        reply.text.push('\n');
        reply.text.push_str(&line);
    }
    Some(reply)
}

fn begin_reply(line: &str) -> Option<Reply> {
    let line = line.trim_start_matches(['\u{feff}', '\r']);
    let text = line.strip_prefix(['=', '?'])?;
    // A banner may be ruled with "=====".
    let is_rule = text.starts_with(|next: char| next.is_ascii_punctuation());
    (!is_rule).then(|| Reply { success: line.starts_with('='), text: text.trim().to_owned() })
}

/// An engine's words for a message: quoted, short, and free of control characters.
pub(in crate::tournament) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(200) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replies(mut output: &[u8]) -> Vec<(bool, String)> {
        std::iter::from_fn(|| read_reply(&mut output)).map(|r| (r.success, r.text)).collect()
    }

    #[test]
    fn replies_are_found_among_banners_and_graphics() {
        let output =
            b"=== one 1.0 ===\r\n\xff\r\n\r\n=\r\n\r\ngogui-gfx:\nuct\nTEXT 1\n\n= c3 \n\n\
                       ? no\n\n= name\nplay\n\n= cut off\n";
        let expected = [(true, ""), (true, "c3"), (false, "no"), (true, "name\nplay")];
        assert_eq!(replies(output), expected.map(|(success, text)| (success, text.to_owned())));
    }

    #[test]
    fn the_tail_of_a_long_line_is_not_taken_for_a_reply() {
        let output = "x".repeat(LIMIT + 2) + "= a1\n\n= b2\n\n";
        assert_eq!(replies(output.as_bytes()), [(true, "b2".to_owned())]);
    }

    #[test]
    fn a_reply_without_end_is_given_up() {
        for filler in ["x", "x\n"] {
            let output = format!("= {}\n", filler.repeat(10 * LIMIT));
            let reply = read_reply(&mut output.as_bytes()).unwrap();
            assert!(reply.is_overlong() && reply.text.len() <= 2 * LIMIT);
        }
    }
}
