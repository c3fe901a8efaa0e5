//! The binary on x86-64 processors that lack the newer instructions, under qemu.

use std::process::Command;

use crate::{is_installed, outcome_of, text};

const SEARCH: &str = "analyze a2 --size 7 --visits 12 --threads 1 --json";

#[test]
fn a_search_is_the_same_with_avx2_alone_and_with_no_avx() {
    if !is_installed("qemu-x86_64") {
        return;
    }
    for processor in ["Haswell", "qemu64"] {
        let mut qemu = Command::new("qemu-x86_64");
        qemu.args(["-cpu", processor, env!("CARGO_BIN_EXE_hein")]).args(SEARCH.split(' '));
        assert_eq!(outcome_of(qemu.output().unwrap()).text(), text(SEARCH), "{processor}");
    }
}
