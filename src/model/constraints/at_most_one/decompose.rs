//! A primitive, whose encodings are in `encode::amo`.

use super::AtMostOne;
use crate::model::decompose::{Decompose, Primitives, Use};
use crate::model::{Domain, Halt, IntVar, Model};

impl Decompose for AtMostOne {
    fn decompose(&self, out: &mut dyn Primitives) -> Result<(), Halt> {
        out.at_most_one(&self.0)
    }

    fn uses(&self, _: &[Domain], note: &mut dyn FnMut(IntVar, Use)) {
        self.0.iter().for_each(|&lit| note(lit.var, Use::of(lit)));
    }

    fn encoded_size(&self, _: &Model) -> u64 {
        self.0.len() as u64
    }
}
