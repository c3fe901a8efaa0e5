//! What a drawing shows, whichever form it takes.

use std::collections::{BTreeMap, BTreeSet};

use crate::game::{Cell, Color, Game, Move, Position, Step};

/// A position and its marks. Fill the fields, then call `text` or `svg`.
/// A mark off the board is not drawn.
#[derive(Clone, Debug)]
pub(crate) struct Diagram {
    pub position: Position,
    /// A few characters on a cell; more than five are cut.
    pub labels: BTreeMap<Cell, String>,
    /// From 0 (orange) by 0.5 (pale) to 1 (blue).
    pub heat: BTreeMap<Cell, f64>,
    /// Cells that belong together, such as a carrier.
    pub highlighted: BTreeSet<Cell>,
    /// Stones to come, numbered from 1.
    pub line: Vec<(Color, Cell)>,
    pub last_move: Option<Cell>,
    /// A heading, in SVG only.
    pub title: Option<String>,
    /// Lines of text below the board, in SVG only.
    pub legend: Option<String>,
    /// What heat 0 and heat 1 mean. With it, the SVG shows the scale.
    pub scale: Option<[String; 2]>,
}

/// All that is on one cell.
pub(super) struct Look {
    pub stone: Option<Color>,
    /// The stone is one of the line, and not yet on the board.
    pub planned: bool,
    pub label: Option<String>,
    pub heat: Option<f64>,
    pub highlighted: bool,
    pub last: bool,
}

impl Diagram {
    pub fn new(position: &Position) -> Diagram {
        Diagram {
            position: position.clone(),
            labels: BTreeMap::new(),
            heat: BTreeMap::new(),
            highlighted: BTreeSet::new(),
            line: Vec::new(),
            last_move: None,
            title: None,
            legend: None,
            scale: None,
        }
    }

    /// The game's position, with the last stone marked.
    pub fn of_game(game: &Game) -> Diagram {
        let last_move = game.steps().fold(None, |last, step| match *step {
            Step::Move(_, Move::Place(cell)) => Some(cell),
            Step::Move(_, Move::SwapPieces) => last.map(Cell::mirrored),
            Step::Move(..) => last,
            Step::Setup(_) => None,
        });
        Diagram { last_move, ..Diagram::new(game.position()) }
    }

    pub(super) fn look(&self, cell: Cell) -> Look {
        const LONGEST_LABEL: usize = 5;
        let stone = self.position.stone(cell);
        let step = self.line.iter().position(|&(_, planned)| planned == cell);
        let label =
            self.labels.get(&cell).map(|label| label.trim()).filter(|label| !label.is_empty());
        let label =
            label.map(|label| super::printable(label).chars().take(LONGEST_LABEL).collect());
        Look {
            stone: stone.or(step.map(|step| self.line[step].0)),
            planned: stone.is_none() && step.is_some(),
            label: step.map(|step| (step + 1).to_string()).or(label),
            heat: self
                .heat
                .get(&cell)
                .filter(|heat| !heat.is_nan())
                .map(|heat| heat.clamp(0.0, 1.0)),
            highlighted: self.highlighted.contains(&cell),
            last: self.last_move == Some(cell),
        }
    }
}
