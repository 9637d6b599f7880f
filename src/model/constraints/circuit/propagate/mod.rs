//! All successors differ, no path closes early, and every index can still reach every other.
//!
//! These are *prevent* and *scc* of Francis and Stuckey, "Explaining Circuit Propagation", Constraints, 2014.

mod costs;
mod held_karp;
mod reach;

use std::sync::Arc;

use itertools::Itertools;

pub(crate) use self::costs::post_tour_bounds;
use self::reach::Reach;
use super::Circuit;
use crate::model::propagation::{
    Engine, Events, FIXED, Narrowed, Poster, Propagate, Propagator, Status, Store, because,
};
use crate::model::{AllDifferent, IntVar, Value};

/// Stands for the other end of a path that is no longer whole.
const JOINED: u64 = u64::MAX;

/// Adds one index's successor to the paths once it is fixed, and forbids the arc that would close that path.
struct Prevent {
    from: usize,
    circuit: Arc<Circuit>,
    /// Cells: for the last index of a path its first, and for the first its last and its length.
    firsts: usize,
    lasts: usize,
    lengths: usize,
}

impl Propagate for Circuit {
    fn post(&self, poster: &mut impl Poster) -> Narrowed {
        let (size, store) = (self.0.len(), poster.store());
        for (index, item) in self.0.iter().enumerate() {
            store.set_bounds(item.var, -item.offset, size as Value - 1 - item.offset)?;
            if size > 1 {
                store.enforce(!self.arc(index, index))?;
            }
        }
        if size > 1 {
            let (firsts, lasts) = (store.add_numbered_cells(size), store.add_numbered_cells(size));
            let (lengths, circuit) = (store.add_cells(size, 1), Arc::new(self.clone()));
            (0..size).for_each(|from| poster.add(Prevent { from, circuit: circuit.clone(), firsts, lasts, lengths }));
            poster.add(Reach(circuit));
        }
        AllDifferent(self.0.clone()).post(poster)
    }
}

impl Propagator for Prevent {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        vec![(self.circuit.0[self.from].var, FIXED)]
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        let item = self.circuit.0[self.from];
        if !engine.is_fixed(item.var) {
            return Ok(Status::Settled);
        }
        let to = (engine.min(item.var) + item.offset) as usize;
        let (first, last) = (engine.cell(self.firsts + self.from), engine.cell(self.lasts + to));
        // Two arcs into one index are for all-different to find, and a closed path is for `Reach`.
        if first == JOINED || last == JOINED || first == to as u64 {
            return Ok(Status::Entailed);
        }
        let length = engine.cell(self.lengths + first as usize) + engine.cell(self.lengths + to);
        engine.set_cell(self.firsts + self.from, JOINED);
        engine.set_cell(self.lasts + to, JOINED);
        engine.set_cell(self.firsts + last as usize, first);
        engine.set_cell(self.lasts + first as usize, last);
        engine.set_cell(self.lengths + first as usize, length);
        if length < self.circuit.0.len() as u64 {
            let path = because(|store, why| {
                let next = |&index: &usize| {
                    Some((store.min(self.circuit.0[index].var) + self.circuit.0[index].offset) as usize)
                };
                let indices = std::iter::successors(Some(first as usize), next).take(length as usize);
                why.extend(indices.tuple_windows().map(|(from, to)| self.circuit.arc(from, to)));
            });
            engine.enforce(!self.circuit.arc(last as usize, first as usize), path)?;
        }
        Ok(Status::Entailed)
    }
}
