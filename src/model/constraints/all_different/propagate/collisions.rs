//! All-different over so many items that taking each fixed value from the rest would fill the memory with the square
//! of their number. It only fails when two fixed items are equal.

use crate::model::propagation::{Engine, Events, FIXED, Narrowed, Propagator, Status, Store};
use crate::model::{IntVar, Shifted, Value};

pub struct Collisions(pub Vec<Shifted>);

impl Propagator for Collisions {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        self.0.iter().map(|item| (item.var, FIXED)).collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        let fixed = self.0.iter().filter(|item| engine.is_fixed(item.var));
        let mut taken: Vec<(Value, IntVar)> =
            fixed.map(|item| (engine.min(item.var) + item.offset, item.var)).collect();
        taken.sort_unstable();
        if let Some(pair) = taken.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            let reason = [pair[0].1, pair[1].1].map(|var| var.is(engine.min(var)));
            return Err(engine.fail(reason));
        }
        Ok(if taken.len() == self.0.len() { Status::Entailed } else { Status::Settled })
    }

    fn cost(&self) -> Option<usize> {
        Some(8 * self.0.len())
    }
}
