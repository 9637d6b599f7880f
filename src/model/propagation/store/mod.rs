//! The current domains, and the trail that takes changes back.

mod narrowing;
mod reading;

use std::sync::Arc;

use crate::model::{Domain, IntVar, Value};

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
    /// Adds the next variable, with a bitset if `with_holes`.
    pub fn add_var(&mut self, domain: &Domain, with_holes: bool) -> IntVar {
        let (min, max) = (domain.min(), domain.max());
        let (shape, place, bits) = if with_holes && max - min < 64 {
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
        var
    }

    /// Every variable, in the order added.
    pub fn vars(&self) -> impl ExactSizeIterator<Item = IntVar> + Clone + use<> {
        (0..self.slots.len()).map(IntVar::from_index)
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

    /// Takes on another store's domains and cells. Both must be at the root.
    pub fn copy_from(&mut self, other: &Self) {
        debug_assert!(self.levels.is_empty() && other.levels.is_empty() && other.changed.is_empty());
        self.slots.clone_from(&other.slots);
        self.cells.clone_from(&other.cells);
        self.lists.clone_from(&other.lists);
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Slot>() * (self.slots.len() + self.slot_trail.len())
            + 8 * self.cells.len()
            + 16 * self.cell_trail.len()
    }

    pub fn level(&self) -> usize {
        self.levels.len()
    }

    #[inline]
    pub fn push_level(&mut self) {
        debug_assert!(self.changed.is_empty(), "a level starts when every change has been announced");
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
