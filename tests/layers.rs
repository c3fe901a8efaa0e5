//! Imports run one way through the layers of docs/architecture.md.

use std::path::Path;

/// From the lowest up. Modules on one line may not use each other.
const LAYERS: [&[&str]; 15] = [
    &["store"],
    &["game"],
    &["render", "record"],
    &["board"],
    &["knowledge"],
    &["net"],
    &["search"],
    &["eval"],
    &["solver"],
    &["engine"],
    &["gtp"],
    &["review", "selfplay"],
    &["tournament"],
    &["counters"],
    &["cli"],
];

fn layer(module: &str) -> usize {
    LAYERS
        .iter()
        .position(|line| line.contains(&module))
        .unwrap_or_else(|| panic!("{module} is in no layer"))
}

fn check(module: &str, path: &Path) {
    if path.is_dir() {
        return path.read_dir().unwrap().for_each(|entry| check(module, &entry.unwrap().path()));
    }
    if path.extension().is_none_or(|extension| extension != "rs") {
        return;
    }
    let source = std::fs::read_to_string(path).unwrap();
    let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    for path_after_crate in code.flat_map(|line| line.split("crate::").skip(1)) {
        let used: String = path_after_crate.chars().take_while(char::is_ascii_alphabetic).collect();
        let is_below = module != "counters" && layer(&used) < layer(module);
        assert!(used == module || is_below, "{} uses {used}", path.display());
    }
}

#[test]
fn a_module_uses_only_those_below_it() {
    let folders = Path::new("src").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for folder in folders.filter(|path| path.is_dir()) {
        check(folder.file_name().unwrap().to_str().unwrap(), &folder);
    }
}
