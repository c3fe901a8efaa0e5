//! Small helpers for reading ASCII words in any text.

/// Where an ASCII word first stands in a text, in any case.
pub(super) fn find_word(text: &str, word: &str) -> Option<usize> {
    text.as_bytes()
        .windows(word.len())
        .position(|found| found.eq_ignore_ascii_case(word.as_bytes()))
}

/// Whether a text starts with an ASCII word, in any case.
pub(super) fn starts_with_word(text: &str, word: &str) -> bool {
    text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
}

/// The number of leading bytes that pass a test.
pub(super) fn leading(text: &str, test: impl Fn(&u8) -> bool) -> usize {
    text.bytes().take_while(test).count()
}
