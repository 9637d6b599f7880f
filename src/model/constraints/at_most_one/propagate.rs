//! Making the other literals false once one is true.

use itertools::Itertools;

use super::AtMostOne;
use crate::model::IntVar;
use crate::model::propagation::{Engine, Events, Narrowed, Poster, Propagate, Propagator, Status, Store, on_true};

/// A search that learns has a clause for each pair of up to this many literals.
const MOST_PAIRED: usize = 6;

impl Propagate for AtMostOne {
    fn post(&self, poster: &mut impl Poster) -> Narrowed {
        if poster.learns() && self.0.len() <= MOST_PAIRED {
            self.0.iter().array_combinations().for_each(|[&one, &other]| poster.clause([!one, !other]));
        } else {
            poster.add(self.clone());
        }
        Ok(())
    }
}

impl Propagator for AtMostOne {
    fn triggers(&self, store: &Store) -> Vec<(IntVar, Events)> {
        self.0.iter().map(|&lit| on_true(store, lit)).collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        let Some(chosen) = self.0.iter().position(|&lit| engine.truth(lit) == Some(true)) else {
            return Ok(Status::Settled);
        };
        let (reason, mut status) = (engine.record([self.0[chosen]]), Status::Entailed);
        for &lit in self.0[..chosen].iter().chain(&self.0[chosen + 1..]) {
            engine.enforce(!lit, reason)?;
            if !engine.has_bitset(lit.var) && engine.truth(lit).is_none() {
                status = Status::Unsettled;
            }
        }
        Ok(status)
    }
}
