//! The cord as smooth curves.

use svg::node::element::path::Data;

use super::layout::{Layout, Link};
use super::route::Pass;
use crate::puzzle::drawing::{Point, short};

/// Handles of this share of the radius make a cubic curve into a quarter of an ellipse.
const ROUND: f64 = 0.5523;

/// A stretch of cord that does not cross itself: a start, then two handles and an end for each cubic curve.
#[derive(Clone, Debug)]
pub(super) struct Piece(Vec<Point>);

impl Piece {
    pub fn at(start: Point) -> Self {
        Self(vec![start])
    }

    fn end(&self) -> Point {
        self.0[self.0.len() - 1]
    }

    pub fn curve(mut self, points: [Point; 3]) -> Self {
        self.0.extend(points);
        self
    }

    fn line(self, to: Point) -> Self {
        let from = self.end();
        if from == to { self } else { self.curve([from, to, to]) }
    }

    /// A quarter of an ellipse that starts level and ends upright.
    fn corner(self, to: Point) -> Self {
        let (x, y) = self.end();
        self.curve([(x + ROUND * (to.0 - x), y), (to.0, to.1 + ROUND * (y - to.1)), to])
    }

    fn reversed(mut self) -> Self {
        self.0.reverse();
        self
    }

    /// Goes straight to the start of `next`, and along it.
    fn join(self, next: Self) -> Self {
        let mut joined = self.line(next.0[0]);
        joined.0.extend(&next.0[1..]);
        joined
    }

    /// The path, moved by `shift`.
    pub fn data(&self, shift: Point) -> Data {
        let numbers = |points: &[Point]| -> Vec<f32> {
            points.iter().flat_map(|point| [point.0 + shift.0, point.1 + shift.1]).map(|n| short(n) as f32).collect()
        };
        self.0[1..]
            .chunks(3)
            .fold(Data::new().move_to(numbers(&self.0[..1])), |data, to| data.cubic_curve_to(numbers(to)))
    }
}

/// The cord from one hook of the picture to the other. Its ends run straight down as far as `floor`.
pub(super) fn pieces(passes: &[Pass], layout: &Layout, floor: f64, hooks: [Point; 2]) -> Vec<Piece> {
    let Some(last) = passes.len().checked_sub(1) else { return Vec::new() };
    let tracer = Tracer { passes, layout };
    let ends = [tracer.drop(0, 0, floor), tracer.drop(last, last + 1, floor)];
    let hooks = if ends[0].end().0 <= ends[1].end().0 { hooks } else { [hooks[1], hooks[0]] };
    let [lead, tail] = [0, 1].map(|end| {
        let (from, hook) = (ends[end].end(), hooks[end]);
        let middle = (from.1 + hook.1) / 2.0;
        ends[end].clone().curve([(from.0, middle), (hook.0, middle), hook])
    });
    let links = (1..=last).map(|link| tracer.link(link)).chain([tail]);
    let onwards = links.enumerate().map(|(pass, link)| Piece::at(tracer.end_of(pass, pass)).join(link));
    std::iter::once(lead.reversed()).chain(onwards).collect()
}

struct Tracer<'a> {
    passes: &'a [Pass],
    layout: &'a Layout,
}

impl Tracer<'_> {
    /// Whether a link meets the pass at its right end. Link `p` comes before pass `p`.
    fn is_right(&self, pass: usize, link: usize) -> bool {
        self.passes[pass].rightwards == (link > pass)
    }

    fn end_of(&self, pass: usize, link: usize) -> Point {
        let edges = self.layout.bands[self.passes[pass].column].edges;
        (edges[usize::from(self.is_right(pass, link))], self.layout.lanes[pass])
    }

    /// From the end of a pass out to its bend, turning towards `y`, and at most half the way there.
    fn half_bend(&self, pass: usize, link: usize, y: f64) -> Piece {
        let (Link::Bend(reach) | Link::Slope(reach)) = self.layout.links[link];
        let from = self.end_of(pass, link);
        let x = if self.is_right(pass, link) { from.0 + reach } else { from.0 - reach };
        // A corner a little taller than wide makes a bend round one nail look round.
        let tallest = reach + 12.0;
        Piece::at(from).corner((x, from.1 + ((y - from.1) / 2.0).clamp(-tallest, tallest)))
    }

    fn drop(&self, pass: usize, link: usize, floor: f64) -> Piece {
        let bend = self.half_bend(pass, link, floor);
        let x = bend.end().0;
        bend.line((x, floor))
    }

    fn link(&self, link: usize) -> Piece {
        let (from, to) = (self.end_of(link - 1, link), self.end_of(link, link));
        let Link::Slope(shift) = self.layout.links[link] else {
            return self.half_bend(link - 1, link, to.1).join(self.half_bend(link, link, from.1).reversed());
        };
        let gap = self.passes[link].column + usize::from(!self.passes[link].rightwards);
        let (before, after, margin) =
            (self.layout.bands[gap - 1], self.layout.bands[gap], self.layout.spreads[gap] / 2.0);
        let left = before.edges[1] + before.bends[1] + margin + shift;
        let right = after.edges[0] - after.bends[0] - margin + shift;
        let (start, end) = if self.passes[link].rightwards { (left, right) } else { (right, left) };
        let middle = (start + end) / 2.0;
        Piece::at(from).line((start, from.1)).curve([(middle, from.1), (middle, to.1), (end, to.1)]).line(to)
    }
}
