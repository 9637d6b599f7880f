//! Boolean literals, as clauses hold them.

use std::ops::Not;

/// Twice an atom's number, plus one for its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Code(pub u32);

impl Code {
    /// Atom 0 is always true.
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    #[inline]
    pub fn new(atom: usize, truth: bool) -> Self {
        Self(2 * atom as u32 + u32::from(!truth))
    }

    #[inline]
    pub fn atom(self) -> usize {
        self.index() / 2
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Whether it is the atom itself, and not its negation.
    #[inline]
    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }
}

impl Not for Code {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}
