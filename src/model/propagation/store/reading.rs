//! Reading domains.

use super::{Shape, Slot, Store};
use crate::model::propagation::bits::{above, below, ones, shifted_down};
use crate::model::{Domain, IntVar, Lit, Test, Value};

impl Store {
    #[inline]
    pub fn min(&self, var: IntVar) -> Value {
        self.slots[var.index()].min
    }

    #[inline]
    pub fn max(&self, var: IntVar) -> Value {
        self.slots[var.index()].max
    }

    #[inline]
    pub fn bounds(&self, var: IntVar) -> (Value, Value) {
        let slot = &self.slots[var.index()];
        (slot.min, slot.max)
    }

    #[inline]
    pub fn is_fixed(&self, var: IntVar) -> bool {
        let slot = &self.slots[var.index()];
        slot.min == slot.max
    }

    /// Whether any value can be removed, and not just the least and the greatest.
    #[inline]
    pub fn has_bitset(&self, var: IntVar) -> bool {
        matches!(self.slots[var.index()].shape, Shape::Word | Shape::Words)
    }

    /// The value of bit 0, if the domain is held in one word.
    pub fn word_base(&self, var: IntVar) -> Option<Value> {
        let slot = &self.slots[var.index()];
        (slot.shape == Shape::Word).then_some(slot.base)
    }

    /// The domain of a variable that has a [`word_base`](Self::word_base).
    #[inline]
    pub fn word(&self, var: IntVar) -> u64 {
        self.slots[var.index()].bits
    }

    #[inline]
    pub fn size(&self, var: IntVar) -> u64 {
        let slot = &self.slots[var.index()];
        match slot.shape {
            Shape::Word => slot.bits.count_ones().into(),
            Shape::Words => slot.bits,
            Shape::Range => slot.max.abs_diff(slot.min) + 1,
            Shape::List => self.list(slot).rank(slot.max) - self.list(slot).rank(slot.min) + 1,
        }
    }

    #[inline]
    pub fn contains(&self, var: IntVar, value: Value) -> bool {
        let slot = &self.slots[var.index()];
        (slot.min..=slot.max).contains(&value) && {
            let bit = (value - slot.base) as usize;
            match slot.shape {
                Shape::Word => slot.bits >> bit & 1 != 0,
                Shape::Words => self.cells[slot.place as usize + bit / 64] >> (bit % 64) & 1 != 0,
                Shape::Range => true,
                Shape::List => self.list(slot).contains(value),
            }
        }
    }

    /// Which of the 64 values from `start` on are in the domain.
    #[inline]
    pub fn window(&self, var: IntVar, start: Value) -> u64 {
        let slot = &self.slots[var.index()];
        if slot.shape == Shape::Word {
            return shifted_down(slot.bits, start - slot.base);
        }
        let within = shifted_down(!0, (start - slot.min).min(0)) & shifted_down(!0, (start + 63 - slot.max).max(0));
        match slot.shape {
            Shape::Words if within != 0 => {
                let (word, bit) = ((start - slot.base) >> 6, (start - slot.base) & 63);
                // A word beyond either end belongs to someone else, but `within` masks it.
                let cell = |word| self.cells.get((i64::from(slot.place) + word) as usize).copied().unwrap_or(0);
                (cell(word) >> bit | cell(word + 1) << 1 << (63 - bit)) & within
            }
            Shape::List => {
                ones(within).filter(|&bit| self.contains(var, start + bit)).fold(0, |bits, bit| bits | 1 << bit)
            }
            _ => within,
        }
    }

    /// The least value from `value` on. `value` must be within the bounds.
    #[inline]
    pub fn next_value(&self, var: IntVar, value: Value) -> Value {
        let slot = &self.slots[var.index()];
        let bit = (value - slot.base) as usize;
        match slot.shape {
            Shape::Word => value + Value::from((slot.bits >> bit).trailing_zeros()),
            Shape::Words => {
                let (words, mut index) = (&self.cells[slot.place as usize..], bit / 64);
                let mut word = words[index] & above(bit);
                while word == 0 {
                    index += 1;
                    word = words[index];
                }
                slot.base + index as Value * 64 + Value::from(word.trailing_zeros())
            }
            Shape::Range => value,
            Shape::List => self.list(slot).nth(self.list(slot).rank(value)),
        }
    }

    /// The greatest value up to `value`. `value` must be within the bounds.
    #[inline]
    pub fn previous_value(&self, var: IntVar, value: Value) -> Value {
        let slot = &self.slots[var.index()];
        let bit = (value - slot.base) as usize;
        match slot.shape {
            Shape::Word => value - Value::from((slot.bits << (63 - bit)).leading_zeros()),
            Shape::Words => {
                let (words, mut index) = (&self.cells[slot.place as usize..], bit / 64);
                let mut word = words[index] & below(bit);
                while word == 0 {
                    index -= 1;
                    word = words[index];
                }
                slot.base + index as Value * 64 + 63 - Value::from(word.leading_zeros())
            }
            Shape::Range => value,
            Shape::List => self.list(slot).nth(self.list(slot).rank(value + 1) - 1),
        }
    }

    /// The values in rising order.
    pub fn values(&self, var: IntVar) -> impl Iterator<Item = Value> + Clone {
        let (min, max) = self.bounds(var);
        std::iter::successors(Some(min), move |&value| (value < max).then(|| self.next_value(var, value + 1)))
    }

    /// Whether the literal holds for every value left, for none, or (`None`) for some.
    #[inline]
    pub fn truth(&self, lit: Lit) -> Option<bool> {
        let (min, max) = self.bounds(lit.var);
        let (always, never) = match lit.test {
            Test::Is | Test::IsNot => (min == max && min == lit.value, !self.contains(lit.var, lit.value)),
            Test::AtMost | Test::Above => (max <= lit.value, min > lit.value),
        };
        (always || never).then_some(always == matches!(lit.test, Test::Is | Test::AtMost))
    }

    fn list(&self, slot: &Slot) -> &Domain {
        &self.lists[slot.place as usize]
    }

    /// How many bits of a many-word domain are set, from one value to another within its bounds.
    #[inline]
    pub(super) fn count_between(&self, slot: &Slot, low: Value, high: Value) -> u64 {
        let (low, high) = ((low - slot.base) as usize, (high - slot.base) as usize);
        let words = &self.cells[slot.place as usize..];
        let (mut count, mut word) = (0, words[low / 64] & above(low));
        for &next in &words[low / 64 + 1..high / 64 + 1] {
            count += word.count_ones();
            word = next;
        }
        (count + (word & below(high)).count_ones()).into()
    }
}
