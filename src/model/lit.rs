//! The simplest statements about a variable.

use std::ops::Not;

use super::{Domain, IntVar, MAX_MAGNITUDE, Value};

impl IntVar {
    /// The statement `self == value`.
    pub fn is(self, value: Value) -> Lit {
        Lit::new(self, Test::Is, value)
    }

    /// The statement `self != value`.
    pub fn is_not(self, value: Value) -> Lit {
        !self.is(value)
    }

    /// The statement `self <= value`.
    pub fn at_most(self, value: Value) -> Lit {
        Lit::new(self, Test::AtMost, value)
    }

    /// The statement `self >= value`.
    pub fn at_least(self, value: Value) -> Lit {
        !self.at_most(value.saturating_sub(1))
    }
}

/// How a literal compares its variable with its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Test {
    /// `var == value`
    Is,
    /// `var != value`
    IsNot,
    /// `var <= value`
    AtMost,
    /// `var > value`
    Above,
}

/// A comparison of a variable with a constant, which need not be in its domain. `!` negates it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit {
    /// The variable compared.
    pub(crate) var: IntVar,
    /// The comparison.
    pub(crate) test: Test,
    /// The constant.
    pub(crate) value: Value,
}

impl Lit {
    /// All constants beyond the values that a variable can have mean the same, so one that is safe to add stands in.
    #[inline]
    fn new(var: IntVar, test: Test, value: Value) -> Self {
        Self { var, test, value: value.clamp(-MAX_MAGNITUDE - 1, MAX_MAGNITUDE + 1) }
    }

    /// Whether the literal is true when its variable has this value.
    pub fn admits(self, value: Value) -> bool {
        match self.test {
            Test::Is => value == self.value,
            Test::IsNot => value != self.value,
            Test::AtMost => value <= self.value,
            Test::Above => value > self.value,
        }
    }

    /// Whether the literal is true for every value of a domain.
    pub(crate) fn is_certain(self, domain: &Domain) -> bool {
        match self.test {
            Test::IsNot => !domain.contains(self.value),
            Test::Is | Test::AtMost | Test::Above => self.admits(domain.min()) && self.admits(domain.max()),
        }
    }

    /// Whether the literal is true under a full assignment.
    pub fn holds(self, assignment: &[Value]) -> bool {
        self.admits(assignment[self.var.index()])
    }
}

impl Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        let test = match self.test {
            Test::Is => Test::IsNot,
            Test::IsNot => Test::Is,
            Test::AtMost => Test::Above,
            Test::Above => Test::AtMost,
        };
        Self { test, ..self }
    }
}
