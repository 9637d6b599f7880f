//! A constraint that is only checked, once all its variables are fixed.

use super::{Propagator, Status};
use crate::backend::backtrack::store::{Conflict, Events, FIXED, Narrowed, Store};
use crate::model::{Constraint, IntVar};

pub struct WhenFixed(pub Constraint);

impl Propagator for WhenFixed {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        self.0.vars().into_iter().map(|var| (var, FIXED)).collect()
    }

    fn propagate(&self, store: &mut Store) -> Narrowed<Status> {
        let vars = self.0.vars();
        if !vars.iter().all(|&var| store.is_fixed(var)) {
            return Ok(Status::Settled);
        }
        let length = vars.iter().map(|var| var.index() + 1).max().unwrap_or(0);
        let values: Vec<_> = (0..length).map(|index| store.min(IntVar::from_index(index))).collect();
        if self.0.holds(&values) { Ok(Status::Entailed) } else { Err(Conflict) }
    }
}
