//! Bounds reasoning on a product.

use num_integer::Integer;

use super::{Propagator, Status};
use crate::backend::backtrack::store::{Events, MAX, MIN, Narrowed, Store};
use crate::model::{IntVar, Value};

/// `result == left * right`.
pub struct Product {
    pub left: IntVar,
    pub right: IntVar,
    pub result: IntVar,
}

/// The least range that holds all the ranges, which is empty if there are none.
fn hull(ranges: impl IntoIterator<Item = (Value, Value)>) -> (Value, Value) {
    ranges.into_iter().fold((Value::MAX, Value::MIN), |(min, max), (low, high)| (min.min(low), max.max(high)))
}

impl Product {
    /// Narrows `factor` to the result divided by `other`.
    fn divide(&self, store: &mut Store, factor: IntVar, other: IntVar) -> Narrowed {
        if !store.contains(self.result, 0) {
            store.remove(factor, 0)?;
        } else if store.contains(other, 0) {
            return Ok(());
        }
        let ((low, high), (min, max)) = (store.bounds(self.result), store.bounds(other));
        let signs = [(min, max.min(-1)), (min.max(1), max)].into_iter().filter(|(min, max)| min <= max);
        let corners = signs.flat_map(|(min, max)| [(low, min), (low, max), (high, min), (high, max)]);
        let (min, max) = hull(corners.map(|(a, b)| (Integer::div_ceil(&a, &b), Integer::div_floor(&a, &b))));
        store.set_bounds(factor, min, max)
    }

    fn square(&self, store: &mut Store) -> Narrowed {
        let (min, max) = store.bounds(self.left);
        store.set_bounds(self.result, 0.clamp(min, max).pow(2), min.pow(2).max(max.pow(2)))?;
        let (low, high) = store.bounds(self.result);
        let (least, most) = (if low == 0 { 0 } else { (low - 1).isqrt() + 1 }, high.isqrt());
        store.set_bounds(self.left, if min > -least { least } else { -most }, if max < least { -least } else { most })
    }
}

impl Propagator for Product {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        [self.left, self.right, self.result].map(|var| (var, MIN | MAX)).into()
    }

    fn propagate(&self, store: &mut Store) -> Narrowed<Status> {
        let ((a, b), (c, d)) = (store.bounds(self.left), store.bounds(self.right));
        let (min, max) = hull([a * c, a * d, b * c, b * d].map(|corner| (corner, corner)));
        store.set_bounds(self.result, min, max)?;
        if min == max {
            return Ok(Status::Entailed);
        }
        if self.left == self.right {
            self.square(store)?;
        } else {
            self.divide(store, self.left, self.right)?;
            self.divide(store, self.right, self.left)?;
        }
        Ok(Status::Unsettled)
    }

    fn cost(&self) -> Option<usize> {
        Some(12)
    }
}
