//! The start of a search: the ends, what they capture, which are adjacent, and the edge templates.

use super::lineage::Ancestor;
use super::{ADJACENT, Connections, Effort, End, EndId, Found, NO_END, Reason, Semi, UNRELATED};
use crate::board::{Bits, Board, Geometry};
use crate::game::Color;
use crate::knowledge::learned::Anchor;
use crate::knowledge::rings::{Patterns, neighbor};
use crate::knowledge::templates::{self, PICTURES, Placement};

impl<const N: usize> Connections<N> {
    /// Beyond this many ends, the cells far from the colour's stones are left out.
    const MOST_ENDS: usize = if N <= 6 { 386 } else { 256 };

    pub(super) fn seed(
        &mut self,
        patterns: &Patterns<N>,
        board: &Board<N>,
        color: Color,
        edges: [Bits<N>; 2],
        effort: Effort,
        ancestor: Option<&Ancestor<N>>,
    ) {
        let geometry = &patterns.geometry;
        (self.span, self.work) = (effort.span, 0);
        self.own = board.stones[color];
        self.lost = board.stones[color.opponent()] - self.own;
        self.and_queue.clear();
        self.or_queue.clear();
        self.trace.iter_mut().for_each(Vec::clear);
        let vacant = self.number_ends(geometry, board, color, edges);

        let prospects = patterns.rings(board).prospects(color);
        for direction in 0..6 {
            for cell in prospects.fillers(direction) & vacant {
                let end = &mut self.ends[usize::from(self.end_of_cell[cell])];
                end.captures.insert(neighbor(geometry, cell, direction));
            }
        }
        for direction in 0..3 {
            for cell in patterns.facing(vacant, direction) & vacant {
                let cells = [cell, neighbor(geometry, cell, direction)];
                self.adjacent.push(cells.map(|cell| self.end_of_cell[cell]));
            }
        }

        self.begin_pairs(ancestor);
        for index in 0..self.adjacent.len() {
            if self.has_room(effort) {
                self.and_rule(self.adjacent[index], Bits::EMPTY);
            }
        }
        self.add_templates(geometry, board, color, edges);
        self.add_learned_templates(geometry, board, color);
    }

    /// Fills the matrix, and leaves in `adjacent` the ends that the ancestor did not have so.
    fn begin_pairs(&mut self, ancestor: Option<&Ancestor<N>>) {
        self.matrix.clear();
        self.matrix.resize(self.ends.len().pow(2), UNRELATED);
        if self.pairs.is_empty() {
            for _ in [UNRELATED, ADJACENT] {
                self.new_pair([0, 0]);
            }
            self.pairs[usize::from(ADJACENT)].in_all_fulls = Bits::EMPTY;
        }
        self.first_own_pair = self.pairs.len() as u16;
        let succession = ancestor.map(|ancestor| self.succession(ancestor));
        if let Some(succession) = &succession {
            self.inherit_pairs(succession);
        }
        for end in 0..self.ends.len() as EndId {
            self.set_pair([end, end], ADJACENT);
        }
        let mut adjacent = std::mem::take(&mut self.adjacent);
        adjacent.retain(|&[x, y]| {
            let is_new = self.matrix[self.slot(x, y)] != ADJACENT;
            self.set_pair([x, y], ADJACENT);
            is_new
        });
        self.adjacent = adjacent;
        self.across = self.pair_of([0, 1]).expect("the edges are never adjacent");
        if let Some(succession) = &succession {
            self.inherit_links(succession);
            self.merge_links(succession);
        }
    }

    /// Lists the ends, and the cells beside each edge and group. Returns the empty cells listed.
    fn number_ends(
        &mut self,
        geometry: &Geometry<N>,
        board: &Board<N>,
        color: Color,
        edges: [Bits<N>; 2],
    ) -> Bits<N> {
        let (own, empty) = (board.stones[color], board.empty(geometry));
        self.ends.clear();
        self.adjacent.clear();
        self.end_of_cell.clear();
        self.end_of_cell.resize(geometry.size.area(), NO_END);

        let mut ungrouped = own;
        while self.ends.len() < Self::MOST_ENDS / 2 {
            let edge = edges.get(self.ends.len()).copied();
            let Some(start) = edge.or_else(|| ungrouped.first().map(Bits::single)) else { break };
            let group = geometry.flood(start, own);
            ungrouped -= group;
            let end = self.new_end(group, None);
            let beside = (geometry.spread(group) | start) & empty;
            // The second item is a cell until the empty cells have their numbers.
            self.adjacent.extend(beside.into_iter().map(|cell| [end, cell as u16]));
        }

        self.first_vacant = self.ends.len() as EndId;
        let room = Self::MOST_ENDS - self.ends.len();
        let vacant = if empty.len() <= room { empty } else { nearest(geometry, own, empty, room) };
        for cell in vacant {
            self.new_end(Bits::single(cell), Some(cell));
        }
        self.adjacent.retain_mut(|[_, cell]| {
            *cell = self.end_of_cell[usize::from(*cell)];
            *cell != NO_END
        });
        vacant
    }

    fn new_end(&mut self, cells: Bits<N>, vacant: Option<usize>) -> EndId {
        let end = self.ends.len() as EndId;
        cells.into_iter().for_each(|cell| self.end_of_cell[cell] = end);
        self.ends.push(End {
            vacancy: if vacant.is_some() { cells } else { Bits::EMPTY },
            captures: Bits::EMPTY,
            cell: cells.first().unwrap_or(0) as u16,
            links: Default::default(),
        });
        end
    }

    fn add_templates(
        &mut self,
        geometry: &Geometry<N>,
        board: &Board<N>,
        color: Color,
        edges: [Bits<N>; 2],
    ) {
        let empty = board.empty(geometry);
        let usable = board.stones[color] | empty;
        let placements = self.templates[color].take();
        let placements =
            placements.unwrap_or_else(|| templates::placements(geometry, color, PICTURES));
        let is_edge = [0, 1].map(|edge| geometry.edges[color][edge].is_subset(edges[edge]));
        for placement @ Placement { edge, stone, helpers, room } in &placements {
            if room.is_subset(usable) & helpers.is_subset(board.stones[color]) & is_edge[*edge] {
                let (ends, carrier) = ([*edge as EndId, self.end_of_cell[*stone]], *room & empty);
                if ends[1] != NO_END && self.add_full(ends, carrier) {
                    self.note(|| (Found::new(ends, carrier, false), Reason::Template(*placement)));
                }
            }
        }
        self.templates[color] = Some(placements);
    }

    /// A learned template that lacks one stone is a semi with that key, or a full from that cell.
    fn add_learned_templates(&mut self, geometry: &Geometry<N>, board: &Board<N>, color: Color) {
        let empty = board.empty(geometry);
        let usable = board.stones[color] | empty;
        let learned = std::mem::take(&mut self.learned);
        for template in learned.of(color).iter().filter(|template| template.cells.is_subset(usable))
        {
            let missing = template.stones & empty;
            if missing.into_iter().nth(2).is_some() {
                continue;
            }
            let [Some(x), Some(y)] =
                template.ends.map(|anchor| self.end_at(geometry, color, anchor, missing))
            else {
                continue;
            };
            let carrier = (template.cells & empty) - self.vacancies([x, y]);
            let mut keys = (missing & carrier).into_iter();
            let key = keys.next();
            let is_new = match (key, keys.next()) {
                (None, _) => self.add_full([x, y], carrier),
                (Some(key), None) => self.add_semi([x, y], Semi { carrier, key: key as u16 }),
                _ => false,
            };
            if is_new {
                let reason = Reason::Learned { template: *template, first_end: x };
                self.note(|| (Found::new([x, y], carrier, key.is_some()), reason));
            }
        }
        self.learned = learned;
    }

    /// The one end that holds all of an anchor once its `missing` stones are played.
    fn end_at(
        &self,
        geometry: &Geometry<N>,
        color: Color,
        anchor: Anchor<N>,
        missing: Bits<N>,
    ) -> Option<EndId> {
        let Anchor { stones, edge } = anchor;
        let present = stones - missing;
        let on_edge = edge.map_or(Bits::EMPTY, |edge| geometry.edges[color][usize::from(edge)]);
        let is_joined = (stones & missing).is_subset(geometry.spread(present) | on_edge);
        let of_stones =
            if is_joined { present } else { stones }.into_iter().map(|cell| self.end_of_cell[cell]);
        let mut ends = edge.map(EndId::from).into_iter().chain(of_stones);
        ends.next().filter(|&first| first != NO_END && ends.all(|end| end == first))
    }
}

/// At most `count` of the `empty` cells, those nearest to `stones` first.
fn nearest<const N: usize>(
    geometry: &Geometry<N>,
    stones: Bits<N>,
    empty: Bits<N>,
    count: usize,
) -> Bits<N> {
    let mut reached = stones;
    loop {
        let layer = geometry.spread(reached) - reached;
        let room = count - (reached & empty).len();
        if layer.is_empty() || (layer & empty).len() >= room {
            return reached & empty | (layer & empty).into_iter().take(room).collect();
        }
        reached |= layer;
    }
}
