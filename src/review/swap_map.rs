//! The value of every first move, which says what to swap.

use serde::Serialize;

use super::{Budget, Progress, caution, percent, run_watched};
use crate::engine::{BookUse, Engine, Request, SolverUse};
use crate::game::{Cell, Color, Position, Size};
use crate::render::Diagram;

/// Up to this area a first move may be solved in seconds. Beyond it only the hopeless are tried.
const SOLVABLE_AREA: usize = 64;

#[derive(Serialize)]
pub(crate) struct SwapMap {
    width: usize,
    height: usize,
    /// In row order.
    moves: Vec<FirstMove>,
    /// How far to trust the estimates, where the network is known to be weak.
    pub caution: Option<&'static str>,
    #[serde(skip)]
    size: Size,
}

#[derive(Clone, Copy, Serialize)]
struct FirstMove {
    #[serde(rename = "move")]
    cell: Cell,
    /// Black's, if White does not swap.
    win_rate: f32,
    proven: Option<Color>,
}

pub(crate) fn swap_map(
    engine: &mut Engine,
    size: Size,
    progress: &mut Progress,
) -> Option<SwapMap> {
    let solver = if size.area() <= SOLVABLE_AREA {
        SolverUse { share: 0.8, least_imbalance: 0.0 }
    } else {
        SolverUse { share: 0.4, least_imbalance: 0.98 }
    };
    // A half turn maps the first half of the cells onto the second.
    let (budget, distinct) = (Budget::new(1.0), size.area().div_ceil(2));
    let mut moves = Vec::new();
    for (done, cell) in size.cells().take(distinct).enumerate() {
        let limits = budget.limits(engine.options(), 1.0, distinct - done);
        let request = Request::search(&Position::new(size).after(cell), solver).within(limits);
        let report = run_watched(engine, &request.using_own_book(BookUse::Always), || {
            progress(done, distinct)
        })?;
        moves.push(FirstMove {
            cell,
            win_rate: report.win_rate_of(Color::Black),
            proven: report.proven,
        });
    }
    for index in (0..size.area() - distinct).rev() {
        moves.push(FirstMove { cell: size.half_turn(moves[index].cell), ..moves[index] });
    }
    let caution = caution(size).filter(|_| moves.iter().any(|first| first.proven.is_none()));
    Some(SwapMap { width: size.width(), height: size.height(), moves, caution, size })
}

impl SwapMap {
    const LEGEND: &str = "Black's chance in percent after each first move, if White does not swap.\nW and L are proven wins and losses. White should swap above 50.";

    pub fn legend(&self) -> String {
        self.caution.iter().fold(SwapMap::LEGEND.to_owned(), |legend, line| legend + "\n" + line)
    }

    pub fn diagram(&self) -> Diagram {
        let mut diagram = Diagram::new(&Position::new(self.size));
        for first in &self.moves {
            let label = match first.proven {
                Some(Color::Black) => "W".to_owned(),
                Some(Color::White) => "L".to_owned(),
                None => percent(first.win_rate).replace('%', ""),
            };
            diagram.labels.insert(first.cell, label);
            diagram.heat.insert(first.cell, first.win_rate.into());
        }
        diagram.title = Some(format!("First moves on {}", self.size));
        diagram.legend = Some(self.legend());
        diagram.scale = Some(["Black loses".to_owned(), "Black wins".to_owned()]);
        diagram
    }
}
