//! Giving every pass and bend a lane of its own, and the wall a scale at which they all fit.

use itertools::Itertools;

use super::columns::Column;
use super::route::{Pass, stacks};
use crate::puzzle::drawing::Point;

/// The distance between neighbouring strands.
pub(super) const LANE: f64 = 15.0;
/// From the middle of a nail to the nearest strand over or under it.
const CLEARANCE: f64 = 28.0;
/// How far the cord runs straight on either side of a nail, which leaves room for its marks.
const STRAIGHT: f64 = 10.0;
/// The least room in which strands change height between two columns.
const SLOPE: f64 = 50.0;
/// The least distance between two nails.
const NAIL_DISTANCE: f64 = 90.0;

/// What lies between two passes of the cord, or between a pass and the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Link {
    /// The cord turns back, or down to the picture, this far from the column.
    Bend(f64),
    /// The cord goes on to the next column. Its slope is shifted this far right, to keep clear of its neighbours.
    Slope(f64),
}

/// The room that a column takes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Band {
    /// The left and right ends of its passes.
    pub edges: [f64; 2],
    /// How far its bends reach beyond each edge.
    pub bends: [f64; 2],
}

/// Where everything is.
pub(super) struct Layout {
    pub nails: Vec<Point>,
    pub bands: Vec<Band>,
    /// The y of each pass.
    pub lanes: Vec<f64>,
    /// The link before each pass, and the one after the last.
    pub links: Vec<Link>,
    /// For each gap, how far apart its leftmost and rightmost slopes may be.
    pub spreads: Vec<f64>,
}

impl Layout {
    pub fn new(passes: &[Pass], columns: &[Column], places: &[Point]) -> Self {
        let stacks = stacks(passes, columns.len());
        let mut slopes = vec![Vec::new(); columns.len() + 1];
        for (link, (from, to)) in (1..).zip(passes.iter().tuple_windows()) {
            if from.column != to.column {
                slopes[from.column.max(to.column)].push(link);
            }
        }
        let mut layout = Self {
            nails: places.to_vec(),
            bands: vec![Band::default(); columns.len()],
            lanes: vec![0.0; passes.len()],
            links: vec![Link::Slope(0.0); passes.len() + 1],
            spreads: slopes.iter().map(|links| links.len().saturating_sub(1) as f64 * LANE * 0.6).collect(),
        };
        for (column, stack) in stacks.iter().enumerate() {
            layout.bands[column].bends = [false, true].map(|right| layout.nest_bends(passes, stack, right));
        }
        let scale = layout.scale(passes, columns, &stacks);
        layout.nails.iter_mut().for_each(|nail| *nail = (nail.0 * scale, nail.1 * scale));
        for (number, (column, stack)) in columns.iter().zip(&stacks).enumerate() {
            let (left, right) = layout.extent(column);
            layout.bands[number].edges = [left - STRAIGHT, right + STRAIGHT];
            layout.lay_lanes(passes, column, stack);
        }
        columns.iter().zip(&stacks).for_each(|(column, stack)| layout.level(passes, column, stack));
        slopes.iter().enumerate().for_each(|(gap, links)| layout.stagger(passes, links, gap));
        layout
    }

    /// The x of a column's leftmost and rightmost nails.
    fn extent(&self, column: &Column) -> (f64, f64) {
        column.iter().map(|&nail| self.nails[nail].0).minmax().into_option().unwrap_or_default()
    }

    /// Sets each bend on one side of a column outside the shorter ones that it overlaps, and gives the widest.
    fn nest_bends(&mut self, passes: &[Pass], stack: &[usize], right: bool) -> f64 {
        // Rank 0 is the floor, where the cord's ends go.
        let ends = (1..).zip(stack).map(|(rank, &pass)| (pass + usize::from(passes[pass].rightwards == right), rank));
        let spans = ends.into_group_map().into_iter().filter_map(|(link, ranks)| match ranks[..] {
            [lower, upper] => Some((link, lower..=upper)),
            [rank] if link == 0 || link == passes.len() => Some((link, 0..=rank)),
            _ => None,
        });
        let mut reach = vec![CLEARANCE - STRAIGHT - LANE; stack.len() + 1];
        for (link, span) in spans.sorted_by_key(|(link, span)| (*span.start() == 0, span.end() - span.start(), *link)) {
            let bend = reach[span.clone()].iter().copied().fold(0.0, f64::max) + LANE;
            reach[span].fill(bend);
            self.links[link] = Link::Bend(bend);
        }
        reach.into_iter().fold(0.0, f64::max)
    }

    /// The least enlargement that leaves room for every lane.
    fn scale(&self, passes: &[Pass], columns: &[Column], stacks: &[Vec<usize>]) -> f64 {
        let apart = self.nails.iter().array_combinations().map(|[a, b]| NAIL_DISTANCE / (a.0 - b.0).hypot(a.1 - b.1));
        let across = (1..columns.len()).map(|gap| {
            let bends = self.bands[gap - 1].bends[1] + self.bands[gap].bends[0];
            let width = self.extent(&columns[gap]).0 - self.extent(&columns[gap - 1]).1;
            (2.0 * STRAIGHT + bends + SLOPE + 2.0 * self.spreads[gap]) / width
        });
        let upright = columns.iter().zip(stacks).flat_map(|(column, stack)| {
            (1..column.len()).map(move |slot| {
                let strands = stack.iter().filter(|&&pass| passes[pass].slot == slot).count();
                let height = self.nails[column[slot - 1]].1 - self.nails[column[slot]].1;
                (2.0 * CLEARANCE + strands.saturating_sub(1) as f64 * LANE) / height
            })
        });
        apart.chain(across).chain(upright).reduce(f64::max).unwrap_or(1.0)
    }

    /// Packs the passes against the top and bottom nails, and spreads out those between two.
    fn lay_lanes(&mut self, passes: &[Pass], column: &Column, stack: &[usize]) {
        for strands in stack.chunk_by(|&a, &b| passes[a].slot == passes[b].slot) {
            let (slot, count) = (passes[strands[0]].slot, strands.len() as f64);
            let over = |nail: usize| self.nails[column[nail]].1 - (CLEARANCE - LANE);
            let under = |nail: usize| self.nails[column[nail]].1 + (CLEARANCE - LANE);
            let (bottom, pitch) = match slot {
                0 => (under(0) + (count + 1.0) * LANE, LANE),
                top if top == column.len() => (over(top - 1), LANE),
                _ => (over(slot - 1), (over(slot - 1) - under(slot)) / (count + 1.0)),
            };
            for (rank, &pass) in (1..).zip(strands) {
                self.lanes[pass] = bottom - f64::from(rank) * pitch;
            }
        }
    }

    /// Lets the strands under a high column sag, and lifts those over a low one, so that none makes a needless detour.
    fn level(&mut self, passes: &[Pass], column: &Column, stack: &[usize]) {
        let under = stack.iter().rev().filter(|&&pass| passes[pass].slot == 0).collect_vec();
        let over = stack.iter().filter(|&&pass| passes[pass].slot == column.len()).collect_vec();
        for (strands, outwards) in [(under, 1.0), (over, -1.0)] {
            let mut taken = f64::NEG_INFINITY;
            for &pass in strands {
                let furthest = |run: &mut dyn Iterator<Item = usize>| {
                    let run = run.take_while(|&other| passes[other].rightwards == passes[pass].rightwards);
                    run.map(|other| outwards * self.lanes[other]).fold(f64::NEG_INFINITY, f64::max)
                };
                let flat = furthest(&mut (0..=pass).rev()).min(furthest(&mut (pass..passes.len())));
                taken = flat.max(taken + LANE);
                self.lanes[pass] = outwards * taken;
            }
        }
    }

    /// Shifts the slopes of a gap so that parallel ones stay apart however steep they are.
    fn stagger(&mut self, passes: &[Pass], links: &[usize], gap: usize) {
        let falls = |link: usize| (self.lanes[link] > self.lanes[link - 1]) == passes[link].rightwards;
        let middle = |link: usize| self.lanes[link] + self.lanes[link - 1];
        let pitch = self.spreads[gap] / links.len().saturating_sub(1).max(1) as f64;
        for (falling, sign) in [(true, -1.0), (false, 1.0)] {
            let alike = links.iter().copied().filter(|&link| falls(link) == falling);
            let from_top = alike.sorted_by(|&a, &b| middle(a).total_cmp(&middle(b))).collect_vec();
            for (rank, &link) in from_top.iter().enumerate() {
                self.links[link] = Link::Slope(sign * pitch * (rank as f64 - (from_top.len() - 1) as f64 / 2.0));
            }
        }
    }
}
