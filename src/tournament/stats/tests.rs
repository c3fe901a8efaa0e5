use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;

/// How many pairs split, as a share of the most that the mean score allows. Independent games
/// between equals give 0.5; openings that decide the game give more.
const SPLIT_SHARES: [f64; 3] = [0.2, 0.5, 0.9];

/// The first engine's wins in a random pair.
fn random_pair(random: &mut Xoshiro256PlusPlus, elo: f64, split_share: f64) -> usize {
    let mean = score_of(elo);
    let split = split_share * 2.0 * mean.min(1.0 - mean);
    let draw: f64 = random.random();
    usize::from(draw < mean + split / 2.0) + usize::from(draw < mean - split / 2.0)
}

#[test]
fn the_likeliest_chances_beat_all_others_with_their_mean() {
    for counts in [[3, 5, 9], [0, 4, 2], [6, 0, 1], [0, 0, 7], [0, 8, 0], [2, 3, 0]] {
        for mean in [0.1, 0.5, 0.53, 0.8] {
            let likelihood = |step: u32| -> f64 {
                let split = f64::from(step) / 1e4 * 2.0 * f64::min(mean, 1.0 - mean);
                let chances = [1.0 - mean - split / 2.0, split, mean - split / 2.0];
                (0..3).map(|outcome| chances[outcome].powi(counts[outcome] as i32)).product()
            };
            let best = (0..=10_000).map(likelihood).fold(0.0, f64::max).ln();
            assert!((Pairs(counts).log_likelihood(mean) - best).abs() < 1e-4, "{counts:?} {mean}");
        }
    }
}

#[test]
fn the_interval_covers_the_truth_19_times_in_20() {
    const MATCHES: usize = 4000;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for length in [10, 50, 250] {
        for (elo, share) in [0.0, 100.0, -400.0].into_iter().flat_map(with_each_share) {
            let covers = |_: &usize| {
                let mut pairs = Pairs::default();
                (0..length).for_each(|_| pairs.0[random_pair(&mut random, elo, share)] += 1);
                let (_, [low, high]) = pairs.elo().unwrap();
                (low..=high).contains(&elo)
            };
            let coverage = (0..MATCHES).filter(covers).count() as f64 / MATCHES as f64;
            eprintln!("{length} pairs, {elo} Elo, split share {share}: coverage {coverage}");
            // Few pairs have few outcomes, so the interval cannot be as tight.
            let most = if length < 250 { 1.0 } else { 0.97 };
            assert!((0.925..=most).contains(&coverage));
        }
    }
}

fn with_each_share(elo: f64) -> [(f64, f64); 3] {
    SPLIT_SHARES.map(|share| (elo, share))
}

#[test]
fn the_sequential_test_errs_once_in_20() {
    const TESTS: usize = 2000;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    for (elo0, elo1) in [(0.0, 20.0), (-30.0, 30.0), (0.0, 100.0)] {
        for (elo, share) in [elo0, elo1].into_iter().flat_map(with_each_share) {
            let (mut errors, mut pairs) = (0, 0);
            for _ in 0..TESTS {
                let mut test = Sprt::new(Hypotheses { elo0, elo1 });
                while test.verdict.is_none() {
                    test.add(random_pair(&mut random, elo, share));
                }
                errors += usize::from((test.verdict == Some(Verdict::H1)) != (elo == elo1));
                pairs += test.pairs.count() as usize;
            }
            let (rate, games) = (errors as f64 / TESTS as f64, 2 * pairs / TESTS);
            eprintln!("{elo0},{elo1} at {elo} Elo, split share {share}: {rate}, {games} games");
            // Where one pair says much, the ratio overshoots its bound and errors are rarer.
            let least = if elo1 < 100.0 { 0.03 } else { 0.0 };
            assert!((least..=0.065).contains(&rate));
        }
    }
}

#[test]
fn splits_narrow_the_interval() {
    let width = |counts| Pairs(counts).elo().map(|(_, [low, high])| high - low).unwrap();
    // A quarter as many decided pairs means half the deviation.
    assert!((width([1000, 18_000, 1000]) / width([4000, 12_000, 4000]) - 0.5).abs() < 0.001);
}

#[test]
fn a_sweep_has_wilsons_bound_and_no_infinity() {
    for length in [1, 10, 5000] {
        let (elo, [low, high]) = Pairs([0, 0, length]).elo().unwrap();
        assert!((low - elo_of(length as f64 / (length as f64 + Z * Z))).abs() < 1e-3);
        assert!(low < elo && elo < high && high.is_finite());
        let (mirrored, _) = Pairs([length, 0, 0]).elo().unwrap();
        assert!((mirrored + elo).abs() < 1e-6);
    }
    assert_eq!(Pairs::default().elo(), None);
}
