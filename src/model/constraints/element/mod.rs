//! An array, read at a variable index.

mod count;
mod decompose;
mod propagate;

use crate::model::{Domain, Domains, IntVar, Invalid, Model, Sums, Unit, Value, Wide};

/// `result == options[index]`, counting from 0. The index must be in range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Element {
    /// Which option is chosen.
    pub index: IntVar,
    /// The options.
    pub options: Vec<IntVar>,
    /// The chosen option's value.
    pub result: IntVar,
}

impl Unit for Element {
    fn holds(&self, assignment: &[Value]) -> bool {
        let value = |var: &IntVar| assignment[var.index()];
        let chosen = usize::try_from(value(&self.index)).ok().and_then(|index| self.options.get(index));
        chosen.map(value) == Some(value(&self.result))
    }

    fn vars(&self) -> Vec<IntVar> {
        self.options.iter().copied().chain([self.index, self.result]).collect()
    }

    fn validate(&self, _: &Model) -> Result<(), Invalid> {
        Ok(())
    }

    fn narrow(&self, domains: &mut Domains) {
        domains.cut(self.index, 0, self.options.len() as Wide - 1);
        domains.cover(self.result, self.options.iter().map(|&option| domains.span(1, option)).collect());
    }

    fn makes_holes(&self, _: &[Domain]) -> bool {
        true
    }

    fn as_sums(&self) -> Option<Sums<'_>> {
        None
    }
}
