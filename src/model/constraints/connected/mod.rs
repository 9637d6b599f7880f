//! The vertices that are there form one piece.

mod count;
mod decompose;
pub(crate) mod propagate;

use itertools::Itertools;

use crate::model::{Domain, Domains, Graph, IntVar, Invalid, Model, Sums, Unit, Value};

/// Edges lead from each vertex that is there to every other. That holds if none is there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Connected(pub Graph);

impl Unit for Connected {
    fn holds(&self, assignment: &[Value]) -> bool {
        self.0.components(assignment).into_iter().flatten().all_equal()
    }

    fn vars(&self) -> Vec<IntVar> {
        self.0.vars()
    }

    fn validate(&self, _: &Model) -> Result<(), Invalid> {
        self.0.validate()
    }

    fn narrow(&self, _: &mut Domains) {}

    fn makes_holes(&self, _: &[Domain]) -> bool {
        true
    }

    fn as_sums(&self) -> Option<Sums<'_>> {
        None
    }
}
