//! A stretch of time or space, and what the constraints that keep such stretches apart share.

mod pairs;
mod task;

use std::ops::Range;

use itertools::Itertools;

pub(crate) use self::task::Task;
use super::decompose::{Primitives, Use, literals};
use super::{Domains, Expr, Halt, IntVar, Invalid, Lit, Model, Value, Wide, le, lt};

/// The whole numbers from `start` up to but not including `start + length`. Every constraint on an interval requires
/// that its length is not negative. One of length 0 overlaps nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    /// The first number.
    pub start: IntVar,
    /// How many there are. [`Model::constant`] makes a fixed length.
    pub length: IntVar,
}

impl Interval {
    pub(super) fn end(self) -> Expr {
        self.start + self.length
    }

    pub(super) fn range(self, assignment: &[Value]) -> Range<Value> {
        let start = assignment[self.start.index()];
        start..start + assignment[self.length.index()]
    }
}

pub(super) fn vars(intervals: impl Iterator<Item = Interval>) -> Vec<IntVar> {
    intervals.flat_map(|interval| [interval.start, interval.length]).collect()
}

/// All the intervals must fit end to end after any start.
pub(super) fn validate(intervals: &[Interval], model: &Model) -> Result<(), Invalid> {
    let reach = |var| model.domain(var).min().abs().max(model.domain(var).max().abs());
    let furthest = intervals.iter().map(|interval| reach(interval.start)).max().unwrap_or(0);
    Invalid::unless_small(intervals.iter().map(|interval| reach(interval.length)).fold(furthest, Value::saturating_add))
}

/// Boxes, each an interval in each of `N` dimensions, of which no two may overlap.
pub(super) struct Boxes<'a, const N: usize>(pub &'a [[Interval; N]]);

impl<const N: usize> Boxes<'_, N> {
    fn intervals(&self) -> impl Iterator<Item = Interval> {
        self.0.as_flattened().iter().copied()
    }

    pub fn are_apart(&self, assignment: &[Value]) -> bool {
        let overlap = |(a, b): (&Interval, &Interval)| {
            let (a, b) = (a.range(assignment), b.range(assignment));
            a.start.max(b.start) < a.end.min(b.end)
        };
        self.intervals().all(|interval| assignment[interval.length.index()] >= 0)
            && !self.0.iter().array_combinations().any(|[a, b]| a.iter().zip(b).all(overlap))
    }

    pub fn narrow(&self, domains: &mut Domains) {
        self.intervals().for_each(|interval| domains.cut(interval.length, 0, Wide::MAX));
    }

    /// Of each two, one is empty or ends before the other starts in some dimension.
    pub fn decompose(&self, out: &mut dyn Primitives) -> Result<(), Halt> {
        out.expect((N * self.0.len().pow(2)) as u64)?;
        self.intervals().try_for_each(|interval| out.clause(&[interval.length.at_least(0)]))?;
        for [one, other] in self.0.iter().array_combinations() {
            let mut ways = Vec::new();
            for (&a, &b) in one.iter().zip(other) {
                ways.extend([a.length.at_most(0), b.length.at_most(0)]);
                ways.extend([out.only_if(le(a.end(), b.start))?, out.only_if(le(b.end(), a.start))?]);
            }
            out.clause(&ways)?;
        }
        Ok(())
    }

    pub fn negate(&self, out: &mut dyn Primitives) -> Result<(), Halt> {
        let mut faults: Vec<Lit> = self.intervals().map(|interval| interval.length.at_most(-1)).collect();
        for [one, other] in self.0.iter().array_combinations() {
            let mut pairs = one.iter().zip(other).flat_map(|(a, b)| [(a, a), (a, b), (b, a), (b, b)]);
            faults.push(out.case(|out| pairs.try_for_each(|(a, b)| out.linear(&lt(a.start, b.end()))))?);
        }
        out.clause(&faults)
    }

    pub fn uses(&self, note: &mut dyn FnMut(IntVar, Use)) {
        vars(self.intervals()).into_iter().for_each(|var| note(var, Use::Bound));
    }

    pub fn encoded_size(&self, model: &Model) -> u64 {
        literals(model, vars(self.intervals())) * self.0.len() as u64
    }
}
