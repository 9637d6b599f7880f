//! The current domains, and the trail that takes changes back.

use std::sync::Arc;

use super::bits::{above, below, ones, shifted_down};
use crate::model::{Domain, IntVar, Lit, Test, Value};

/// A domain became empty, or a constraint cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict;

/// The result of narrowing domains.
pub type Narrowed<T = ()> = Result<T, Conflict>;

/// A set of the things that can happen to a domain.
pub type Events = u8;
/// The least value rose.
pub const MIN: Events = 1;
/// The greatest value fell.
pub const MAX: Events = 2;
/// One value is left.
pub const FIXED: Events = 4;
/// Some value went.
pub const ANY: Events = 8;

/// How a domain is held.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    /// In `Slot::bits`.
    Word,
    /// In the cells from `Slot::place` on. Bits outside the bounds mean nothing, and `Slot::bits` is the size.
    Words,
    /// As bounds alone, so a value between them cannot be removed.
    Range,
    /// As bounds within the list numbered `Slot::place`.
    List,
}

#[derive(Clone, Copy)]
struct Slot {
    min: Value,
    max: Value,
    bits: u64,
    /// The value of bit 0.
    base: Value,
    var: IntVar,
    place: u32,
    /// The last level that has this slot on the trail.
    saved_at: u32,
    shape: Shape,
    /// What has happened since the propagators were last told.
    events: Events,
}

/// The domains, and the words ("cells") in which propagators keep their state. No domain is ever empty.
#[derive(Clone, Default)]
pub struct Store {
    slots: Vec<Slot>,
    lists: Arc<Vec<Domain>>,
    cells: Vec<u64>,
    slot_trail: Vec<Slot>,
    cell_trail: Vec<(usize, u64)>,
    /// The lengths of both trails at the start of each level.
    levels: Vec<(usize, usize)>,
    changed: Vec<IntVar>,
}

/// Building.
impl Store {
    /// Adds the next variable. One that spans more than a word gets a bitset only if `with_holes`.
    pub fn add_var(&mut self, domain: &Domain, with_holes: bool) {
        let (min, max) = (domain.min(), domain.max());
        let (shape, place, bits) = if max - min < 64 {
            (Shape::Word, 0, domain.values().fold(0, |bits, value| bits | 1 << (value - min)))
        } else if with_holes {
            let place = self.add_cells((max - min) as usize / 64 + 1, if domain.is_range() { !0 } else { 0 });
            if !domain.is_range() {
                for bit in domain.values().map(|value| (value - min) as usize) {
                    self.cells[place + bit / 64] |= 1 << (bit % 64);
                }
            }
            (Shape::Words, place, domain.size())
        } else if domain.is_range() {
            (Shape::Range, 0, 0)
        } else {
            Arc::make_mut(&mut self.lists).push(domain.clone());
            (Shape::List, self.lists.len() - 1, 0)
        };
        let var = IntVar::from_index(self.slots.len());
        self.slots.push(Slot { min, max, bits, base: min, var, place: place as u32, saved_at: 0, shape, events: 0 });
    }

    /// Adds `count` cells and returns the first one's number.
    pub fn add_cells(&mut self, count: usize, content: u64) -> usize {
        self.cells.resize(self.cells.len() + count, content);
        self.cells.len() - count
    }

    /// Adds cells that hold 0, 1, 2 and so on, as a sparse set starts.
    pub fn add_numbered_cells(&mut self, count: usize) -> usize {
        self.cells.extend(0..count as u64);
        self.cells.len() - count
    }
}

/// Reading domains.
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
    fn count_between(&self, slot: &Slot, low: Value, high: Value) -> u64 {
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

/// Narrowing domains. After a call fails, the level must be left.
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

/// Cells and levels.
impl Store {
    #[inline]
    pub fn cell(&self, cell: usize) -> u64 {
        self.cells[cell]
    }

    /// The 64 bits from this one on, if the cells are read as one long row of bits.
    #[inline]
    pub fn bits_from(&self, bit: usize) -> u64 {
        let words = &self.cells[bit / 64..][..2];
        ((u128::from(words[1]) << 64 | u128::from(words[0])) >> (bit % 64)) as u64
    }

    /// Writes a cell until the level is left.
    #[inline]
    pub fn set_cell(&mut self, cell: usize, content: u64) {
        let old = std::mem::replace(&mut self.cells[cell], content);
        self.cell_trail.push((cell, old));
    }

    /// The cells, for writes that need not be taken back: scratch space, hints, the order of a sparse set.
    #[inline]
    pub fn cells_mut(&mut self) -> &mut [u64] {
        &mut self.cells
    }

    pub fn level(&self) -> usize {
        self.levels.len()
    }

    #[inline]
    pub fn push_level(&mut self) {
        self.levels.push((self.slot_trail.len(), self.cell_trail.len()));
    }

    /// Takes back every change since the matching [`push_level`](Self::push_level).
    #[inline]
    pub fn pop_level(&mut self) {
        while self.next_change().is_some() {}
        let (slots, cells) = self.levels.pop().expect("a level was pushed");
        for slot in self.slot_trail.drain(slots..) {
            self.slots[slot.var.index()] = Slot { events: 0, ..slot };
        }
        for (cell, content) in self.cell_trail.drain(cells..).rev() {
            self.cells[cell] = content;
        }
    }
}
