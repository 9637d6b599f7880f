//! The other direction of all-different: there must be a value for each item.

use crate::model::propagation::{ANY, Engine, Events, Lazy, Narrowed, Past, Propagator, Status, Store};
use crate::model::{IntVar, Lit, Shifted, Value};

/// Fails when the open items have too few values between them. When they have just enough, every value is needed,
/// so one with a single place left goes there.
pub struct Pigeonhole {
    items: Vec<Shifted>,
    /// The least value of any item.
    origin: Value,
    /// How many values there are from the least to the greatest, and how many words they fill.
    span: usize,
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
        let this =
            Self { items: items.to_vec(), origin, span: span as usize + 1, words, seen: store.add_cells(2 * words, 0) };
        let mut all = vec![0; words];
        let open = items.iter().filter(|item| !store.is_fixed(item.var));
        for &item in open.clone() {
            this.windows(store, item).for_each(|(word, start)| all[word] |= store.window(item.var, start));
        }
        let (open, values) = (open.count(), all.iter().map(|word| word.count_ones() as usize).sum());
        is_tight(open, values).then_some(this)
    }

    /// The words that an item's values lie in, each with the variable's value at bit 0.
    fn windows(&self, store: &Store, item: Shifted) -> impl Iterator<Item = (usize, Value)> + use<> {
        let (start, (min, max)) = (self.origin - item.offset, store.bounds(item.var));
        ((min - start) as usize / 64..(max - start) as usize / 64 + 1)
            .map(move |word| (word, start + 64 * word as Value))
    }

    /// Fills the scratch cells, and counts the open items and their values.
    fn survey(&self, engine: &mut impl Engine) -> (usize, usize) {
        engine.cells_mut()[self.seen..][..2 * self.words].fill(0);
        let mut open = 0;
        for &item in &self.items {
            if !engine.is_fixed(item.var) {
                open += 1;
                for (word, start) in self.windows(engine, item) {
                    let bits = engine.window(item.var, start);
                    let seen = &mut engine.cells_mut()[self.seen + 2 * word..][..2];
                    seen[1] |= seen[0] & bits;
                    seen[0] |= bits;
                }
            }
        }
        (open, (0..self.words).map(|word| engine.cell(self.seen + 2 * word).count_ones() as usize).sum())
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

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        let (open, values) = self.survey(engine);
        if values < open {
            return Err(engine.fail(Lazy(0)));
        }
        if open <= 1 {
            return Ok(Status::Entailed);
        }
        if values == open && (0..self.words).any(|word| self.lonely(engine, word) != 0) {
            for (index, &item) in (0..).zip(&self.items) {
                for (word, start) in self.windows(engine, item) {
                    let needed = engine.window(item.var, start) & self.lonely(engine, word);
                    if needed != 0 {
                        engine.assign(item.var, start + Value::from(needed.trailing_zeros()), Lazy(index))?;
                    }
                }
            }
        }
        Ok(Status::Unsettled)
    }

    fn explain(&self, lit: Option<Lit>, tag: u32, past: &impl Past, why: &mut Vec<Lit>) {
        let own = |index: usize| lit.filter(|_| index == tag as usize);
        let needed = lit.map(|lit| lit.value + self.items[tag as usize].offset);
        let first_values = |item: &Shifted| past.root().values(item.var);
        // The items have no more values between them than they number. Often they never had.
        let (mut was_left, never_had) = (vec![false; 64 * self.words], self.span == self.items.len() && lit.is_some());
        for item in self.items.iter().filter(|_| !never_had) {
            for value in first_values(item).filter(|&value| past.contains(item.var, value)) {
                was_left[(value + item.offset - self.origin) as usize] = true;
            }
        }
        for (index, item) in self.items.iter().enumerate() {
            if let Some(needed) = needed.filter(|_| own(index).is_none()) {
                why.push(item.var.is_not(needed - item.offset));
            }
            if !never_had {
                let is_outside = |&value: &Value| {
                    Some(value + item.offset) != needed && !was_left[(value + item.offset - self.origin) as usize]
                };
                why.extend(first_values(item).filter(is_outside).map(|value| item.var.is_not(value)));
            }
        }
    }

    fn cost(&self) -> Option<usize> {
        Some(self.items.len() * (self.words + 1))
    }
}
