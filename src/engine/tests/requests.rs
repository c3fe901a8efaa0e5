//! Allowed moves, steps, and what one analysis hands to the next.

use std::collections::HashMap;
use std::time::Duration;

use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{engine, opened, quick_engine, search};
use crate::engine::{Engine, Request, SolverUse};
use crate::game::testing::{random_position_with, true_winner};
use crate::game::{Color, Size};
use crate::search::Report;

#[test]
fn allowed_moves_agree_with_brute_force_and_leave_no_false_proof_behind() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(7);
    let (mut all_lost_but_won, mut won) = (0, 0);
    for settings in ["threads=1", "threads=4", "knowledge=0"] {
        let mut engine = quick_engine(&format!("visits=100000 {settings}"));
        for _ in 0..150 {
            let size = Size::new(random.random_range(2..=4), random.random_range(3..=4)).unwrap();
            let position = random_position_with(size, 0.35, random);
            if position.winner().is_some() || position.empty_cells().count() > 10 {
                continue;
            }
            let (mover, known) = (position.to_move(), &mut HashMap::new());
            let cells = position.empty_cells().sample(random, 2);
            let wins = cells.iter().any(|&cell| true_winner(&position.after(cell), known) == mover);
            for ask in [Request::analysis, Request::winner, Request::winning_moves] {
                let report = engine.run(&ask(&position).only(cells.clone()).unwrap(), |_| true);
                assert_eq!(report.proven, wins.then_some(mover), "{cells:?} in {position:?}");
                assert_eq!(report.win_rate, f32::from(wins));
                assert_eq!(report.moves.len(), cells.len());
                assert!(report.moves[0].proven.is_some());
                for found in &report.moves {
                    let winner = true_winner(&position.after(found.cell), known);
                    assert!(
                        cells.contains(&found.cell) && found.proven.is_none_or(|it| it == winner)
                    );
                }
                assert_eq!(
                    search(&mut engine, &position).proven,
                    Some(true_winner(&position, known))
                );
            }
            won += usize::from(wins);
            all_lost_but_won += usize::from(!wins && true_winner(&position, known) == mover);
        }
    }
    assert!(won > 20 && all_lost_but_won > 20, "{won} and {all_lost_but_won}");
}

#[test]
fn an_unlikely_allowed_move_is_tried_and_a_taken_one_is_refused() {
    let request = Request::analysis(&opened(11, "f6")).visits(20);
    let cells = |text: &str| text.split(' ').map(|cell| cell.parse().unwrap()).collect::<Vec<_>>();
    let report = engine("").run(&request.clone().only(cells("a1 k11 d8")).unwrap(), |_| true);
    assert!(report.moves.iter().all(|found| found.visits > 0) && report.visits == 20);

    let refusal = |result: Result<Request, _>| format!("{:?}", result.unwrap_err());
    assert!(refusal(request.clone().only(cells("a1 f6"))).contains("f6 is occupied"));
    assert!(refusal(request.clone().only(cells("l1"))).contains("l1 is off"));
    assert!(refusal(request.only(cells("a1")).unwrap().avoid(cells("a1"))).contains("no move"));
}

fn stepped(engine: &mut Engine, request: &Request) -> (Report, u32) {
    let (mut analysis, mut steps) = (engine.begin(request), 0);
    while analysis.step(Duration::from_millis(1) * steps) {
        steps += 1;
    }
    (analysis.finish(), steps)
}

#[test]
fn steps_give_what_one_thread_gives() {
    let eager = SolverUse { share: 0.9, least_imbalance: 0.0 };
    for request in [
        Request::analysis(&opened(9, "a3")).visits(20_000),
        Request::search(&opened(6, "a2"), eager).visits(2000),
        Request::winning_moves(&opened(5, "")),
    ] {
        let (report, steps) = stepped(&mut quick_engine("memory=1"), &request);
        assert_eq!(report, quick_engine("memory=1").run(&request, |_| true));
        assert!(u64::from(steps) + 1 >= report.visits.max(report.nodes));
    }
}

#[test]
fn steps_keep_to_the_callers_time() {
    for ask in [Request::analysis, Request::winner] {
        let request = ask(&opened(11, "a3")).time(Duration::from_millis(40));
        let (report, steps) = stepped(&mut quick_engine(""), &request);
        assert!((40..=43).contains(&steps), "{steps}");
        assert!(report.proven.is_none() && !report.moves.is_empty());
    }
}

#[test]
fn a_proof_serves_the_position_before_it_and_no_other_game() {
    let mut engine = engine("");
    let solved = engine.run(&Request::winner(&opened(7, "d4")), |_| true);
    assert_eq!(solved.proven, Some(Color::Black));
    // A new game, in which Black is to move too, gets its search and no early solver.
    let other = engine.run(&Request::analysis(&opened(7, "a1 b2")).visits(10), |_| false);
    assert_eq!((other.proven, other.nodes), (None, 0));
    let before = engine.run(&Request::analysis(&opened(7, "")).visits(1), |_| true);
    assert_eq!(before.proven, Some(Color::Black));
    assert_eq!(before.moves[0].cell.to_string(), "d4");
}
