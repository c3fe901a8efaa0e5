//! From bytes as people save them to text with Unix line ends.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How far into a file to look for its encoding.
const HEAD: usize = 4096;

pub(super) fn decode(bytes: Vec<u8>) -> String {
    let head = &bytes[..bytes.len().min(HEAD)];
    let marked = Encoding::for_bom(head).map(|(encoding, _)| encoding);
    let mut text = match marked.filter(|&found| found != UTF_8).or_else(|| unmarked_utf16(head)) {
        Some(encoding) => encoding.decode(&bytes).0.into_owned(),
        None => String::from_utf8(bytes).unwrap_or_else(|error| decode_legacy(error.as_bytes())),
    };
    if text.contains('\r') {
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    // Files joined end to end have byte-order marks in the middle, and DOS ends one with Ctrl-Z.
    for mark in ['\u{feff}', '\u{1a}'] {
        if text.contains(mark) {
            text = text.replace(mark, "");
        }
    }
    text
}

/// A record is mostly ASCII, so in UTF-16 most pairs of bytes have a zero on the same side.
fn unmarked_utf16(head: &[u8]) -> Option<&'static Encoding> {
    [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find_map(|(side, encoding)| {
        let ascii = head.chunks_exact(2).filter(|pair| pair[side] == 0 && pair[1 - side] != 0);
        (ascii.count() > head.len() / 4).then_some(encoding)
    })
}

/// Uses the encoding that SGF's `CA` names. Without one, what is valid UTF-8 stays so and the rest
/// is Latin-1, so that one odd game does not garble the names of the others.
fn decode_legacy(bytes: &[u8]) -> String {
    let declared = bytes.windows(3).take(HEAD).position(|name| name == b"CA[").and_then(|start| {
        Encoding::for_label_no_replacement(bytes[start + 3..].split(|&byte| byte == b']').next()?)
    });
    match declared.filter(|&found| found != UTF_8 && found.is_ascii_compatible()) {
        Some(encoding) => encoding.decode(bytes).0.into_owned(),
        None => bytes.utf8_chunks().fold(String::new(), |text, chunk| {
            text + chunk.valid() + &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0
        }),
    }
}
