//! The commonest inequality, with no multiplication and no loop over terms.

use super::{Propagator, Status};
use crate::backend::backtrack::store::{Events, FIXED, MAX, MIN, Narrowed, Store};
use crate::model::{IntVar, Value};

/// `lower <= upper + offset`, over different variables.
pub struct Ordered {
    pub lower: IntVar,
    pub upper: IntVar,
    pub offset: Value,
}

impl Propagator for Ordered {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        vec![(self.lower, MIN | FIXED), (self.upper, MAX | FIXED)]
    }

    fn propagate(&self, store: &mut Store) -> Narrowed<Status> {
        let Self { lower, upper, offset } = *self;
        store.set_min(upper, store.min(lower) - offset)?;
        store.set_max(lower, store.max(upper) + offset)?;
        Ok(if store.max(lower) <= store.min(upper) + offset { Status::Entailed } else { Status::Settled })
    }
}
