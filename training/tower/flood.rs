//! A flood, forwards and backwards. `model.flood` is the same in floats.

use std::array::from_fn;

use crate::layer::{Grid, Ringed, TAPS};
use crate::product::{ChannelGroup, GROUP};

/// A cell at which a sweep raised some levels, and from which of three neighbours: 0 for none.
struct Rise {
    place: usize,
    neighbours: [usize; 3],
    from: ChannelGroup<i16>,
}

/// What the last flood did, so that a gradient can go back along its paths.
#[derive(Default)]
pub struct Flood {
    rises: Vec<Rise>,
    pulls: Vec<[ChannelGroup<f32>; 2]>,
}

impl Flood {
    pub fn run(&mut self, grid: &Grid, values: &mut Ringed) {
        self.rises.clear();
        let centre = grid.taps[TAPS / 2];
        for board in grid.corners.chunks(grid.cells()) {
            for sweep in 0.. {
                let before = self.rises.len();
                if sweep % 2 == 0 {
                    for corner in board {
                        self.raise(values, corner + centre, from_fn(|tap| corner + grid.taps[tap]));
                    }
                } else {
                    for corner in board.iter().rev() {
                        let neighbours = from_fn(|tap| corner + grid.taps[TAPS - 1 - tap]);
                        self.raise(values, corner + centre, neighbours);
                    }
                }
                if sweep > 0 && self.rises.len() == before {
                    break;
                }
            }
        }
    }

    #[inline(always)]
    fn raise(&mut self, values: &mut Ringed, place: usize, neighbours: [usize; 3]) {
        let (places, groups) = (&mut values.values, values.groups);
        let (mut levels, costs) = (places[place * groups], places[place * groups + 1]);
        let mut from = [0; GROUP];
        for (number, neighbour) in (1..).zip(neighbours) {
            let offers: ChannelGroup<i16> = from_fn(|c| places[neighbour * groups][c] - costs[c]);
            from = from_fn(|c| from[c].max(number * i16::from(offers[c] > levels[c])));
            levels = from_fn(|c| levels[c].max(offers[c]));
        }
        if from != [0; GROUP] {
            places[place * groups] = levels;
            self.rises.push(Rise { place, neighbours, from });
        }
    }

    /// Turns the gradient after the last flood into that before it.
    pub fn pass_back(&mut self, grid: &Grid, gradient: &mut [ChannelGroup<f32>]) {
        let groups = gradient.len() / grid.corners.len();
        let places = grid.corners.iter().map(|corner| corner + grid.taps[TAPS / 2]);
        let pulls = &mut self.pulls;
        pulls.resize(2 * grid.area, Default::default());
        for (place, cell) in places.clone().zip(gradient.chunks(groups)) {
            pulls[place] = [cell[0], cell[1]];
        }
        for Rise { place, neighbours, from } in self.rises.iter().rev() {
            let [on_levels, on_costs] = pulls[*place];
            let share = |number| -> ChannelGroup<f32> {
                from_fn(|c| on_levels[c] * f32::from(u8::from(from[c] == number)))
            };
            for (number, &neighbour) in (1..).zip(neighbours) {
                let (passed, total) = (share(number), &mut pulls[neighbour][0]);
                *total = from_fn(|c| total[c] + passed[c]);
            }
            let kept = share(0);
            pulls[*place] = [kept, from_fn(|c| on_costs[c] - (on_levels[c] - kept[c]))];
        }
        for (place, cell) in places.zip(gradient.chunks_mut(groups)) {
            cell[..2].copy_from_slice(&pulls[place]);
        }
    }
}
