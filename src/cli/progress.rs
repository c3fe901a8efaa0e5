//! Progress on stderr. None of it is drawn unless that is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::output::has_reader;

fn styled(template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates are fixed");
    ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Takes how many `things` are done and of how many. The bar goes when this is dropped.
pub fn counting_bar(things: &str) -> impl Fn(usize, usize) + Sync + use<> {
    let bar = styled(&format!("{{wide_bar}} {{pos}}/{{len}} {things}, {{elapsed}}"));
    move |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    }
}

/// Like [`counting_bar`], for a job that asks whether to go on: it does while anyone will see its result.
pub fn job_bar(things: &str, writes_a_file: bool) -> impl Fn(usize, usize) -> bool + use<> {
    let bar = counting_bar(things);
    move |done, total| {
        bar(done, total);
        writes_a_file || has_reader()
    }
}

/// Shows its message, of any number of lines, in the place of the one before.
pub fn live_text() -> ProgressBar {
    styled("{msg}")
}
