//! The result bounds every item, and some item reaches it.

use super::Extremum;
use crate::model::decompose::{Decompose, Primitives, Use, literals};
use crate::model::{Domain, Halt, IntVar, Model, Unit, ge, le};

impl Decompose for Extremum {
    fn decompose(&self, out: &mut dyn Primitives) -> Result<(), Halt> {
        let sign = if self.is_max { 1 } else { -1 };
        let mut reaching = Vec::new();
        for &item in &self.items {
            out.linear(&le(sign * item, sign * self.result))?;
            reaching.push(out.only_if(ge(sign * item, sign * self.result))?);
        }
        out.clause(&reaching)
    }

    fn uses(&self, _: &[Domain], note: &mut dyn FnMut(IntVar, Use)) {
        self.vars().into_iter().for_each(|var| note(var, Use::Bound));
    }

    fn encoded_size(&self, model: &Model) -> u64 {
        2 * literals(model, self.vars())
    }
}
