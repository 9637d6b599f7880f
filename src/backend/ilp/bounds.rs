//! The bounds of the columns at a node, and what the rows make of them in exact arithmetic.

use std::ops::RangeInclusive;

use crate::encode::{Affine, Row, Wide};
use crate::model::Value;

/// Bounds can creep for as long as the columns are wide, so propagation stops after this many passes' worth of work.
const MOST_PASSES: u64 = 50;

pub(super) const LOWER: usize = 0;
pub(super) const UPPER: usize = 1;

/// A sum that must be at most zero.
struct Inequality {
    terms: Vec<(Wide, usize)>,
    /// How far its least value is below zero.
    slack: Wide,
    /// With this much slack it narrows nothing: the widest that any term has been.
    reach: Wide,
    is_queued: bool,
}

#[derive(Default)]
pub(super) struct Bounds {
    ends: Vec<[Value; 2]>,
    widths: Vec<Wide>,
    rows: Vec<Inequality>,
    /// For each end of each column, the rows whose slack it takes up, and at what rate.
    uses: Vec<[Vec<(usize, Wide)>; 2]>,
    /// Each column and end that has moved, with where it was.
    trail: Vec<(usize, usize, Value)>,
    queue: Vec<usize>,
    /// The rows whose slack is negative.
    broken: usize,
    entries: u64,
    /// The entries looked at so far.
    pub work: u64,
}

impl Bounds {
    pub fn new(columns: &[RangeInclusive<Value>]) -> Self {
        let ends: Vec<_> = columns.iter().map(|range| [*range.start(), *range.end()]).collect();
        let widths = ends.iter().map(|&[lower, upper]| Wide::from(upper) - Wide::from(lower)).collect();
        Self { ends, widths, uses: vec![Default::default(); columns.len()], ..Self::default() }
    }

    /// Adds a row for good, at any node, and returns its number.
    pub fn add(&mut self, row: &Row) -> usize {
        if row.is_equation {
            self.add_inequality(&row.sum, -1);
        }
        self.add_inequality(&row.sum, 1)
    }

    fn add_inequality(&mut self, sum: &Affine, sign: Wide) -> usize {
        let (number, mut least, mut reach) = (self.rows.len(), sign * sum.constant, 0);
        let terms: Vec<_> = sum.terms.iter().map(|&(factor, column)| (sign * factor, column)).collect();
        for &(factor, column) in &terms {
            let end = if factor > 0 { LOWER } else { UPPER };
            least += factor * Wide::from(self.ends[column][end]);
            reach = reach.max(factor.abs() * self.widths[column]);
            self.uses[column][end].push((number, factor.abs()));
        }
        self.entries += terms.len() as u64 + 1;
        self.rows.push(Inequality { terms, slack: 0, reach, is_queued: false });
        self.tighten(number, least);
        number
    }

    /// Takes this much from a row's slack, and has the row looked at if it may now narrow a column.
    #[inline]
    pub fn tighten(&mut self, number: usize, by: Wide) {
        let row = &mut self.rows[number];
        self.broken = self.broken + usize::from(row.slack < by) - usize::from(row.slack < 0);
        row.slack -= by;
        if row.slack < row.reach && !row.is_queued {
            row.is_queued = true;
            self.queue.push(number);
        }
    }

    pub fn ends(&self, column: usize) -> [Value; 2] {
        self.ends[column]
    }

    pub fn is_open(&self, column: usize) -> bool {
        self.ends[column][LOWER] < self.ends[column][UPPER]
    }

    pub fn columns(&self) -> usize {
        self.ends.len()
    }

    /// Moves one end of a column inwards, but not past the other.
    pub fn narrow(&mut self, column: usize, end: usize, to: Value) {
        debug_assert!((self.ends[column][LOWER]..=self.ends[column][UPPER]).contains(&to));
        let from = std::mem::replace(&mut self.ends[column][end], to);
        self.trail.push((column, end, from));
        self.work += self.uses[column][end].len() as u64 + 1;
        for place in 0..self.uses[column][end].len() {
            let (row, rate) = self.uses[column][end][place];
            self.tighten(row, rate * Wide::from(to.abs_diff(from)));
        }
    }

    /// Narrows each column to what the slack of its rows allows. Says whether every row may still hold.
    pub fn propagate(&mut self) -> bool {
        let last_work = self.work + MOST_PASSES * self.entries;
        while let Some(number) = self.queue.pop() {
            self.rows[number].is_queued = false;
            if self.broken > 0 || self.work > last_work {
                continue;
            }
            let (slack, length) = (self.rows[number].slack, self.rows[number].terms.len());
            self.work += length as u64;
            for place in 0..length {
                let (factor, column) = self.rows[number].terms[place];
                let [lower, upper] = self.ends[column];
                if lower < upper && factor.abs() * Wide::from(upper.abs_diff(lower)) > slack {
                    let room = if slack == 0 { 0 } else { (slack / factor.abs()) as Value };
                    let (end, to) = if factor > 0 { (UPPER, lower + room) } else { (LOWER, upper - room) };
                    self.narrow(column, end, to);
                }
            }
        }
        self.broken == 0
    }

    /// A mark to go back to.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for (column, end, from) in self.trail.drain(mark..).rev() {
            let distance = Wide::from(std::mem::replace(&mut self.ends[column][end], from).abs_diff(from));
            for &(row, rate) in &self.uses[column][end] {
                let slack = &mut self.rows[row].slack;
                self.broken -= usize::from(*slack < 0 && *slack + rate * distance >= 0);
                *slack += rate * distance;
            }
        }
    }

    /// The bounds as they were at a mark.
    pub fn at(&self, mark: usize) -> Vec<RangeInclusive<Value>> {
        let mut ends = self.ends.clone();
        self.trail[mark..].iter().rev().for_each(|&(column, end, from)| ends[column][end] = from);
        ends.into_iter().map(|[lower, upper]| lower..=upper).collect()
    }
}
