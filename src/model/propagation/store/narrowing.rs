//! Narrowing domains. After a call fails, the level must be left.

use super::{ANY, Conflict, Events, FIXED, MAX, MIN, Narrowed, Shape, Slot, Store};
use crate::model::propagation::bits::{above, below};
use crate::model::{IntVar, Lit, Test, Value};

impl Store {
    /// Keeps the values of a one-word domain that are in `mask`.
    #[inline]
    pub fn keep_word(&mut self, var: IntVar, mask: u64) -> Narrowed {
        let slot = &self.slots[var.index()];
        let bits = slot.bits & mask;
        if bits == 0 {
            return Err(Conflict);
        }
        if bits != slot.bits {
            let (low, high) = (Value::from(bits.trailing_zeros()), Value::from(bits.ilog2()));
            self.update(var, slot.base + low, slot.base + high, bits);
        }
        Ok(())
    }

    #[inline]
    pub fn set_min(&mut self, var: IntVar, min: Value) -> Narrowed {
        if min <= self.min(var) { Ok(()) } else { self.tighten(var, min, self.max(var)) }
    }

    #[inline]
    pub fn set_max(&mut self, var: IntVar, max: Value) -> Narrowed {
        if max >= self.max(var) { Ok(()) } else { self.tighten(var, self.min(var), max) }
    }

    #[inline]
    pub fn set_bounds(&mut self, var: IntVar, min: Value, max: Value) -> Narrowed {
        let (low, high) = self.bounds(var);
        if min <= low && max >= high { Ok(()) } else { self.tighten(var, min.max(low), max.min(high)) }
    }

    #[inline]
    pub fn assign(&mut self, var: IntVar, value: Value) -> Narrowed {
        self.set_bounds(var, value, value)
    }

    /// Removes a value, unless it lies strictly inside a domain that has no bitset.
    #[inline]
    pub fn remove(&mut self, var: IntVar, value: Value) -> Narrowed {
        let slot = &self.slots[var.index()];
        if slot.shape == Shape::Word {
            let bit = value.wrapping_sub(slot.base) as u64;
            return self.keep_word(var, !(u64::from(bit < 64) << (bit % 64)));
        }
        if self.contains(var, value) { self.remove_present(var, value) } else { Ok(()) }
    }

    /// Keeps the values that `mask` gives for the 64 from each start. A domain with no bitset is left alone.
    #[inline]
    pub fn keep(&mut self, var: IntVar, mask: impl Fn(&Self, Value) -> u64) -> Narrowed {
        let Slot { min, max, base, place, shape, .. } = self.slots[var.index()];
        match shape {
            Shape::Word => return self.keep_word(var, mask(self, base)),
            Shape::Range | Shape::List => return Ok(()),
            Shape::Words => {}
        }
        let (low, high) = ((min - base) as usize, (max - base) as usize);
        let (mut min, mut max, mut size, mut narrowed) = (Value::MAX, Value::MIN, 0, false);
        for word in low / 64..high / 64 + 1 {
            let (cell, start) = (place as usize + word, base + 64 * word as Value);
            let within =
                if word == low / 64 { above(low) } else { !0 } & if word == high / 64 { below(high) } else { !0 };
            let old = self.cells[cell] & within;
            let new = old & mask(self, start);
            if new != old {
                self.set_cell(cell, new);
                narrowed = true;
            }
            if new != 0 {
                (min, max) = (min.min(start + Value::from(new.trailing_zeros())), start + Value::from(new.ilog2()));
                size += u64::from(new.count_ones());
            }
        }
        if size == 0 {
            return Err(Conflict);
        }
        if narrowed {
            self.update(var, min, max, size);
        }
        Ok(())
    }

    /// Makes the literal true, as far as [`remove`](Self::remove) can.
    #[inline]
    pub fn enforce(&mut self, lit: Lit) -> Narrowed {
        match lit.test {
            Test::Is => self.assign(lit.var, lit.value),
            Test::IsNot => self.remove(lit.var, lit.value),
            Test::AtMost => self.set_max(lit.var, lit.value),
            Test::Above => self.set_min(lit.var, lit.value.saturating_add(1)),
        }
    }

    /// Removes a value from a domain of more than a word.
    fn remove_present(&mut self, var: IntVar, value: Value) -> Narrowed {
        let Slot { min, max, bits, base, place, shape, .. } = self.slots[var.index()];
        let bit = (value - base) as usize;
        match shape {
            _ if value == min => return self.tighten(var, min + 1, max),
            _ if value == max => return self.tighten(var, min, max - 1),
            Shape::Words => {
                let cell = place as usize + bit / 64;
                self.set_cell(cell, self.cells[cell] & !(1 << (bit % 64)));
                self.update(var, min, max, bits - 1);
            }
            _ => {}
        }
        Ok(())
    }

    /// Moves to bounds of which neither is looser and one is tighter.
    fn tighten(&mut self, var: IntVar, min: Value, max: Value) -> Narrowed {
        if min > max {
            return Err(Conflict);
        }
        let slot = &self.slots[var.index()];
        if slot.shape == Shape::Word {
            return self.keep_word(var, above((min - slot.base) as usize) & below((max - slot.base) as usize));
        }
        let (min, max) = (self.next_value(var, min), self.previous_value(var, max));
        if min > max {
            return Err(Conflict);
        }
        let size = if slot.shape == Shape::Words { self.count_between(slot, min, max) } else { 0 };
        self.update(var, min, max, size);
        Ok(())
    }

    #[inline]
    fn update(&mut self, var: IntVar, min: Value, max: Value, bits: u64) {
        let level = self.levels.len() as u32;
        let slot = &mut self.slots[var.index()];
        debug_assert!(slot.min <= min && min <= max && max <= slot.max, "a domain only shrinks, and is never empty");
        debug_assert!(slot.saved_at <= level, "a slot is restored when the level that saved it is left");
        if slot.saved_at != level {
            self.slot_trail.push(*slot);
            slot.saved_at = level;
        }
        if slot.events == 0 {
            self.changed.push(var);
        }
        let when = |happened: bool, event: Events| Events::from(happened) * event;
        slot.events |= ANY | when(min != slot.min, MIN) | when(max != slot.max, MAX) | when(min == max, FIXED);
        (slot.min, slot.max, slot.bits) = (min, max, bits);
    }

    /// Takes a variable that has changed, with what happened to it.
    #[inline]
    pub fn next_change(&mut self) -> Option<(IntVar, Events)> {
        self.changed.pop().map(|var| (var, std::mem::take(&mut self.slots[var.index()].events)))
    }
}
