//! The other direction of all-different: there must be a value for each item.

use super::{Propagator, Status};
use crate::backend::backtrack::store::{ANY, Conflict, Events, Narrowed, Store};
use crate::model::{IntVar, Shifted, Value};

/// Fails when the open items have too few values between them. When they have just enough, every value is needed,
/// so one with a single place left goes there.
pub struct Pigeonhole {
    items: Vec<Shifted>,
    /// The least value of any item.
    origin: Value,
    words: usize,
    /// Scratch cells, two for each word: the values that one item or more can take, and those that two or more can.
    seen: usize,
}

impl Pigeonhole {
    /// `None` if the items have so many values that counting them would seldom tell.
    pub fn new(items: &[Shifted], store: &mut Store) -> Option<Self> {
        let origin = items.iter().map(|item| store.min(item.var) + item.offset).min()?;
        let span = items.iter().map(|item| store.max(item.var) + item.offset).max()? - origin;
        if span > 64 * items.len() as Value || items.iter().any(|item| !store.has_bitset(item.var)) {
            return None;
        }
        let words = span as usize / 64 + 1;
        let this = Self { items: items.to_vec(), origin, words, seen: store.add_cells(2 * words, 0) };
        let (open, values) = this.survey(store);
        is_tight(open, values).then_some(this)
    }

    /// The words that an item's values lie in, each with the variable's value at bit 0.
    fn windows(&self, store: &Store, item: Shifted) -> impl Iterator<Item = (usize, Value)> + use<> {
        let (start, (min, max)) = (self.origin - item.offset, store.bounds(item.var));
        ((min - start) as usize / 64..(max - start) as usize / 64 + 1)
            .map(move |word| (word, start + 64 * word as Value))
    }

    /// Fills the scratch cells, and counts the open items and their values.
    fn survey(&self, store: &mut Store) -> (usize, usize) {
        store.cells_mut()[self.seen..][..2 * self.words].fill(0);
        let mut open = 0;
        for &item in &self.items {
            if !store.is_fixed(item.var) {
                open += 1;
                for (word, start) in self.windows(store, item) {
                    let bits = store.window(item.var, start);
                    let seen = &mut store.cells_mut()[self.seen + 2 * word..][..2];
                    seen[1] |= seen[0] & bits;
                    seen[0] |= bits;
                }
            }
        }
        (open, (0..self.words).map(|word| store.cell(self.seen + 2 * word).count_ones() as usize).sum())
    }

    fn lonely(&self, store: &Store, word: usize) -> u64 {
        store.cell(self.seen + 2 * word) & !store.cell(self.seen + 2 * word + 1)
    }
}

/// Whether there are few enough spare values that it pays to count them after every change.
pub fn is_tight(items: usize, values: usize) -> bool {
    values <= items + items / 4
}

impl Propagator for Pigeonhole {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        self.items.iter().map(|item| (item.var, ANY)).collect()
    }

    fn propagate(&self, store: &mut Store) -> Narrowed<Status> {
        let (open, values) = self.survey(store);
        if values < open {
            return Err(Conflict);
        }
        if open <= 1 {
            return Ok(Status::Entailed);
        }
        if values == open && (0..self.words).any(|word| self.lonely(store, word) != 0) {
            for &item in &self.items {
                for (word, start) in self.windows(store, item) {
                    let needed = store.window(item.var, start) & self.lonely(store, word);
                    if needed != 0 {
                        store.assign(item.var, start + Value::from(needed.trailing_zeros()))?;
                    }
                }
            }
        }
        Ok(Status::Unsettled)
    }

    fn cost(&self) -> Option<usize> {
        Some(self.items.len() * (self.words + 1))
    }
}
