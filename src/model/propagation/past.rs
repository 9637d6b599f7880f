//! The domains as they were when an inference was made.

use super::Store;
use super::bits::ones;
use crate::model::{IntVar, Lit, Test, Value};

/// The domains just before one change, with all that the same run of the propagator had already removed.
pub trait Past {
    /// Domains that hold in the whole search. What is true in them needs no place in a reason. Its cells mean nothing.
    fn root(&self) -> &Store;

    fn min(&self, var: IntVar) -> Value;

    fn max(&self, var: IntVar) -> Value;

    fn contains(&self, var: IntVar, value: Value) -> bool;

    /// The variable's value, if it was fixed.
    #[inline]
    fn value(&self, var: IntVar) -> Option<Value> {
        Some(self.min(var)).filter(|&min| min == self.max(var))
    }

    /// Whether the literal held for every value left.
    #[inline]
    fn holds(&self, lit: Lit) -> bool {
        match lit.test {
            Test::Is => self.value(lit.var) == Some(lit.value),
            Test::IsNot => !self.contains(lit.var, lit.value),
            Test::AtMost => self.max(lit.var) <= lit.value,
            Test::Above => self.min(lit.var) > lit.value,
        }
    }

    /// Whether the literal held for every value left, for none, or (`None`) for some.
    #[inline]
    fn truth(&self, lit: Lit) -> Option<bool> {
        if self.holds(lit) { Some(true) } else { self.holds(!lit).then_some(false) }
    }

    /// The domain of a variable that has a [`Store::word_base`].
    fn word(&self, var: IntVar) -> u64 {
        let base = self.root().word_base(var).expect("the domain is one word");
        ones(self.root().word(var)).fold(0, |word, bit| word | u64::from(self.contains(var, base + bit)) << bit)
    }

    /// The literals that state the variable's least and greatest value.
    #[inline]
    fn bounds(&self, var: IntVar) -> [Lit; 2] {
        [var.at_least(self.min(var)), var.at_most(self.max(var))]
    }

    /// Says why a one-word domain had no value outside `mask`.
    fn confine(&self, var: IntVar, mask: u64, why: &mut Vec<Lit>) {
        let (base, lost) = (self.root().word_base(var).expect("the domain is one word"), self.root().word(var) & !mask);
        match self.value(var) {
            Some(value) if lost.count_ones() > 1 => why.push(var.is(value)),
            _ => why.extend(ones(lost).map(|bit| var.is_not(base + bit))),
        }
    }
}
