//! A table if the options are constants, and otherwise a guarded equation for each.

use itertools::Itertools;

use super::Element;
use crate::model::decompose::{Decompose, Primitives, Use, literals};
use crate::model::{Domain, Halt, IntVar, Model, Table, Unit, Value, eq};

impl Decompose for Element {
    fn decompose(&self, out: &mut dyn Primitives) -> Result<(), Halt> {
        let Self { index, ref options, result } = *self;
        let numbered = (0..).zip(options.iter().copied());
        if options.iter().all(|&option| out.domain(option).size() == 1) {
            let rows = numbered.flat_map(|(place, option)| [place, out.domain(option).min()]).collect_vec();
            return Table { vars: vec![index, result], rows }.decompose(out);
        }
        out.clause(&[index.at_least(0)])?;
        out.clause(&[index.at_most(options.len() as Value - 1)])?;
        numbered.into_iter().try_for_each(|(place, option)| out.linear(&eq(result, option).when(index.is(place))))
    }

    fn uses(&self, _: &[Domain], note: &mut dyn FnMut(IntVar, Use)) {
        self.vars().into_iter().for_each(|var| note(var, Use::Value));
    }

    fn encoded_size(&self, model: &Model) -> u64 {
        literals(model, self.vars())
    }
}
