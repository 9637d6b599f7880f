//! All of one variable's constraints of the form `x != y + c`, as the edges of a graph to colour are.

use crate::model::propagation::{Engine, Events, FIXED, Narrowed, Propagator, Status, Store};
use crate::model::{IntVar, Shifted};

/// `var` differs from each of the others, which have bitsets. Each of them has its own `Apart` for the way back.
pub struct Apart {
    pub var: IntVar,
    pub others: Vec<Shifted>,
}

impl Propagator for Apart {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        self.others.iter().map(|other| (other.var, 0)).chain([(self.var, FIXED)]).collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        if !engine.is_fixed(self.var) {
            return Ok(Status::Settled);
        }
        let value = engine.min(self.var);
        let reason = engine.record([self.var.is(value)]);
        self.others.iter().try_for_each(|other| engine.remove(other.var, value - other.offset, reason))?;
        Ok(Status::Entailed)
    }
}
