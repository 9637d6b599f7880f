//! Successors that make one tour.

mod count;
mod decompose;
pub(crate) mod propagate;

use crate::model::{Domain, Domains, IntVar, Invalid, Lit, Model, Shifted, Sums, Unit, Value, Wide};

/// Item `i` is the index that follows `i`, counting from 0. From any index they lead through all the others and back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Circuit(pub Vec<Shifted>);

impl Circuit {
    /// The statement that `to` follows `from`.
    pub(crate) fn arc(&self, from: usize, to: usize) -> Lit {
        self.0[from].var.is(to as Value - self.0[from].offset)
    }
}

impl Unit for Circuit {
    fn holds(&self, assignment: &[Value]) -> bool {
        let next = |&index: &usize| {
            let item = self.0[index];
            usize::try_from(assignment[item.var.index()] + item.offset).ok().filter(|&next| next < self.0.len())
        };
        let steps = self.0.len();
        steps == 0 || std::iter::successors(next(&0), next).take(steps).position(|index| index == 0) == Some(steps - 1)
    }

    fn vars(&self) -> Vec<IntVar> {
        self.0.iter().map(|item| item.var).collect()
    }

    fn validate(&self, model: &Model) -> Result<(), Invalid> {
        Invalid::Overflow.unless(self.0.iter().all(|item| model.bounds(&(item.var + item.offset)).is_some()))
    }

    fn narrow(&self, domains: &mut Domains) {
        for item in &self.0 {
            domains.cut(item.var, -Wide::from(item.offset), self.0.len() as Wide - 1 - Wide::from(item.offset));
        }
    }

    fn makes_holes(&self, _: &[Domain]) -> bool {
        true
    }

    fn as_sums(&self) -> Option<Sums<'_>> {
        None
    }
}
