//! The values that a variable may take.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use itertools::Either;

use super::{Value, Wide};

/// A set of integers, perhaps empty. A range takes no more room for being wide.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Domain {
    min: Value,
    max: Value,
    /// The values in rising order, only when there are gaps between them.
    listed: Option<Arc<Vec<Value>>>,
}

impl Domain {
    /// The least value. It is above the greatest when the domain is empty.
    pub fn min(&self) -> Value {
        self.min
    }

    /// The greatest value.
    pub fn max(&self) -> Value {
        self.max
    }

    /// Whether there is no value at all.
    pub fn is_empty(&self) -> bool {
        self.min > self.max
    }

    /// Whether every value from the least to the greatest is there.
    pub fn is_range(&self) -> bool {
        self.listed.is_none()
    }

    /// The number of values.
    pub fn size(&self) -> u64 {
        match &self.listed {
            Some(values) => values.len() as u64,
            None if self.is_empty() => 0,
            None => self.max.abs_diff(self.min).saturating_add(1),
        }
    }

    /// How many of the values are less than `value`.
    pub fn rank(&self, value: Value) -> u64 {
        match &self.listed {
            Some(values) => values.partition_point(|&other| other < value) as u64,
            None => value.max(self.min).abs_diff(self.min).min(self.size()),
        }
    }

    /// The value that has `rank` others below it.
    pub fn nth(&self, rank: u64) -> Value {
        self.listed.as_ref().map_or_else(|| self.min.wrapping_add_unsigned(rank), |values| values[rank as usize])
    }

    /// Whether `value` is one of the values.
    pub fn contains(&self, value: Value) -> bool {
        match &self.listed {
            Some(values) => values.binary_search(&value).is_ok(),
            None => (self.min..=self.max).contains(&value),
        }
    }

    /// The values in rising order.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = Value> + Clone + '_ {
        match &self.listed {
            Some(values) => Either::Left(values.iter().copied()),
            None => Either::Right(self.min..=self.max),
        }
    }

    /// The least and greatest of the values times `factor`.
    pub(crate) fn span(&self, factor: Wide) -> (Wide, Wide) {
        let (a, b) = (factor * Wide::from(self.min), factor * Wide::from(self.max));
        (a.min(b), a.max(b))
    }

    /// The values that are also in `other`.
    pub fn intersection(&self, other: &Self) -> Self {
        match (self.is_range(), other.is_range()) {
            (true, true) => (self.min.max(other.min)..=self.max.min(other.max)).into(),
            (true, false) => other.intersection(self),
            (false, _) => self.values().filter(|&value| other.contains(value)).collect(),
        }
    }
}

impl From<RangeInclusive<Value>> for Domain {
    fn from(range: RangeInclusive<Value>) -> Self {
        let (min, max) = if range.is_empty() { (1, 0) } else { range.into_inner() };
        Self { min, max, listed: None }
    }
}

impl From<Range<Value>> for Domain {
    fn from(range: Range<Value>) -> Self {
        if range.is_empty() { Self::from_iter([]) } else { (range.start..=range.end - 1).into() }
    }
}

impl FromIterator<Value> for Domain {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let mut values = Vec::from_iter(values);
        values.sort_unstable();
        values.dedup();
        let (min, max) = (values.first().copied().unwrap_or(1), values.last().copied().unwrap_or(0));
        let has_gaps = max.abs_diff(min) >= values.len() as u64 && !values.is_empty();
        Self { min, max, listed: has_gaps.then(|| Arc::new(values)) }
    }
}
