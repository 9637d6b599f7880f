//! Bounds reasoning on the least or greatest of some variables. The words here are those for the greatest.

use super::Extremum;
use crate::model::propagation::{
    Conflict, Engine, Events, Lazy, MAX, MIN, Narrowed, Past, Poster, Propagate, Propagator, Status, Store,
};
use crate::model::{IntVar, Lit, Value};

/// The result is no less than any item.
const RESULT_RISES: Lazy = Lazy(0);
/// The result is no more than the greatest that any item can be.
const RESULT_FALLS: Lazy = Lazy(1);
/// No item is more than the result.
const ITEM_FALLS: Lazy = Lazy(2);
/// Only one item can reach the result.
const ITEM_RISES: Lazy = Lazy(3);

impl Propagate for Extremum {
    fn post(&self, poster: &mut impl Poster) -> Narrowed {
        if self.items.is_empty() {
            return Err(Conflict);
        }
        poster.add(self.clone());
        Ok(())
    }
}

impl Extremum {
    /// Bounds, negated for a minimum.
    #[inline]
    fn oriented(&self, (min, max): (Value, Value)) -> (Value, Value) {
        if self.is_max { (min, max) } else { (-max, -min) }
    }

    #[inline]
    fn reaches(&self, var: IntVar, value: Value) -> Lit {
        if self.is_max { var.at_least(value) } else { var.at_most(-value) }
    }
}

impl Propagator for Extremum {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        self.items.iter().chain([&self.result]).map(|&var| (var, MIN | MAX)).collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        let spans = self.items.iter().map(|&item| self.oriented(engine.bounds(item)));
        let (low, high) = spans.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))).expect("there is an item");
        engine.enforce(self.reaches(self.result, low), RESULT_RISES)?;
        engine.enforce(!self.reaches(self.result, high + 1), RESULT_FALLS)?;
        let (least, most) = self.oriented(engine.bounds(self.result));
        if most < high {
            self.items.iter().try_for_each(|&item| engine.enforce(!self.reaches(item, most + 1), ITEM_FALLS))?;
        }
        if least > low {
            let mut able = self.items.iter().filter(|&&item| self.oriented(engine.bounds(item)).1 >= least);
            if let (Some(&item), None) = (able.next(), able.next()) {
                engine.enforce(self.reaches(item, least), ITEM_RISES)?;
            }
        }
        Ok(if low == most { Status::Entailed } else { Status::Unsettled })
    }

    fn explain(&self, lit: Option<Lit>, tag: u32, past: &impl Past, why: &mut Vec<Lit>) {
        let lit = lit.expect("it fails only by emptying a domain");
        let mut of_items = self.items.iter().map(|&var| Lit { var, ..lit });
        if tag == RESULT_RISES.0 {
            why.extend(of_items.find(|&lit| past.holds(lit)));
        } else if tag == RESULT_FALLS.0 {
            why.extend(of_items);
        } else {
            why.push(Lit { var: self.result, ..lit });
        }
        if tag == ITEM_RISES.0 {
            let others = self.items.iter().copied().filter(|&item| item != lit.var);
            let top = others.clone().map(|item| self.oriented((past.min(item), past.max(item))).1).max();
            if let Some(top) = top {
                why.extend(others.map(|item| !self.reaches(item, top + 1)).chain([self.reaches(self.result, top + 1)]));
            }
        }
    }
}
