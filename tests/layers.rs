//! Imports run one way through the layers of docs/architecture.md.

use std::path::{Path, PathBuf};

/// From the lowest up. Modules on one line may not use each other.
const LAYERS: [&[&str]; 17] = [
    &["store"],
    &["game"],
    &["render", "record", "certificate"],
    &["board"],
    &["knowledge"],
    &["net"],
    &["search"],
    &["eval"],
    &["solver"],
    &["book"],
    &["engine"],
    &["gtp"],
    &["review", "selfplay"],
    &["api"],
    &["tournament", "web"],
    &["counters"],
    &["cli"],
];

fn layer(module: &str) -> usize {
    LAYERS
        .iter()
        .position(|line| line.contains(&module))
        .unwrap_or_else(|| panic!("{module} is in no layer"))
}

/// The lines of a module's code, each with its file. Files of tests are left out unless `with_tests`.
fn code(path: &Path, with_tests: bool) -> Vec<(PathBuf, String)> {
    if !with_tests && path.file_stem().is_some_and(|name| name == "tests") {
        return Vec::new();
    }
    if path.is_dir() {
        let entries = path.read_dir().unwrap();
        return entries.flat_map(|entry| code(&entry.unwrap().path(), with_tests)).collect();
    }
    if path.extension().is_none_or(|extension| extension != "rs") {
        return Vec::new();
    }
    let source = std::fs::read_to_string(path).unwrap();
    let lines = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    lines.map(|line| (path.to_owned(), line.to_owned())).collect()
}

fn check(module: &str, folder: &Path) {
    for (path, line) in code(folder, true) {
        for after_crate in line.split("crate::").skip(1) {
            let used: String = after_crate.chars().take_while(char::is_ascii_alphabetic).collect();
            let is_below = module != "counters" && layer(&used) < layer(module);
            assert!(used == module || is_below, "{} uses {used}", path.display());
        }
    }
}

#[test]
fn the_core_touches_no_clock_thread_or_file() {
    let outside = ["std::time", "std::thread", "rayon", "mpsc", "std::fs", "std::io", "std::path"];
    for module in LAYERS[layer("board")..=layer("solver")].concat() {
        for (path, line) in code(&Path::new("src").join(module), false) {
            assert!(!outside.iter().any(|name| line.contains(name)), "{}: {line}", path.display());
        }
    }
}

#[test]
fn a_module_uses_only_those_below_it() {
    let folders = Path::new("src").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for folder in folders.filter(|path| path.is_dir()) {
        check(folder.file_name().unwrap().to_str().unwrap(), &folder);
    }
}
