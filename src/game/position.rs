use super::{ByColor, Cell, Color, RuleError, Size};

/// One bit a cell, one word a row.
type Rows = [u32; Size::MAX_SIDE];

/// The stones on a board and the colour to move. Any arrangement is allowed.
///
/// ```
/// use hein::{Color, Position, Size};
///
/// let mut position = Position::new(Size::square(2)?);
/// position.place(Color::Black, "b1".parse()?)?;
/// position.place(Color::Black, "a2".parse()?)?;
/// assert_eq!(position.winner(), Some(Color::Black));
/// # Ok::<(), hein::RuleError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    size: Size,
    rows: ByColor<Rows>,
    to_move: Color,
    stones_key: u64,
}

impl Position {
    /// An empty board with Black to move.
    pub fn new(size: Size) -> Position {
        Position { size, rows: ByColor::default(), to_move: Color::Black, stones_key: 0 }
    }

    /// The size of the board.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The colour whose turn it is.
    pub fn to_move(&self) -> Color {
        self.to_move
    }

    /// Gives the turn to a colour.
    pub fn set_to_move(&mut self, color: Color) {
        self.to_move = color;
    }

    /// The stone on a cell: `None` if the cell is empty or off the board.
    pub fn stone(&self, cell: Cell) -> Option<Color> {
        Color::BOTH
            .into_iter()
            .find(|&color| self.rows[color][cell.row()] >> cell.column() & 1 == 1)
    }

    /// The cells of one colour, in row order.
    pub fn stones(&self, color: Color) -> impl Iterator<Item = Cell> + '_ {
        self.rows[color][..self.size.height()].iter().enumerate().flat_map(|(row, &stones)| {
            let mut left = stones;
            (0..stones.count_ones()).map(move |_| {
                let column = left.trailing_zeros();
                left &= left - 1;
                Cell::at(column as usize, row)
            })
        })
    }

    /// The empty cells, in row order.
    pub fn empty_cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.size.cells().filter(|&cell| self.stone(cell).is_none())
    }

    /// The number of stones of both colours.
    pub fn stone_count(&self) -> usize {
        self.rows.0.as_flattened().iter().map(|row| row.count_ones() as usize).sum()
    }

    /// Puts a stone on an empty cell, and gives the turn to the other colour.
    pub fn place(&mut self, color: Color, cell: Cell) -> Result<(), RuleError> {
        if self.stone(cell).is_some() {
            return Err(RuleError::Occupied(cell));
        }
        self.set(cell, Some(color))?;
        self.to_move = color.opponent();
        Ok(())
    }

    /// Adds, recolours or removes a stone. The turn stays as it is.
    pub fn set(&mut self, cell: Cell, stone: Option<Color>) -> Result<(), RuleError> {
        if !self.size.contains(cell) {
            return Err(RuleError::OffBoard(cell, self.size));
        }
        self.put(cell, stone);
        Ok(())
    }

    /// [`Position::set`] for a cell that is known to be on the board.
    pub(crate) fn put(&mut self, cell: Cell, stone: Option<Color>) {
        debug_assert!(self.size.contains(cell));
        for color in [self.stone(cell), stone].into_iter().flatten() {
            self.rows[color][cell.row()] ^= 1 << cell.column();
            self.stones_key ^= stone_key(color, self.size.index(cell));
        }
    }

    /// The position after the mover takes a cell that is known to be empty.
    pub(crate) fn after(&self, cell: Cell) -> Position {
        debug_assert!(self.stone(cell).is_none());
        let mut next = self.with_to_move(self.to_move.opponent());
        next.put(cell, Some(self.to_move));
        next
    }

    pub(crate) fn is_part_of(&self, later: &Position) -> bool {
        let is_kept = |cell| self.stone(cell).is_none_or(|color| later.stone(cell) == Some(color));
        self.size == later.size && self.size.cells().all(is_kept)
    }

    pub(crate) fn with_to_move(&self, to_move: Color) -> Position {
        Position { to_move, ..self.clone() }
    }

    /// The colour that has joined its two sides, if one has.
    pub fn winner(&self) -> Option<Color> {
        Color::BOTH.into_iter().find(|&color| self.has_connected(color))
    }

    /// A hash of the size, the stones and the turn. It may differ between releases.
    pub fn key(&self) -> u64 {
        self.stones_key ^ turn_key(self.size, self.to_move)
    }

    /// The same game with the roles exchanged: mirrored, and every colour reversed.
    pub(crate) fn mirrored(&self) -> Position {
        let mut mirror = Position::new(self.size.mirrored());
        mirror.to_move = self.to_move.opponent();
        for color in Color::BOTH {
            self.stones(color).for_each(|cell| mirror.put(cell.mirrored(), Some(color.opponent())));
        }
        mirror
    }

    fn has_connected(&self, color: Color) -> bool {
        let (stones, height) = (&self.rows[color], self.size.height());
        let mut reached = Rows::default();
        match color {
            Color::Black => reached[0] = stones[0],
            Color::White => reached = stones.map(|row| row & 1),
        }
        loop {
            let before = reached;
            for row in 0..height {
                let above = row.checked_sub(1).map_or(0, |row| reached[row]);
                let below = reached.get(row + 1).copied().unwrap_or(0);
                let beside = reached[row] << 1 | reached[row] >> 1;
                reached[row] |= stones[row] & (beside | above | above >> 1 | below | below << 1);
            }
            if reached == before {
                break;
            }
        }
        match color {
            Color::Black => reached[height - 1] != 0,
            Color::White => reached.iter().any(|row| row >> (self.size.width() - 1) != 0),
        }
    }
}

/// Scrambles a number (SplitMix64), for hash keys and for deriving one seed from another.
pub(crate) const fn mix(value: u64) -> u64 {
    let mut bits = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// The Zobrist key of a stone, by its [`Size::index`].
pub(crate) const fn stone_key(color: Color, index: usize) -> u64 {
    mix((2 * index + color as usize) as u64)
}

/// The Zobrist key of an empty board.
pub(crate) const fn turn_key(size: Size, to_move: Color) -> u64 {
    mix((size.width() << 24 | size.height() << 16 | to_move as usize) as u64)
}
