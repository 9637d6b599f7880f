//! A weighted sum that must miss one value.

use num_integer::Integer;

use super::{Propagator, Status, on_decided, refute};
use crate::backend::backtrack::store::{Conflict, Events, FIXED, Narrowed, Store};
use crate::model::{IntVar, Lit, Value};

/// `sum != total`, when the guard holds. It waits until one variable is left.
pub struct NotEqual {
    pub terms: Vec<(Value, IntVar)>,
    pub total: Value,
    pub guard: Option<Lit>,
}

impl Propagator for NotEqual {
    fn triggers(&self, store: &Store) -> Vec<(IntVar, Events)> {
        self.terms.iter().map(|&(_, var)| (var, FIXED)).chain(on_decided(store, self.guard)).collect()
    }

    fn propagate(&self, store: &mut Store) -> Narrowed<Status> {
        let required = self.guard.map_or(Some(true), |guard| store.truth(guard));
        if required == Some(false) {
            return Ok(Status::Entailed);
        }
        let (mut rest, mut open) = (self.total, None);
        for &(coefficient, var) in &self.terms {
            if store.is_fixed(var) {
                rest -= coefficient * store.min(var);
            } else if open.replace((coefficient, var)).is_some() {
                return Ok(Status::Settled);
            }
        }
        let Some((coefficient, var)) = open else {
            return if rest != 0 { Ok(Status::Entailed) } else { refute(store, self.guard.ok_or(Conflict)?) };
        };
        let (value, remainder) =
            if coefficient.abs() == 1 { (rest * coefficient, 0) } else { rest.div_rem(&coefficient) };
        if remainder == 0 && required.is_some() {
            store.remove(var, value)?;
        }
        Ok(if remainder == 0 && store.contains(var, value) { Status::Settled } else { Status::Entailed })
    }
}
