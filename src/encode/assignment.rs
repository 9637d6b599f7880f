//! Values for the variables of a formula.

use super::Bit;

/// A truth value for each variable, from the first. Any beyond those given is false.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Assignment(Vec<bool>);

impl Assignment {
    pub fn holds(&self, bit: Bit) -> bool {
        (self.0.get(bit.variable() - 1) == Some(&true)) == (bit.dimacs() > 0)
    }
}

impl FromIterator<bool> for Assignment {
    fn from_iter<I: IntoIterator<Item = bool>>(truths: I) -> Self {
        Self(truths.into_iter().collect())
    }
}
