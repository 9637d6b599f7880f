//! At most one of some literals.

use super::{Propagator, Status, on_true};
use crate::backend::backtrack::store::{Events, Narrowed, Store};
use crate::model::{IntVar, Lit};

/// Makes the other literals false once one is true.
pub struct AtMostOne(pub Vec<Lit>);

impl Propagator for AtMostOne {
    fn triggers(&self, store: &Store) -> Vec<(IntVar, Events)> {
        self.0.iter().map(|&lit| on_true(store, lit)).collect()
    }

    fn propagate(&self, store: &mut Store) -> Narrowed<Status> {
        let Some(chosen) = self.0.iter().position(|&lit| store.truth(lit) == Some(true)) else {
            return Ok(Status::Settled);
        };
        let mut status = Status::Entailed;
        for &lit in self.0[..chosen].iter().chain(&self.0[chosen + 1..]) {
            store.enforce(!lit)?;
            if !store.has_bitset(lit.var) && store.truth(lit).is_none() {
                status = Status::Unsettled;
            }
        }
        Ok(status)
    }
}
