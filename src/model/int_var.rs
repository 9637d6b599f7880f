//! A variable: its number, and the model that made it.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::num::NonZero;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

/// Marks the variables of a model and its clones. Marks come round again only after 65,535 other models.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Mark(NonZero<u16>);

impl Default for Mark {
    fn default() -> Self {
        static MADE: AtomicU16 = AtomicU16::new(0);
        Self(NonZero::<u16>::MIN.saturating_add(MADE.fetch_add(1, Relaxed) % u16::MAX))
    }
}

/// An integer variable of a [`Model`](super::Model). A Boolean is one that ranges over 0 and 1.
// Packed, so that the mark fits in the padding of a literal or a term. Only the index is compared.
#[derive(Clone, Copy, Eq)]
#[repr(C, packed(2))]
pub struct IntVar {
    index: u32,
    mark: Option<Mark>,
}

impl IntVar {
    /// The variable that was made `index`-th, from 0, in whichever model it is used.
    pub fn from_index(index: usize) -> Self {
        Self { index: index as u32, mark: None }
    }

    /// The variable's place in a full assignment.
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }

    pub(super) fn marked(index: usize, mark: Mark) -> Self {
        Self { index: index as u32, mark: Some(mark) }
    }

    pub(super) fn may_belong_to(self, mark: Mark) -> bool {
        self.mark.is_none_or(|own| own == mark)
    }
}

impl PartialEq for IntVar {
    fn eq(&self, other: &Self) -> bool {
        self.index() == other.index()
    }
}

impl Ord for IntVar {
    fn cmp(&self, other: &Self) -> Ordering {
        self.index().cmp(&other.index())
    }
}

impl PartialOrd for IntVar {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for IntVar {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.index);
    }
}

impl fmt::Debug for IntVar {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "x{}", self.index())
    }
}
