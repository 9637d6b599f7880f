//! All-different over any domains: a fixed item's value is taken from the others.

use crate::model::propagation::{Engine, Events, FIXED, Narrowed, Propagator, Status, Store};
use crate::model::{IntVar, Shifted};

pub struct Elimination {
    items: Vec<Shifted>,
    /// Cells with the items' numbers, those whose values have not been taken from the others first.
    order: usize,
    /// The cell that says how many those are.
    open: usize,
    /// Without a bitset an item can keep a value that is taken, so it is compared with every item when it is fixed.
    all_have_bitsets: bool,
}

impl Elimination {
    pub fn new(items: Vec<Shifted>, store: &mut Store) -> Self {
        let (order, open) = (store.add_numbered_cells(items.len()), store.add_cells(1, items.len() as u64));
        Self { all_have_bitsets: items.iter().all(|item| store.has_bitset(item.var)), items, order, open }
    }

    #[inline]
    fn item(&self, store: &Store, place: usize) -> Shifted {
        self.items[store.cell(self.order + place) as usize]
    }
}

impl Propagator for Elimination {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        self.items.iter().map(|item| (item.var, FIXED)).collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        let mut open = engine.cell(self.open) as usize;
        loop {
            let (before, mut place) = (open, 0);
            while place < open {
                let item = self.item(engine, place);
                if !engine.is_fixed(item.var) {
                    place += 1;
                    continue;
                }
                open -= 1;
                engine.cells_mut().swap(self.order + place, self.order + open);
                let value = engine.min(item.var) + item.offset;
                let closed = if engine.has_bitset(item.var) { 0..0 } else { open + 1..self.items.len() };
                let reason = engine.record([item.var.is(engine.min(item.var))]);
                for other in (0..open).chain(closed) {
                    let other = self.item(engine, other);
                    engine.remove(other.var, value - other.offset, reason)?;
                }
            }
            if open == before {
                engine.set_cell(self.open, open as u64);
                return Ok(if open <= usize::from(self.all_have_bitsets) { Status::Entailed } else { Status::Settled });
            }
        }
    }
}
