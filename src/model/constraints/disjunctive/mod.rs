//! Tasks on one machine.

mod count;
mod decompose;
mod propagate;

use crate::model::interval::{self, Boxes};
use crate::model::{Domain, Domains, IntVar, Interval, Invalid, Model, Sums, Unit, Value};

/// No two of the intervals overlap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disjunctive(pub Vec<Interval>);

impl Disjunctive {
    fn boxes(&self) -> Boxes<'_, 1> {
        Boxes(self.0.as_chunks().0)
    }
}

impl Unit for Disjunctive {
    fn holds(&self, assignment: &[Value]) -> bool {
        self.boxes().are_apart(assignment)
    }

    fn vars(&self) -> Vec<IntVar> {
        interval::vars(self.0.iter().copied())
    }

    fn validate(&self, model: &Model) -> Result<(), Invalid> {
        interval::validate(&self.0, model)
    }

    fn narrow(&self, domains: &mut Domains) {
        self.boxes().narrow(domains);
    }

    fn makes_holes(&self, _: &[Domain]) -> bool {
        false
    }

    fn as_sums(&self) -> Option<Sums<'_>> {
        None
    }
}
