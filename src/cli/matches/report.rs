//! A match's result in words.

use crate::tournament::{Sprt, Standing, Tally, Tuner, Verdict};

fn tuned(tuner: &Tuner, separator: &str) -> String {
    let values = tuner.values().map(|(name, value)| format!("{name}={value}"));
    values.collect::<Vec<_>>().join(separator)
}

pub fn live_line(tally: &Tally) -> String {
    if let Some(tuner) = &tally.tuner {
        return tuned(tuner, " ");
    }
    let standings: Vec<&Standing> = tally.standings().collect();
    let [standing] = standings[..] else {
        let each =
            ranking(tally).into_iter().map(|(name, won, lost)| format!("{name} {won}-{lost}"));
        return each.collect::<Vec<_>>().join(", ");
    };
    let [won, lost] = standing.wins;
    let [first, second] = [0, 1].map(|side| per(standing.seconds[side], standing.games));
    let test = standing.sprt.map_or(String::new(), |test| format!("  {}", likelihood(&test)));
    format!("{won}-{lost}  Elo {}{test}  {first:.2} s v {second:.2} s a game", elo(standing))
}

pub fn full(tally: &Tally) -> String {
    if let Some(tuner) = &tally.tuner {
        let faults: u64 = tally.standings().flat_map(|standing| standing.faults).sum();
        let games = format!("After {} games, {faults} of them lost by a fault:", tally.games());
        return format!("{games}\n{}", tuned(tuner, "\n"));
    }
    let mut parts: Vec<String> = tally.standings().map(pairing).collect();
    if parts.len() > 1 {
        let rows = ranking(tally).into_iter().map(|(name, won, lost)| {
            [name.to_owned(), won.to_string(), lost.to_string(), percent(won, won + lost)]
        });
        parts.push(table(["overall", "wins", "losses", "score"], rows));
    }
    parts.join("\n\n")
}

fn pairing(standing: &Standing) -> String {
    let Standing { engines: [first, second], wins: [won, lost], games, .. } = standing;
    let mut lines = vec![format!("{first} v {second}: {won}-{lost} ({})", percent(*won, *games))];
    let mut line = |label: &str, text: String| lines.push(format!("{label:9}{text}"));
    line("Elo", elo(standing));
    if let Some(test) = &standing.sprt {
        line("SPRT", format!("{}, {}", verdict(test), likelihood(test)));
    }
    let [lost, split, won] = standing.pairs.0;
    line("Pairs", format!("{won} won, {split} split, {lost} lost"));
    let endings = standing.endings.iter().filter(|&(_, &count)| count > 0);
    let endings: Vec<_> = endings.map(|(ending, count)| format!("{count} {ending}")).collect();
    if !endings.is_empty() {
        line("Endings", endings.join(", "));
    }
    if standing.swaps > 0 {
        line("Swaps", standing.swaps.to_string());
    }
    if standing.repeats > 0 {
        let warning = "games repeat earlier ones move for move, so the interval may be too narrow";
        line("Repeats", format!("{} {warning}", standing.repeats));
    }
    if standing.seconds.iter().all(|&seconds| seconds > 0.0) {
        let ratio = time_ratio(standing.seconds[0] / standing.seconds[1]);
        line("Time", format!("{first} used {ratio} times as much as {second}"));
    }
    let heads = ["", "wins", "as black", "as white", "faults", "s/game", "s/move", "longest"];
    let rows = [0, 1].map(|side| {
        [
            standing.engines[side].clone(),
            standing.wins[side].to_string(),
            standing.wins_as_black[side].to_string(),
            standing.wins_as_white[side].to_string(),
            standing.faults[side].to_string(),
            format!("{:.3}", per(standing.seconds[side], standing.games)),
            format!("{:.3}", per(standing.seconds[side], standing.moves[side])),
            format!("{:.3}", standing.longest_move[side]),
        ]
    });
    format!("{}\n\n{}", lines.join("\n"), table(heads, rows))
}

fn elo(standing: &Standing) -> String {
    let Some((elo, [low, high])) = standing.elo.zip(standing.elo_interval) else {
        return "unknown before a whole pair".to_owned();
    };
    // As integers, so that nothing prints as "-0".
    let [elo, low, high] = [elo, low, high].map(|elo| elo.round() as i64);
    match standing.pairs.0 {
        [0, 0, _] | [_, 0, 0] if low <= 0 && high >= 0 => {
            "cannot tell from so few games".to_owned()
        }
        [0, 0, _] => format!("at least {low:+} (95%)"),
        [_, 0, 0] => format!("at most {high:+} (95%)"),
        _ => format!("{elo:+} (95%: {low:+} to {high:+})"),
    }
}

fn verdict(test: &Sprt) -> String {
    let (elo0, elo1) = (test.hypotheses.elo0, test.hypotheses.elo1);
    let finding = match test.verdict {
        Some(Verdict::H0) => format!("H0 accepted ({elo0:+} Elo rather than {elo1:+})"),
        Some(Verdict::H1) => format!("H1 accepted ({elo1:+} Elo rather than {elo0:+})"),
        None => format!("undecided between {elo0:+} and {elo1:+} Elo"),
    };
    format!("{finding} after {} pairs", test.pairs.count())
}

fn likelihood(test: &Sprt) -> String {
    format!("LLR {:.2} ({:.2}, {:.2})", test.llr, test.bounds[0], test.bounds[1])
}

/// Each engine's name, wins and losses, the best score first.
fn ranking(tally: &Tally) -> Vec<(&str, u64, u64)> {
    let mut rows: Vec<(&str, u64, u64)> = Vec::new();
    for (standing, side) in tally.standings().flat_map(|standing| [(standing, 0), (standing, 1)]) {
        let name = standing.engines[side].as_str();
        let (won, lost) = (standing.wins[side], standing.wins[1 - side]);
        match rows.iter_mut().find(|row| row.0 == name) {
            Some(row) => *row = (name, row.1 + won, row.2 + lost),
            None => rows.push((name, won, lost)),
        }
    }
    let score = |&(_, won, lost): &(&str, u64, u64)| per(won as f64, won + lost);
    rows.sort_by(|one, other| score(other).total_cmp(&score(one)));
    rows
}

fn per(total: f64, count: u64) -> f64 {
    total / count.max(1) as f64
}

fn percent(part: u64, whole: u64) -> String {
    if whole == 0 {
        "no games".to_owned()
    } else {
        format!("{:.1}%", per(100.0 * part as f64, whole))
    }
}

/// The first column is set to the left, the others to the right.
fn table<const N: usize>(heads: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<[String; N]> = std::iter::once(heads.map(str::to_owned)).chain(rows).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let line = |row: &[String; N]| {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            let width = width(column).unwrap_or(0);
            if column == 0 { format!("{cell:width$}") } else { format!("  {cell:>width$}") }
        });
        cells.collect::<String>()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// With two significant digits at least, since one engine may get a thousandth of the other's time.
fn time_ratio(ratio: f64) -> String {
    let decimals = (1.0 - ratio.log10().floor()).clamp(2.0, 9.0) as usize;
    format!("{ratio:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::time_ratio;

    #[test]
    fn a_small_share_of_the_time_is_not_rounded_to_nothing() {
        let shown = [113.0, 0.99, 0.1, 0.048, 0.000883].map(time_ratio);
        assert_eq!(shown, ["113.00", "0.99", "0.10", "0.048", "0.00088"]);
    }
}
