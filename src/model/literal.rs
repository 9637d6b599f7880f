//! Variables, and the simplest statements about one.

use std::ops::Not;

use super::Value;

/// An integer variable of a [`Model`](super::Model). A Boolean is one that ranges over 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct IntVar(u32);

impl IntVar {
    /// The variable that was made `index`-th, from 0.
    pub fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    /// The variable's place in a full assignment.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The statement `self == value`.
    pub fn is(self, value: Value) -> Lit {
        Lit { var: self, test: Test::Is, value }
    }

    /// The statement `self != value`.
    pub fn is_not(self, value: Value) -> Lit {
        !self.is(value)
    }

    /// The statement `self <= value`.
    pub fn at_most(self, value: Value) -> Lit {
        Lit { var: self, test: Test::AtMost, value }
    }

    /// The statement `self >= value`.
    pub fn at_least(self, value: Value) -> Lit {
        !self.at_most(value - 1)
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
    pub var: IntVar,
    /// The comparison.
    pub test: Test,
    /// The constant.
    pub value: Value,
}

impl Lit {
    /// Whether the literal is true when its variable has this value.
    pub fn admits(self, value: Value) -> bool {
        match self.test {
            Test::Is => value == self.value,
            Test::IsNot => value != self.value,
            Test::AtMost => value <= self.value,
            Test::Above => value > self.value,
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
