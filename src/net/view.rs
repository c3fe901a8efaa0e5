//! Which way round the network looks at a board.

/// White sees the board mirrored, so that the mover always joins top to bottom.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub mirrored: bool,
    pub half_turn: bool,
}

impl View {
    /// Copies `cells`, whose rows are `width` long, as this view sees them. Doing so again with
    /// the copy's width undoes it.
    #[inline(always)]
    pub fn copy<T: Copy>(self, cells: &[T], width: usize, seen: &mut [T]) {
        if self.mirrored {
            for (column, seen) in seen.chunks_mut(cells.len() / width).enumerate() {
                for (row, seen) in seen.iter_mut().enumerate() {
                    *seen = cells[row * width + column];
                }
            }
        } else {
            seen.copy_from_slice(cells);
        }
        if self.half_turn {
            seen.reverse();
        }
    }
}
