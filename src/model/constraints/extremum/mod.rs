//! The least or the greatest of some variables.

mod count;
mod decompose;
mod propagate;

use crate::model::{Domain, Domains, IntVar, Invalid, Model, Sums, Unit, Value};

/// `result` is the least or the greatest of the items, of which there must be one at least.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extremum {
    /// The least or greatest value.
    pub result: IntVar,
    /// The variables compared.
    pub items: Vec<IntVar>,
    /// Whether the greatest is meant.
    pub is_max: bool,
}

impl Unit for Extremum {
    fn holds(&self, assignment: &[Value]) -> bool {
        let values = self.items.iter().map(|item| assignment[item.index()]);
        let extreme = if self.is_max { values.max() } else { values.min() };
        extreme == Some(assignment[self.result.index()])
    }

    fn vars(&self) -> Vec<IntVar> {
        self.items.iter().copied().chain([self.result]).collect()
    }

    fn validate(&self, _: &Model) -> Result<(), Invalid> {
        Ok(())
    }

    fn narrow(&self, domains: &mut Domains) {
        domains.cover(self.result, self.items.iter().map(|&item| domains.span(1, item)).collect());
    }

    fn makes_holes(&self, _: &[Domain]) -> bool {
        false
    }

    fn as_sums(&self) -> Option<Sums<'_>> {
        None
    }
}
