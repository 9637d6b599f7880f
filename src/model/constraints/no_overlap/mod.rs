//! Rectangles in a plane.

mod count;
mod decompose;
mod propagate;

use crate::model::interval::{self, Boxes};
use crate::model::{Domain, Domains, IntVar, Interval, Invalid, Model, Sums, Unit, Value};

/// No two of the rectangles overlap. Each is an interval across and an interval down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NoOverlap(pub Vec<[Interval; 2]>);

impl NoOverlap {
    fn boxes(&self) -> Boxes<'_, 2> {
        Boxes(&self.0)
    }
}

impl Unit for NoOverlap {
    fn holds(&self, assignment: &[Value]) -> bool {
        self.boxes().are_apart(assignment)
    }

    fn vars(&self) -> Vec<IntVar> {
        interval::vars(self.0.as_flattened().iter().copied())
    }

    fn validate(&self, model: &Model) -> Result<(), Invalid> {
        interval::validate(self.0.as_flattened(), model)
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
