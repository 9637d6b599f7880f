//! A spanning tree: every vertex but the first has a parent that is nearer to the root.

use super::Connected;
use crate::model::decompose::{Decompose, Primitives, Use};
use crate::model::{Domain, Halt, IntVar, Model, Negate, Value, lt};

impl Decompose for Connected {
    fn decompose(&self, out: &mut dyn Primitives) -> Result<(), Halt> {
        let graph = &self.0;
        out.expect(graph.edges.len() as u64)?;
        let present = graph.present(out)?;
        let depths: Vec<_> =
            present.iter().map(|_| out.helper((0..present.len() as Value).into())).collect::<Result<_, _>>()?;
        let mut parents = vec![Vec::new(); present.len()];
        for (a, b, needs) in graph.joins() {
            for (parent, child) in [(a, b), (b, a)] {
                let arc = out.only_if(lt(depths[parent], depths[child]))?;
                needs.iter().try_for_each(|&lit| out.clause(&[!arc, lit]))?;
                parents[child].push(arc);
            }
        }
        let mut follows_another = out.flag()?;
        for (present, parents) in present.into_iter().zip(parents) {
            out.implies_any(present, parents.into_iter().chain([!follows_another]))?;
            let next = out.flag()?;
            out.clause(&[!present, next])?;
            out.clause(&[!follows_another, next])?;
            follows_another = next;
        }
        Ok(())
    }

    fn uses(&self, _: &[Domain], note: &mut dyn FnMut(IntVar, Use)) {
        self.0.uses(note);
    }

    fn encoded_size(&self, _: &Model) -> u64 {
        self.0.encoded_size()
    }
}

impl Negate for Connected {
    fn negate(&self, out: &mut dyn Primitives) -> Result<(), Halt> {
        let chosen = self.0.some_components(out)?;
        let left_out = out.flags(chosen.len())?;
        for ((&left_out, chosen), present) in left_out.iter().zip(chosen).zip(self.0.present(out)?) {
            out.clause(&[!left_out, present])?;
            out.clause(&[!left_out, !chosen])?;
        }
        out.clause(&left_out)
    }
}
