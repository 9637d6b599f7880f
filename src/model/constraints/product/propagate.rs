//! Bounds reasoning on a product.

use num_integer::Integer;

use super::Product;
use crate::model::propagation::{
    Engine, Events, Lazy, MAX, MIN, Narrowed, Past, Poster, Propagate, Propagator, Status, Store,
};
use crate::model::{IntVar, Lit, Test, Value};

/// The tags name the variable that was narrowed.
const RESULT: Lazy = Lazy(0);
const LEFT: Lazy = Lazy(1);
const RIGHT: Lazy = Lazy(2);

impl Propagate for Product {
    fn post(&self, poster: &mut impl Poster) -> Narrowed {
        poster.add(self.clone());
        Ok(())
    }
}

/// The least range that holds all the ranges, which is empty if there are none.
fn hull(ranges: impl IntoIterator<Item = (Value, Value)>) -> (Value, Value) {
    ranges.into_iter().fold((Value::MAX, Value::MIN), |(min, max), (low, high)| (min.min(low), max.max(high)))
}

impl Product {
    /// Narrows `factor` to the result divided by `other`.
    fn divide(&self, engine: &mut impl Engine, factor: IntVar, other: IntVar, tag: Lazy) -> Narrowed {
        if !engine.contains(self.result, 0) {
            engine.remove(factor, 0, [self.result.is_not(0)])?;
        } else if engine.contains(other, 0) {
            return Ok(());
        }
        let ((low, high), (min, max)) = (engine.bounds(self.result), engine.bounds(other));
        let signs = [(min, max.min(-1)), (min.max(1), max)].into_iter().filter(|(min, max)| min <= max);
        let corners = signs.flat_map(|(min, max)| [(low, min), (low, max), (high, min), (high, max)]);
        let (min, max) = hull(corners.map(|(a, b)| (Integer::div_ceil(&a, &b), Integer::div_floor(&a, &b))));
        engine.set_bounds(factor, min, max, tag)
    }

    fn square(&self, engine: &mut impl Engine) -> Narrowed {
        let (min, max) = engine.bounds(self.left);
        engine.set_bounds(self.result, 0.clamp(min, max).pow(2), min.pow(2).max(max.pow(2)), RESULT)?;
        let (low, high) = engine.bounds(self.result);
        let (least, most) = (if low == 0 { 0 } else { (low - 1).isqrt() + 1 }, high.isqrt());
        engine.set_bounds(
            self.left,
            if min > -least { least } else { -most },
            if max < least { -least } else { most },
            LEFT,
        )
    }
}

impl Propagator for Product {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        [self.left, self.right, self.result].map(|var| (var, MIN | MAX)).into()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        let ((a, b), (c, d)) = (engine.bounds(self.left), engine.bounds(self.right));
        let (min, max) = hull([a * c, a * d, b * c, b * d].map(|corner| (corner, corner)));
        engine.set_bounds(self.result, min, max, RESULT)?;
        if min == max {
            return Ok(Status::Entailed);
        }
        if self.left == self.right {
            self.square(engine)?;
        } else {
            self.divide(engine, self.left, self.right, LEFT)?;
            self.divide(engine, self.right, self.left, RIGHT)?;
        }
        Ok(Status::Unsettled)
    }

    fn explain(&self, lit: Option<Lit>, tag: u32, past: &impl Past, why: &mut Vec<Lit>) {
        let lit = lit.expect("it fails only by emptying a domain");
        let (side, signs) = (usize::from(lit.test == Test::AtMost), [self.left, self.right].map(|var| var.at_least(0)));
        let is_monotonic = signs.iter().all(|&sign| past.holds(sign));
        let other = if tag == LEFT.0 { self.right } else { self.left };
        match (tag == RESULT.0, is_monotonic) {
            (true, true) => why.extend([self.left, self.right].map(|var| past.bounds(var)[side])),
            (true, false) => why.extend([self.left, self.right].into_iter().flat_map(|var| past.bounds(var))),
            (false, true) if self.left == self.right => why.push(past.bounds(self.result)[side]),
            (false, true) => why.extend([past.bounds(self.result)[side], past.bounds(other)[1 - side]]),
            (false, false) => why.extend([self.result, other].into_iter().flat_map(|var| past.bounds(var))),
        }
        why.extend(signs.into_iter().filter(|_| is_monotonic));
        if tag != RESULT.0 && past.min(other) <= 0 && past.max(other) >= 0 {
            why.extend([other.is_not(0), self.result.is_not(0)].into_iter().find(|&lit| past.holds(lit)));
        }
    }

    fn cost(&self) -> Option<usize> {
        Some(12)
    }
}
