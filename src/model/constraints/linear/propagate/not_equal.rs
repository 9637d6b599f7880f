//! A weighted sum that must miss one value.

use num_integer::Integer;

use super::explain::{MISSED, UNPAIRED, explain};
use crate::model::propagation::{Engine, Events, FIXED, Narrowed, Past, Propagator, Status, Store, on_decided, refute};
use crate::model::{IntVar, Lit, Value};

/// `sum != total`, when the guard holds. It waits until one variable is left.
pub struct NotEqual {
    pub terms: Vec<(Value, IntVar)>,
    pub total: Value,
    pub guard: Option<Lit>,
}

impl Propagator for NotEqual {
    fn triggers(&self, store: &Store) -> Vec<(IntVar, Events)> {
        self.terms
            .iter()
            .map(|&(_, var)| (var, FIXED))
            .chain(self.guard.map(|guard| on_decided(store, guard)))
            .collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        let required = self.guard.map_or(Some(true), |guard| engine.truth(guard));
        if required == Some(false) {
            return Ok(Status::Entailed);
        }
        let (mut rest, mut open) = (self.total, None);
        for &(coefficient, var) in &self.terms {
            if engine.is_fixed(var) {
                rest -= coefficient * engine.min(var);
            } else if open.replace((coefficient, var)).is_some() {
                return Ok(Status::Settled);
            }
        }
        let Some((coefficient, var)) = open else {
            return match self.guard {
                _ if rest != 0 => Ok(Status::Entailed),
                Some(guard) => refute(engine, guard, MISSED),
                None => Err(engine.fail(MISSED)),
            };
        };
        let (value, remainder) =
            if coefficient.abs() == 1 { (rest * coefficient, 0) } else { rest.div_rem(&coefficient) };
        if remainder == 0 && required.is_some() {
            engine.remove(var, value, UNPAIRED)?;
        }
        Ok(if remainder == 0 && engine.contains(var, value) { Status::Settled } else { Status::Entailed })
    }

    fn explain(&self, lit: Option<Lit>, tag: u32, past: &impl Past, why: &mut Vec<Lit>) {
        // The others were all fixed, which is the reason that an equation gives too.
        explain((&self.terms, self.total, self.guard), lit, tag, past, why);
    }
}
