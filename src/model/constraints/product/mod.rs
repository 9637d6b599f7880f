//! The product of two variables.

mod count;
mod decompose;
mod propagate;

use crate::model::{Domain, Domains, IntVar, Invalid, Model, Sums, Unit, Value};

/// `result == left * right`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Product {
    /// One factor.
    pub left: IntVar,
    /// The other factor.
    pub right: IntVar,
    /// Their product.
    pub result: IntVar,
}

impl Unit for Product {
    fn holds(&self, assignment: &[Value]) -> bool {
        assignment[self.left.index()] * assignment[self.right.index()] == assignment[self.result.index()]
    }

    fn vars(&self) -> Vec<IntVar> {
        vec![self.left, self.right, self.result]
    }

    fn validate(&self, model: &Model) -> Result<(), Invalid> {
        let reach = |var| model.domain(var).min().abs().max(model.domain(var).max().abs());
        Invalid::unless_small(reach(self.left).saturating_mul(reach(self.right)))
    }

    fn narrow(&self, domains: &mut Domains) {
        let (min, max) = domains.span(1, self.left);
        domains.cover(self.result, [min, max].map(|factor| domains.span(factor, self.right)).into());
    }

    fn makes_holes(&self, _: &[Domain]) -> bool {
        false
    }

    fn as_sums(&self) -> Option<Sums<'_>> {
        None
    }
}
