//! The commonest equation, with no multiplication and no loop over terms.

use super::explain::{BOUND, explain};
use super::pair;
use crate::model::propagation::{ANY, Engine, Events, Narrowed, Past, Propagator, Status, Store};
use crate::model::{IntVar, Lit, Value};

/// `left + right == total + offset`, over different variables with bitsets.
/// It reasons on bounds until one is fixed, and then on values.
pub struct Sum {
    pub left: IntVar,
    pub right: IntVar,
    pub total: IntVar,
    pub offset: Value,
}

impl Propagator for Sum {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        [self.left, self.right, self.total].map(|var| (var, ANY)).into()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        let Self { left, right, total, offset } = *self;
        loop {
            let (a, b, c) = (engine.bounds(left), engine.bounds(right), engine.bounds(total));
            if a.0 == a.1 {
                return pair::shift(engine, right, total, a.0 - offset);
            }
            if b.0 == b.1 {
                return pair::shift(engine, left, total, b.0 - offset);
            }
            if c.0 == c.1 {
                return pair::mirror(engine, left, right, c.0 + offset);
            }
            let (low, high) = (c.0 + offset, c.1 + offset);
            if (a.0 + b.0).max(low) == low
                && (a.1 + b.1).min(high) == high
                && (a.0 + b.1).min(a.1 + b.0) >= low
                && (a.0 + b.1).max(a.1 + b.0) <= high
            {
                return Ok(Status::AwaitingBounds);
            }
            engine.set_bounds(total, a.0 + b.0 - offset, a.1 + b.1 - offset, BOUND)?;
            engine.set_bounds(left, low - b.1, high - b.0, BOUND)?;
            engine.set_bounds(right, low - a.1, high - a.0, BOUND)?;
        }
    }

    fn explain(&self, lit: Option<Lit>, tag: u32, past: &impl Past, why: &mut Vec<Lit>) {
        explain((&[(1, self.left), (1, self.right), (-1, self.total)], self.offset, None), lit, tag, past, why);
    }
}
