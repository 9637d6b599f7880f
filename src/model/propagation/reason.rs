//! Why a propagator removed a value.

use super::Store;
use crate::model::Lit;

/// Literals that are all true now, and that imply an inference together with the constraint. The fewer and the weaker
/// they are, the more a search learns. Those that were true from the start may be left out.
///
/// It is an array or slice of literals, a closure wrapped in [`because`], a [`Lazy`] tag, or a [`Recorded`] reason.
pub trait Reason {
    /// Appends its literals, if it has any yet, to those of earlier reasons.
    fn record(self, store: &Store, lits: &mut Vec<Lit>) -> Recorded;
}

/// A reason in the form that an engine keeps. It may be given many times in one run of a propagator.
#[derive(Clone, Copy, Debug)]
pub enum Recorded {
    Listed { start: u32, end: u32 },
    Lazy { tag: u32 },
}

/// A promise that [`Propagator::explain`](super::Propagator::explain) will give the literals when it is shown this tag.
/// Few inferences take part in a conflict, so this pays for any reason that takes a loop to work out.
#[derive(Clone, Copy)]
pub struct Lazy(pub u32);

struct Because<F>(F);

/// The literals that `list` appends. It is called only if the engine learns and the inference is news.
pub fn because(list: impl FnOnce(&Store, &mut Vec<Lit>)) -> impl Reason {
    Because(list)
}

impl<F: FnOnce(&Store, &mut Vec<Lit>)> Reason for Because<F> {
    #[inline]
    fn record(self, store: &Store, lits: &mut Vec<Lit>) -> Recorded {
        let start = lits.len() as u32;
        self.0(store, lits);
        Recorded::Listed { start, end: lits.len() as u32 }
    }
}

impl Reason for &[Lit] {
    #[inline]
    fn record(self, store: &Store, lits: &mut Vec<Lit>) -> Recorded {
        because(|_, lits| lits.extend_from_slice(self)).record(store, lits)
    }
}

impl<const N: usize> Reason for [Lit; N] {
    #[inline]
    fn record(self, store: &Store, lits: &mut Vec<Lit>) -> Recorded {
        self.as_slice().record(store, lits)
    }
}

impl Reason for Lazy {
    #[inline]
    fn record(self, _: &Store, _: &mut Vec<Lit>) -> Recorded {
        Recorded::Lazy { tag: self.0 }
    }
}

impl Reason for Recorded {
    #[inline]
    fn record(self, _: &Store, _: &mut Vec<Lit>) -> Recorded {
        self
    }
}
