//! An array indexed by a variable.

use super::{Propagator, Status};
use crate::backend::backtrack::store::{ANY, Events, Narrowed, Store};
use crate::model::{IntVar, Value};

/// Domains that span more than this are compared by their bounds alone.
const WIDEST_COMPARED: Value = 512;

/// `result == options[index]`. The index's domain is within the options from the start.
pub struct Element {
    pub index: IntVar,
    pub options: Vec<IntVar>,
    pub result: IntVar,
}

fn may_be_equal(store: &Store, one: IntVar, other: IntVar) -> bool {
    let (min, max) = (store.min(one).max(store.min(other)), store.max(one).min(store.max(other)));
    max - min >= WIDEST_COMPARED
        || (min..max + 1).step_by(64).any(|start| store.window(one, start) & store.window(other, start) != 0)
}

impl Propagator for Element {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        self.options.iter().chain([&self.index, &self.result]).map(|&var| (var, ANY)).collect()
    }

    fn propagate(&self, store: &mut Store) -> Narrowed<Status> {
        let (mut min, mut max) = (Value::MAX, Value::MIN);
        for index in store.min(self.index)..store.max(self.index) + 1 {
            let option = self.options[index as usize];
            if store.contains(self.index, index) && may_be_equal(store, option, self.result) {
                (min, max) = (min.min(store.min(option)), max.max(store.max(option)));
            } else {
                store.remove(self.index, index)?;
            }
        }
        store.set_bounds(self.result, min, max)?;
        if max - min < WIDEST_COMPARED {
            store.keep(self.result, |store, start| {
                let options = store.values(self.index).map(|index| self.options[index as usize]);
                options.fold(0, |union, option| union | store.window(option, start))
            })?;
        }
        if store.is_fixed(self.index) {
            let chosen = self.options[store.min(self.index) as usize];
            store.set_bounds(chosen, store.min(self.result), store.max(self.result))?;
            store.keep(chosen, |store, start| store.window(self.result, start))?;
            if store.is_fixed(self.result) {
                return Ok(Status::Entailed);
            }
        }
        Ok(Status::Unsettled)
    }

    fn cost(&self) -> Option<usize> {
        Some(4 * self.options.len())
    }
}
