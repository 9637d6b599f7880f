//! No two literals hold.

mod count;
mod decompose;
mod propagate;

use crate::model::{Domain, Domains, IntVar, Invalid, Lit, Model, Sums, Unit, Value};

/// No two of the literals hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AtMostOne(pub Vec<Lit>);

impl Unit for AtMostOne {
    fn holds(&self, assignment: &[Value]) -> bool {
        self.0.iter().filter(|lit| lit.holds(assignment)).count() <= 1
    }

    fn vars(&self) -> Vec<IntVar> {
        self.0.iter().map(|lit| lit.var).collect()
    }

    fn validate(&self, _: &Model) -> Result<(), Invalid> {
        Ok(())
    }

    fn narrow(&self, _: &mut Domains) {}

    fn makes_holes(&self, _: &[Domain]) -> bool {
        true
    }

    fn as_sums(&self) -> Option<Sums<'_>> {
        Some(Sums::AtMostOne(&self.0))
    }
}
