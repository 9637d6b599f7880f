//! A path through the unrolled automaton, on which unit propagation is complete (Quimper and Walsh, 2007).

use itertools::Itertools;

use super::Automaton;
use crate::model::decompose::{Decompose, Primitives, Use};
use crate::model::{Domain, Halt, IntVar, Model, Negate};

impl Decompose for Automaton {
    fn decompose(&self, out: &mut dyn Primitives) -> Result<(), Halt> {
        out.expect(self.steps())?;
        let mut reached = vec![self.start()];
        for &var in &self.vars {
            reached.push(self.step(&reached[reached.len() - 1], |value| out.domain(var).contains(value)));
        }
        // Working back from the end, only the states on a path from the start to acceptance get a flag.
        let ends = reached[self.vars.len()].iter().zip(&self.is_accepting);
        let mut after: Vec<_> = ends
            .map(|(&is_reached, &accepts)| (is_reached && accepts).then(|| out.flag()).transpose())
            .try_collect()?;
        for (&var, reached) in self.vars.iter().zip(reached).rev() {
            let (mut before, mut taken) = (vec![None; self.states()], Vec::new());
            let (mut leaving, mut entering) = (vec![Vec::new(); self.states()], vec![Vec::new(); self.states()]);
            for &(from, value, to) in &self.transitions {
                let Some(target) = after[to].filter(|_| reached[from] && out.domain(var).contains(value)) else {
                    continue;
                };
                let (source, step) = (before[from].map_or_else(|| out.flag(), Ok)?, out.flag()?);
                [source, var.is(value), target].into_iter().try_for_each(|lit| out.clause(&[!step, lit]))?;
                before[from] = Some(source);
                leaving[from].push(step);
                entering[to].push(step);
                taken.push((value, step));
            }
            out.supports(var, taken.into_iter())?;
            for (state, steps) in before.iter().zip(leaving).chain(after.iter().zip(entering)) {
                state.iter().try_for_each(|&state| out.implies_any(state, steps.iter().copied()))?;
            }
            after = before;
        }
        out.clause(after[0].as_slice())
    }

    fn uses(&self, _: &[Domain], note: &mut dyn FnMut(IntVar, Use)) {
        self.vars.iter().for_each(|&var| note(var, Use::EachValue));
    }

    fn encoded_size(&self, _: &Model) -> u64 {
        4 * self.steps()
    }
}

impl Negate for Automaton {
    fn negate(&self, out: &mut dyn Primitives) -> Result<(), Halt> {
        out.expect(self.steps())?;
        let mut reached = out.flags(self.states())?;
        out.clause(&[reached[0]])?;
        for var in &self.vars {
            let next = out.flags(self.states())?;
            self.transitions
                .iter()
                .try_for_each(|&(from, value, to)| out.clause(&[!reached[from], var.is_not(value), next[to]]))?;
            reached = next;
        }
        self.is_accepting.iter().positions(|&accepts| accepts).try_for_each(|state| out.clause(&[!reached[state]]))
    }
}

impl Automaton {
    /// The transitions of the unrolled automaton.
    fn steps(&self) -> u64 {
        (self.vars.len() * self.transitions.len()) as u64
    }
}
