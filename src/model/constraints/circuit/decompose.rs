//! A permutation in which each step but the last leads to a later position (Miller, Tucker and Zemlin, 1960).

use itertools::iproduct;

use super::Circuit;
use crate::model::decompose::{Decompose, Primitives, Use, literals};
use crate::model::{AllDifferent, Domain, Halt, IntVar, Lit, Model, Negate, Value, lt};

impl Decompose for Circuit {
    fn decompose(&self, out: &mut dyn Primitives) -> Result<(), Halt> {
        let size = self.0.len();
        self.permutation(out)?;
        let positions: Vec<_> = (0..size).map(|_| out.helper((0..size as Value).into())).collect::<Result<_, _>>()?;
        for (from, to) in iproduct!(0..size, 1..size) {
            let arc = self.arc(from, to);
            if out.domain(arc.var).contains(arc.value) {
                out.linear(&lt(positions[from], positions[to]).when(arc))?;
            }
        }
        Ok(())
    }

    fn uses(&self, _: &[Domain], note: &mut dyn FnMut(IntVar, Use)) {
        self.0.iter().for_each(|item| note(item.var, Use::EachValue));
    }

    fn encoded_size(&self, model: &Model) -> u64 {
        literals(model, self.0.iter().map(|item| item.var)) * self.0.len() as u64
    }
}

impl Negate for Circuit {
    fn negate(&self, out: &mut dyn Primitives) -> Result<(), Halt> {
        let size = self.0.len();
        out.expect((size * size) as u64)?;
        let has_subtour = out.case(|out| {
            let inside = out.flags(size)?;
            out.clause(&inside)?;
            out.clause(&inside.iter().map(|&lit| !lit).collect::<Vec<_>>())?;
            iproduct!(0..size, 0..size)
                .try_for_each(|(from, to)| out.clause(&[!inside[from], !self.arc(from, to), inside[to]]))
        })?;
        out.clause(&self.outside().chain([has_subtour]).collect::<Vec<_>>())
    }
}

impl Circuit {
    /// Makes the items a permutation of the indices, which may still have several cycles.
    pub(crate) fn permutation(&self, out: &mut dyn Primitives) -> Result<(), Halt> {
        self.outside().try_for_each(|lit| out.clause(&[!lit]))?;
        AllDifferent(self.0.clone()).decompose(out)
    }

    /// The ways for an item to be no index.
    fn outside(&self) -> impl Iterator<Item = Lit> {
        let size = self.0.len() as Value;
        self.0.iter().flat_map(move |item| [item.var.at_most(-1 - item.offset), item.var.at_least(size - item.offset)])
    }
}
