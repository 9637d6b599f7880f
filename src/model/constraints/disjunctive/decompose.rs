//! For each pair, a choice of which comes first.

use super::Disjunctive;
use crate::model::decompose::{Decompose, Primitives, Use};
use crate::model::{Domain, Halt, IntVar, Model, Negate};

impl Decompose for Disjunctive {
    fn decompose(&self, out: &mut dyn Primitives) -> Result<(), Halt> {
        self.boxes().decompose(out)
    }

    fn uses(&self, _: &[Domain], note: &mut dyn FnMut(IntVar, Use)) {
        self.boxes().uses(note);
    }

    fn encoded_size(&self, model: &Model) -> u64 {
        self.boxes().encoded_size(model)
    }
}

impl Negate for Disjunctive {
    fn negate(&self, out: &mut dyn Primitives) -> Result<(), Halt> {
        self.boxes().negate(out)
    }
}
