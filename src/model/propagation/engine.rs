//! A search, as a propagator sees it.

use std::ops::{Deref, DerefMut};

use super::{Conflict, Narrowed, Reason, Recorded, Store};
use crate::model::{IntVar, Lit, Value};

/// A [`Store`] that is narrowed only for a reason. A change shows at once, and only in the variable that it names.
/// A propagator must return as soon as a call fails.
pub trait Engine: Deref<Target = Store> {
    /// Makes the literal true, unless that would make a hole in a domain that has no bitset.
    fn enforce(&mut self, lit: Lit, reason: impl Reason) -> Narrowed;

    fn set_min(&mut self, var: IntVar, min: Value, reason: impl Reason) -> Narrowed;

    fn set_max(&mut self, var: IntVar, max: Value, reason: impl Reason) -> Narrowed;

    /// Sets the least value and then the greatest.
    fn set_bounds(&mut self, var: IntVar, min: Value, max: Value, reason: impl Reason + Copy) -> Narrowed;

    /// Removes, one by one, the values of a one-word domain that are not in `mask`.
    fn keep_word(&mut self, var: IntVar, mask: u64, reason: impl Reason) -> Narrowed;

    /// Likewise, where `mask` is given for the 64 values from each start. A domain with no bitset is left alone.
    fn keep(&mut self, var: IntVar, mask: impl Fn(&Store, Value) -> u64, reason: impl Reason) -> Narrowed;

    /// Says that the constraint cannot hold.
    fn fail(&mut self, reason: impl Reason) -> Conflict;

    /// Works a reason out once, for many inferences.
    fn record(&mut self, reason: impl Reason) -> Recorded;

    /// See [`Store::set_cell`].
    fn set_cell(&mut self, cell: usize, content: u64);

    /// See [`Store::cells_mut`].
    fn cells_mut(&mut self) -> &mut [u64];

    #[inline]
    fn assign(&mut self, var: IntVar, value: Value, reason: impl Reason) -> Narrowed {
        self.enforce(var.is(value), reason)
    }

    /// Removes a value, unless it lies strictly inside a domain that has no bitset.
    #[inline]
    fn remove(&mut self, var: IntVar, value: Value, reason: impl Reason) -> Narrowed {
        self.enforce(var.is_not(value), reason)
    }
}

/// The engine that ignores reasons.
#[derive(Clone)]
pub struct Plain(pub Store);

impl Deref for Plain {
    type Target = Store;

    #[inline]
    fn deref(&self) -> &Store {
        &self.0
    }
}

impl DerefMut for Plain {
    #[inline]
    fn deref_mut(&mut self) -> &mut Store {
        &mut self.0
    }
}

impl Engine for Plain {
    #[inline(always)]
    fn enforce(&mut self, lit: Lit, _: impl Reason) -> Narrowed {
        self.0.enforce(lit)
    }

    #[inline]
    fn set_min(&mut self, var: IntVar, min: Value, _: impl Reason) -> Narrowed {
        self.0.set_min(var, min)
    }

    #[inline]
    fn set_max(&mut self, var: IntVar, max: Value, _: impl Reason) -> Narrowed {
        self.0.set_max(var, max)
    }

    #[inline]
    fn set_bounds(&mut self, var: IntVar, min: Value, max: Value, _: impl Reason) -> Narrowed {
        self.0.set_bounds(var, min, max)
    }

    #[inline]
    fn keep_word(&mut self, var: IntVar, mask: u64, _: impl Reason) -> Narrowed {
        self.0.keep_word(var, mask)
    }

    #[inline]
    fn keep(&mut self, var: IntVar, mask: impl Fn(&Store, Value) -> u64, _: impl Reason) -> Narrowed {
        self.0.keep(var, mask)
    }

    #[inline]
    fn fail(&mut self, _: impl Reason) -> Conflict {
        Conflict
    }

    #[inline]
    fn record(&mut self, _: impl Reason) -> Recorded {
        Recorded::Listed { start: 0, end: 0 }
    }

    #[inline]
    fn set_cell(&mut self, cell: usize, content: u64) {
        self.0.set_cell(cell, content);
    }

    #[inline]
    fn cells_mut(&mut self) -> &mut [u64] {
        self.0.cells_mut()
    }

    #[inline]
    fn assign(&mut self, var: IntVar, value: Value, _: impl Reason) -> Narrowed {
        self.0.assign(var, value)
    }

    #[inline]
    fn remove(&mut self, var: IntVar, value: Value, _: impl Reason) -> Narrowed {
        self.0.remove(var, value)
    }
}
