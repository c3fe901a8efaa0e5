//! Commands that run until they are stopped, and what they send meanwhile.

use crate::client::{Client, is_cell, piped};

const ENDLESS: &str = "--time 100000 --threads 2";

#[test]
fn an_interrupt_ends_the_last_command_read_and_no_other() {
    let mut client = Client::start(ENDLESS);
    client.send("play b a3\ngenmove w\n# interrupt\ndfpn-solve-state\n# interrupt\ndfpn-solver-find-winning\n# interrupt");
    assert_eq!(client.reply(), "= ");
    assert!(is_cell(&client.reply()[2..]));
    assert_eq!(client.reply(), "= empty");
    assert!(client.reply().starts_with("? not solved"));

    let (_, log) =
        piped("--visits 900 --verbose", "name\n# interrupt\ngenmove b\nname\n# interrupt\n");
    assert!(log.contains("after 900 visits"), "{log}");
}

#[test]
fn genmove_draws_only_when_asked_to() {
    let mut client = Client::start(ENDLESS);
    client.run("play b a3; param_mohex use_livegfx 1");
    client.send("genmove w");
    assert!(client.paragraph().starts_with("gogui-gfx:\nkata\ninfo move "));
    client.send("# interrupt");
    assert!(is_cell(&client.reply()[2..]));
}

#[test]
fn hexguis_live_analysis_runs_until_it_is_stopped() {
    let mut client = Client::start(ENDLESS);
    client.send("gogui-gfx-analyze b");
    let block = client.paragraph();
    assert!(
        block.starts_with("gogui-gfx:\nkata\ninfo move ") && block.contains(" order 0 pv "),
        "{block}"
    );
    client.send("# interrupt");
    assert_eq!(client.reply(), "= Interrupted");
}

#[test]
fn kata_analyze_streams_until_any_line() {
    let mut client = Client::start(ENDLESS);
    for (command, most) in [("kata-analyze B 1", 1.0), ("lz-analyze interval 1", 10_000.0)] {
        client.send(&format!("4 {command}"));
        assert_eq!(client.line(), "=4 ");
        let line = client.line();
        let after = |key| line.split(' ').skip_while(|&word| word != key).nth(1).unwrap();
        assert!(
            is_cell(after("move")) && after("order") == "0" && after("pv") == after("move"),
            "{line}"
        );
        assert!((most / 100.0..=most).contains(&after("winrate").parse::<f32>().unwrap()));
        client.send("stop");
        assert!(client.paragraph().lines().all(|line| line.starts_with("info move ")));
        assert_eq!(client.paragraph(), "= ");
    }
    assert!(piped("", "kata-analyze 10\n").0.ends_with("\n\n"));
}

#[test]
fn the_solver_shows_progress_and_keeps_to_its_time_limit() {
    let mut client = Client::start("");
    client.run("param_dfpn use_guifx 1; param_dfpn threads 1");
    client.send("dfpn-solve-state b");
    let block = client.paragraph();
    assert!(
        block.starts_with("gogui-gfx:\ndfpn\nVAR\nLABEL ") && block.contains("\nTEXT "),
        "{block}"
    );
    client.send("# interrupt");
    assert_eq!(client.reply(), "= empty");
    assert_eq!(
        client.run("param_dfpn use_guifx 0; param_dfpn timelimit 0.05; dfpn-solve-state b"),
        "empty"
    );
}

#[cfg(unix)]
#[test]
fn an_endless_command_ends_when_nobody_can_hear_its_answer() {
    use std::io::Write;
    use std::process::{Command, Stdio};
    for (flags, script) in
        [(ENDLESS, "dfpn-solve-state\n"), (ENDLESS, "genmove b\n"), ("solve --size 11", "")]
    {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hein"));
        command.args(flags.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
        drop(child.stdout.take());
        let ended = (0..6000).find_map(|_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            child.try_wait().unwrap()
        });
        child.kill().unwrap();
        assert!(child.wait().unwrap().success() && ended.is_some(), "{flags}: {script}");
    }
}
