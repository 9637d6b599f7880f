//! A constraint that is only checked, once all its variables are fixed.

use super::{Automaton, Circuit, Connected, Cumulative, Disjunctive, Loop, NoOverlap, Regions};
use crate::model::propagation::{
    Engine, Events, FIXED, Narrowed, Poster, Propagate, Propagator, Status, Store, because,
};
use crate::model::{Constraint, IntVar};

struct WhenFixed(Constraint);

macro_rules! only_checked {
    ($($name:ident),*) => {$(
        impl Propagate for $name {
            fn post(&self, poster: &mut impl Poster) -> Narrowed {
                poster.add(WhenFixed(self.clone().into()));
                Ok(())
            }
        }
    )*};
}

only_checked!(Automaton, Circuit, Connected, Cumulative, Disjunctive, Loop, NoOverlap, Regions);

impl Propagator for WhenFixed {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        self.0.vars().into_iter().map(|var| (var, FIXED)).collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        let vars = self.0.vars();
        if !vars.iter().all(|&var| engine.is_fixed(var)) {
            return Ok(Status::Settled);
        }
        let values: Vec<_> = engine.vars().map(|var| engine.min(var)).collect();
        let fixed = because(|_, why| why.extend(vars.iter().map(|var| var.is(values[var.index()]))));
        if self.0.holds(&values) { Ok(Status::Entailed) } else { Err(engine.fail(fixed)) }
    }
}
