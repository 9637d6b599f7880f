//! No two items are equal.

mod count;
mod decompose;
pub(crate) mod propagate;

use itertools::Itertools;

pub(crate) use self::decompose::is_dense;
use crate::model::{Domain, Domains, IntVar, Invalid, Model, Sums, Unit, Value};

/// A variable plus a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shifted {
    /// The variable.
    pub var: IntVar,
    /// What is added to it.
    pub offset: Value,
}

impl IntVar {
    /// This variable plus a constant, as an item of an all-different constraint.
    pub fn shifted(self, offset: Value) -> Shifted {
        Shifted { var: self, offset }
    }
}

impl From<IntVar> for Shifted {
    fn from(var: IntVar) -> Self {
        var.shifted(0)
    }
}

/// No two of the items are equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AllDifferent(pub Vec<Shifted>);

impl Unit for AllDifferent {
    fn holds(&self, assignment: &[Value]) -> bool {
        self.0.iter().map(|item| assignment[item.var.index()] + item.offset).all_unique()
    }

    fn vars(&self) -> Vec<IntVar> {
        self.0.iter().map(|item| item.var).collect()
    }

    fn validate(&self, model: &Model) -> Result<(), Invalid> {
        Invalid::Overflow.unless(self.0.iter().all(|item| model.bounds(&(item.var + item.offset)).is_some()))
    }

    fn narrow(&self, _: &mut Domains) {}

    fn makes_holes(&self, _: &[Domain]) -> bool {
        true
    }

    fn as_sums(&self) -> Option<Sums<'_>> {
        Some(Sums::Distinct(&self.0))
    }
}
