//! An interval as a propagator sees it, with time running either way.

use super::Interval;
use crate::model::propagation::{Events, MAX, MIN, Store};
use crate::model::{IntVar, Lit, Value};

/// The part of an interval that is as long as its least length. What is true of that part is true of the whole.
#[derive(Clone, Copy)]
pub struct Task {
    pub earliest: Value,
    pub latest: Value,
    pub length: Value,
    interval: Interval,
    is_mirrored: bool,
}

impl Task {
    #[inline]
    pub fn new(interval: Interval, store: &Store) -> Self {
        let (earliest, latest) = store.bounds(interval.start);
        Self { earliest, latest, length: store.min(interval.length), interval, is_mirrored: false }
    }

    pub fn triggers(interval: Interval) -> [(IntVar, Events); 2] {
        [(interval.start, MIN | MAX), (interval.length, MIN)]
    }

    /// The same task with time running backwards, so that one rule serves for both bounds.
    #[inline]
    pub fn mirrored(self) -> Self {
        Self { earliest: -self.latest_end(), latest: -self.earliest_end(), is_mirrored: !self.is_mirrored, ..self }
    }

    pub fn earliest_end(self) -> Value {
        self.earliest + self.length
    }

    pub fn latest_end(self) -> Value {
        self.latest + self.length
    }

    #[inline]
    pub fn starts_from(self, time: Value) -> Lit {
        if self.is_mirrored {
            self.interval.start.at_most(-time - self.length)
        } else {
            self.interval.start.at_least(time)
        }
    }

    pub fn starts_by(self, time: Value) -> Lit {
        !self.starts_from(time + 1)
    }

    /// The statement that it is as long as it is taken to be.
    pub fn lasts(self) -> Lit {
        self.interval.length.at_least(self.length)
    }
}
