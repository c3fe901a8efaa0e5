//! The help and the manual keep step with the program.

use crate::text;

#[test]
fn the_options_page_is_the_table_of_options() {
    let table = text("options");
    assert!(
        include_str!("../../docs/options.md").contains(&table),
        "docs/options.md should hold:\n{table}"
    );
}

#[test]
fn every_subcommand_has_an_example_a_completion_and_a_place_in_the_manual() {
    let (help, completions) = (text("--help"), text("completions bash"));
    let listed = help
        .lines()
        .skip_while(|&line| line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let names: Vec<&str> = listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|&name| name != "help")
        .collect();
    assert!(names.len() >= 11);
    for name in names {
        assert!(text(&format!("{name} --help")).contains("Example"), "{name}");
        assert!(completions.contains(name), "{name}");
        assert!(
            include_str!("../../docs/commands.md").contains(&format!("`hein {name}")),
            "{name}"
        );
    }
}
