//! All-different when every value fits in one word: both directions in a single pass.

use super::is_tight;
use crate::model::propagation::bits::{below, is_single, ones};
use crate::model::propagation::{ANY, Engine, Events, FIXED, Lazy, Narrowed, Past, Propagator, Status, Store};
use crate::model::{IntVar, Lit, Shifted, Value};

/// The low bit of a tag says that a value was needed, and not taken. The others are the item's number.
const NEEDED: u32 = 1;

pub struct AllDifferentWord {
    /// Each item's variable, and how far its word is shifted to line up with the others.
    items: Vec<(IntVar, u32)>,
    /// The cell with the set of items whose values have not been taken from the others.
    open: usize,
    is_tight: bool,
    /// Whether a variable is in two items, so that narrowing one narrows the other.
    has_repeats: bool,
}

impl AllDifferentWord {
    /// `None` if the items or their values do not fit in a word.
    pub fn new(items: &[Shifted], store: &mut Store) -> Option<Self> {
        let starts: Vec<_> =
            items.iter().map(|item| Some(store.word_base(item.var)? + item.offset)).collect::<Option<_>>()?;
        let origin = *starts.iter().min()?;
        if items.len() > 64 || items.iter().any(|item| store.max(item.var) + item.offset - origin >= 64) {
            return None;
        }
        let items: Vec<_> = items.iter().zip(starts).map(|(item, start)| (item.var, (start - origin) as u32)).collect();
        let values = items.iter().fold(0, |values, &(var, shift)| values | store.word(var) << shift);
        Some(Self {
            open: store.add_cells(1, below(items.len() - 1)),
            is_tight: is_tight(items.len(), values.count_ones() as usize),
            has_repeats: (1..items.len()).any(|end| items[..end].iter().any(|item| item.0 == items[end].0)),
            items,
        })
    }

    /// The items, if they are different variables with few values to spare.
    pub fn tight_items(&self) -> Option<&[(IntVar, u32)]> {
        (self.is_tight && !self.has_repeats).then_some(&self.items)
    }
}

impl Propagator for AllDifferentWord {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        self.items.iter().map(|&(var, _)| (var, if self.is_tight { ANY } else { FIXED })).collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        let (mut open, mut taken) = (engine.cell(self.open), 0);
        loop {
            // The values that one open item or more can take, and those that two or more can.
            let (mut once, mut twice, mut count, mut narrowed) = (0, 0, 0, false);
            for index in ones(open) {
                let (var, shift) = self.items[index as usize];
                let mut values = engine.word(var) << shift;
                if values & taken != 0 {
                    values &= !taken;
                    engine.keep_word(var, values >> shift, Lazy(2 * index as u32))?;
                    narrowed = true;
                }
                if is_single(values) {
                    taken |= values;
                    open &= !(1 << index);
                } else {
                    twice |= once & values;
                    once |= values;
                    count += 1;
                }
            }
            if once & taken != 0 || narrowed && self.has_repeats {
                continue;
            }
            let values = once.count_ones();
            if values < count {
                return Err(engine.fail(Lazy(NEEDED)));
            }
            let needed = once & !twice;
            if values > count || needed == 0 {
                if taken != 0 {
                    engine.set_cell(self.open, open);
                }
                return Ok(if count <= 1 { Status::Entailed } else { Status::Settled });
            }
            for index in ones(open) {
                let (var, shift) = self.items[index as usize];
                let own = engine.word(var) & needed >> shift;
                if own != 0 {
                    let value =
                        engine.word_base(var).expect("the domain is one word") + Value::from(own.trailing_zeros());
                    engine.assign(var, value, Lazy(2 * index as u32 + NEEDED))?;
                }
            }
        }
    }

    fn explain(&self, lit: Option<Lit>, tag: u32, past: &impl Past, why: &mut Vec<Lit>) {
        let own = lit.map(|lit| (tag as usize / 2, lit));
        let others = self
            .items
            .iter()
            .enumerate()
            .filter(|&(index, _)| own.is_none_or(|own| own.0 != index))
            .map(|other| *other.1);
        let zero = |(var, shift): (IntVar, u32)| {
            past.root().word_base(var).expect("the domain is one word") - Value::from(shift)
        };
        let bit = own.map(|(index, lit)| lit.value - zero(self.items[index]));
        if let Some(bit) = bit.filter(|_| tag & NEEDED == 0) {
            return why.extend(others.map(|item| item.0.is(zero(item) + bit)).find(|&lit| past.holds(lit)));
        }
        // The items have no more values between them than they number. Often they never had.
        let mut values = self.items.iter().fold(0, |values, &(var, shift)| values | past.root().word(var) << shift);
        if lit.is_none() || values.count_ones() as usize > self.items.len() {
            values = self.items.iter().fold(0, |values, &(var, shift)| values | past.word(var) << shift);
        }
        let needed = bit.map_or(0, |bit| 1 << bit);
        others.for_each(|(var, shift)| past.confine(var, (values & !needed) >> shift, why));
        if let Some((var, shift)) = own.map(|own| self.items[own.0]) {
            past.confine(var, (values | needed) >> shift, why);
        }
    }

    fn scarcest(&self, store: &Store) -> Option<(Lit, u64)> {
        let open = store.cell(self.open);
        if !self.is_tight || is_single(open) {
            return None;
        }
        let mut items = ones(open).map(|index| self.items[index as usize]);
        // The number of places for each value, in binary, with a word for each digit.
        let mut digits = [0_u64; 7];
        for (var, shift) in items.clone() {
            let mut carry = store.word(var) << shift;
            for digit in &mut digits {
                (*digit, carry) = (*digit ^ carry, *digit & carry);
            }
        }
        let mut scarce = digits.iter().fold(0, |values, digit| values | digit);
        if scarce.count_ones() != open.count_ones() {
            return None;
        }
        let mut places = 0;
        for digit in digits.iter().rev() {
            places = 2 * places + u64::from(scarce & !digit == 0);
            scarce &= if scarce & !digit == 0 { !0 } else { !digit };
        }
        let value = scarce.ilog2();
        let (var, shift) = items.find(|&(var, shift)| store.word(var) << shift >> value & 1 != 0)?;
        Some((var.is(store.word_base(var)? + Value::from(value - shift)), places))
    }
}
