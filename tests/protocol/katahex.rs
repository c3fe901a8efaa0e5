//! What Hexata, LizzieYzy and PlayHex send to KataHex.

use crate::client::Client;

const DOUBLED: &str = "--cells katahex --visits 200 --threads 1 --seed 1";

/// The groups of an analysis's first line that `is_ready` accepts. The analysis is then stopped.
fn groups(client: &mut Client, command: &str, is_ready: fn(&[String]) -> bool) -> Vec<String> {
    client.send(command);
    assert_eq!(client.line(), "= ");
    let split = |line: String| line.split("info ").skip(1).map(str::to_owned).collect::<Vec<_>>();
    let lines = std::iter::repeat_with(|| split(client.line()));
    let found = lines.take(5000).find(|groups| is_ready(groups)).unwrap();
    client.send("stop");
    client.paragraph();
    assert_eq!(client.paragraph(), "= ");
    found
}

fn field<'a>(group: &'a str, key: &str) -> &'a str {
    group.split(' ').skip_while(|&word| word != key).nth(1).unwrap()
}

fn sorted_moves(groups: &[String]) -> Vec<&str> {
    let mut moves: Vec<_> = groups.iter().map(|group| field(group, "move")).collect();
    moves.sort_unstable();
    moves
}

#[test]
fn cells_are_read_and_written_on_the_doubled_grid() {
    let mut client = Client::start(DOUBLED);
    assert!(client.ask("all_legal_moves").starts_with("resign B22 D22 F22 H22 K22 "));
    assert!(client.ask("all_legal_moves").ends_with(" AE2 AG2"));
    client.run("boardsize 3; clear_board; play B (2,3); play W F6; play W pass");
    assert_eq!(client.board(), "..W/B../...");
    assert!(client.refusal("play B (3,3)").contains("no cell of the 3x3"));
    assert_eq!(client.run("undo; play B (1,1); genmove B"), "D2");
    client.run("rectangular_boardsize 2 1; set_position white (3,1)");
    assert_eq!(client.run("dfpn-solver-find-winning w"), "B2");
}

#[test]
fn allow_and_avoid_hold_for_the_mover() {
    let mut client = Client::start(DOUBLED);
    client.run("boardsize 9; play B (1,1)");
    let allowed = "kata-analyze W 1 allow B D18 1 allow W B18,F18,(2,3),A1,pass 1";
    assert_eq!(sorted_moves(&groups(&mut client, allowed, |it| it.len() > 1)), ["C16", "F18"]);

    let best = groups(&mut client, "lz-analyze W 1 maxmoves 1", |it| it.len() == 1);
    let best = field(&best[0], "move");
    let rest = groups(
        &mut client,
        &format!("kata-analyze avoid W {best} 1 interval 1 minmoves 99"),
        |_| true,
    );
    assert!(rest.len() == 79 && !sorted_moves(&rest).contains(&best));
}

#[test]
fn a_line_has_the_real_bound_and_the_visits_along_it() {
    let mut client = Client::start(DOUBLED);
    let is_deep = |groups: &[String]| field(&groups[0], "visits").len() > 2;
    let best =
        groups(&mut client, "kata-analyze 1 ownership true pvVisits true", is_deep).remove(0);
    let number = |key| field(&best, key).parse::<f32>().unwrap();
    assert!((number("winrate") - 0.5 / number("visits").sqrt() - number("lcb")).abs() < 1e-3);
    let (line, visits) =
        best.trim().split_once(" pv ").unwrap().1.split_once(" pvVisits ").unwrap();
    let visits: Vec<f32> = visits.split(' ').map(|word| word.parse().unwrap()).collect();
    assert!(visits.len() == line.split(' ').count() && visits.len() > 1);
    assert!(visits[0] == number("visits") && visits[1] > 0.0 && visits[1] < visits[0]);
}

#[test]
fn lizzieyzy_sets_up_and_plays_with_analysis() {
    let mut client = Client::start(DOUBLED);
    client.run("name; version; list_commands; komi 7.5; boardsize 7; kata-set-rules chinese");
    assert_eq!(client.ask("kata-get-param playoutDoublingAdvantage"), "0");
    assert_eq!(
        client
            .run("kata-set-param analysisWideRootNoise 0.04; kata-get-param analysisWideRootNoise"),
        "0.04"
    );
    assert_eq!(client.run("kata-set-param maxVisits 30; kata-get-param visits"), "30");
    assert!(client.ask("kata-get-rules").starts_with('{'));
    assert_eq!(client.run("kata-time_settings fischer 60 2; time_left b"), "60");
    let reply = client.ask("kata-genmove_analyze b 10 allow b B14 1");
    // A slow machine reports on the way too.
    let lines: Vec<&str> = reply.lines().collect();
    let [.., last_report, "play B14"] = lines[..] else { panic!("{reply}") };
    assert!(last_report.starts_with("info move B14 visits 29 "), "{reply}");
    assert!(client.board().starts_with('B'));
    assert!(client.ask("lz-genmove_analyze w 10").contains("\nplay "));
}

#[test]
fn the_raw_network_turns_the_board_and_answers_in_a_finished_game() {
    let mut client = Client::quick();
    let value = |reply: String| reply.lines().nth(1).unwrap().to_owned();
    let upright = value(client.run("boardsize 7; play b a2; kata-raw-nn 0"));
    let turned = client.ask("kata-raw-nn 1");
    assert!(turned.starts_with("symmetry 1\n") && value(turned.clone()) != upright);
    assert_eq!(value(client.run("undo; play b g6; kata-raw-nn 0")), value(turned));
    assert_eq!(client.ask("kata-raw-nn all").matches("symmetry").count(), 2);

    client.run("boardsize 3; set_position black b1 black b2 black b3 white a1 white a2");
    let finished = client.ask("kata-raw-nn 0");
    assert!(
        finished.contains("whiteWin 0.000000\n")
            && finished.contains("\n0.250000 0.000000 0.250000\n")
    );
}
