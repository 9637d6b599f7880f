//! A primitive, whose encodings are in `encode::sum`.

use super::{Linear, Relation};
use crate::model::decompose::{Decompose, Primitives, Use, WIDEST, literals};
use crate::model::{Domain, Halt, IntVar, Model};

impl Decompose for Linear {
    fn decompose(&self, out: &mut dyn Primitives) -> Result<(), Halt> {
        out.linear(self)
    }

    fn uses(&self, _: &[Domain], note: &mut dyn FnMut(IntVar, Use)) {
        self.guard.into_iter().for_each(|guard| note(guard.var, Use::of(guard)));
        let by_value = self.relation != Relation::AtMost && self.sum.terms().len() <= 2;
        self.sum.terms().iter().for_each(|&(_, var)| note(var, if by_value { Use::Value } else { Use::Bound }));
    }

    fn encoded_size(&self, model: &Model) -> u64 {
        let terms = self.sum.terms();
        let widths = terms.iter().map(|&(factor, var)| factor.unsigned_abs().min(WIDEST) * literals(model, [var]));
        terms.len() as u64 * (widths.sum::<u64>() / 4).clamp(1, WIDEST)
    }
}
