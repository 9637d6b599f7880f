//! The commonest inequality, with no multiplication and no loop over terms.

use super::explain::{BOUND, TOO_HIGH, explain};
use crate::model::propagation::{
    Engine, Events, FIXED, MAX, MIN, Narrowed, Past, Propagator, Status, Store, on_decided, refute,
};
use crate::model::{IntVar, Lit, Value};

/// `lower <= upper + offset`, over different variables, when the guard holds.
pub struct Ordered {
    pub lower: IntVar,
    pub upper: IntVar,
    pub offset: Value,
    pub guard: Option<Lit>,
}

impl Propagator for Ordered {
    fn triggers(&self, store: &Store) -> Vec<(IntVar, Events)> {
        let guard = self.guard.map(|guard| on_decided(store, guard));
        [(self.lower, MIN | FIXED), (self.upper, MAX | FIXED)].into_iter().chain(guard).collect()
    }

    #[inline]
    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        let Self { lower, upper, offset, guard } = *self;
        match guard.map(|guard| (guard, engine.truth(guard))) {
            None | Some((_, Some(true))) => {
                engine.set_min(upper, engine.min(lower) - offset, BOUND)?;
                engine.set_max(lower, engine.max(upper) + offset, BOUND)?;
            }
            Some((_, Some(false))) => return Ok(Status::Entailed),
            Some((guard, None)) if engine.min(lower) > engine.max(upper) + offset => {
                return refute(engine, guard, TOO_HIGH);
            }
            Some((_, None)) => {}
        }
        Ok(if engine.max(lower) <= engine.min(upper) + offset { Status::Entailed } else { Status::Settled })
    }

    fn explain(&self, lit: Option<Lit>, tag: u32, past: &impl Past, why: &mut Vec<Lit>) {
        explain((&[(1, self.lower), (-1, self.upper)], self.offset, self.guard), lit, tag, past, why);
    }
}
