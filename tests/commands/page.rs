//! The review page, in a real browser.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{is_installed, run_in};

const NAME: &str = "</script><img src=x onerror=document.title='hacked'>&amp;";

/// Acts as a reader would, and notes what the page shows after each step.
const READER: &str = r##"<script>
const seen = [];
const note = (selector) => seen.push(document.querySelector(selector).textContent);
const count = (selector) => seen.push(document.querySelectorAll(selector).length);
const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", { key }));
note("#heading"); count("#proven-mistakes li"); count("#board .better"); count("img");
press("b"); seen.push(document.querySelector(".planned").dataset.cell);
press("ArrowRight"); note("#heading"); count(".planned"); seen.push(document.querySelectorAll("#board .dot").length > 0);
press("Home"); press("ArrowLeft"); note("#heading"); count("#board .stone");
const graph = document.querySelector("#graph"), box = graph.getBoundingClientRect();
graph.dispatchEvent(new MouseEvent("click", { clientX: box.right - 1 })); note("#counter"); count("#board .stone");
document.querySelector("#proven-mistakes button").click(); note("#heading");
seen.push(document.documentElement.scrollWidth <= innerWidth); note("#black");
document.documentElement.textContent = seen.join("|");
</script>"##;

fn shown_by_chromium(folder: &Path, page: &Path) -> String {
    let mut command = Command::new("chromium");
    command.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    command.args([
        "--disable-component-update",
        "--disable-sync",
        "--window-size=400,800",
        "--dump-dom",
    ]);
    // Chromium does not start as root with its sandbox.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&page.metadata().unwrap()) == 0 {
        command.arg("--no-sandbox");
    }
    let output = command
        .arg(format!("--user-data-dir={}", folder.join("profile").display()))
        .arg(page)
        .output()
        .unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_page_answers_keys_and_clicks_and_keeps_names_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let game = format!("(;GM[11]SZ[3]PB[{NAME}];B[a1];W[c3];B[b2];W[b1];B[a2];W[b3];B[a3])");
    run_in(&folder, "review - --html page.html", &game).text();
    let path = folder.path().join("page.html");
    let page = fs::read_to_string(&path).unwrap();
    assert!(!page.contains("<img") && !page.contains("src=\"") && !page.contains("href"));
    if !is_installed("chromium") {
        return;
    }
    fs::write(&path, page.replace("</body>", &format!("{READER}</body>"))).unwrap();
    let name = NAME.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let expected = format!(
        "Move 2: White c3|2|1|0|b2|Move 3: Black b2|0|true|The start|0|7 / 7|7|Move 1: Black a1|true|{name}"
    );
    let shown = shown_by_chromium(folder.path(), &path);
    assert!(shown.contains(&expected), "{shown}");
}
