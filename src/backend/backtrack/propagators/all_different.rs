//! All-different over any domains: a fixed item's value is taken from the others.

use super::{Propagator, Status};
use crate::backend::backtrack::store::{Events, FIXED, Narrowed, Store};
use crate::model::{IntVar, Shifted};

pub struct AllDifferent {
    items: Vec<Shifted>,
    /// Cells with the items' numbers, those whose values have not been taken from the others first.
    order: usize,
    /// The cell that says how many those are.
    open: usize,
    /// Without a bitset an item can keep a value that is taken, so it is compared with every item when it is fixed.
    all_have_bitsets: bool,
}

impl AllDifferent {
    pub fn new(items: Vec<Shifted>, store: &mut Store) -> Self {
        let (order, open) = (store.add_numbered_cells(items.len()), store.add_cells(1, items.len() as u64));
        Self { all_have_bitsets: items.iter().all(|item| store.has_bitset(item.var)), items, order, open }
    }

    #[inline]
    fn item(&self, store: &Store, place: usize) -> Shifted {
        self.items[store.cell(self.order + place) as usize]
    }
}

impl Propagator for AllDifferent {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        self.items.iter().map(|item| (item.var, FIXED)).collect()
    }

    fn propagate(&self, store: &mut Store) -> Narrowed<Status> {
        let mut open = store.cell(self.open) as usize;
        loop {
            let (before, mut place) = (open, 0);
            while place < open {
                let item = self.item(store, place);
                if !store.is_fixed(item.var) {
                    place += 1;
                    continue;
                }
                open -= 1;
                store.cells_mut().swap(self.order + place, self.order + open);
                let value = store.min(item.var) + item.offset;
                let closed = if store.has_bitset(item.var) { 0..0 } else { open + 1..self.items.len() };
                for other in (0..open).chain(closed) {
                    let other = self.item(store, other);
                    store.remove(other.var, value - other.offset)?;
                }
            }
            if open == before {
                store.set_cell(self.open, open as u64);
                return Ok(if open <= usize::from(self.all_have_bitsets) { Status::Entailed } else { Status::Settled });
            }
        }
    }
}
