//! Unit propagation and DPLL, as plain as they can be.

use crate::encode::Bit;
use crate::encode::cnf::clauses_in;

/// Clauses, and the literals that are known to hold.
#[derive(Clone)]
pub struct Propagator<'a> {
    clauses: &'a [Bit],
    truths: Vec<Option<bool>>,
}

impl<'a> Propagator<'a> {
    pub fn new(clauses: &'a [Bit], variables: u64) -> Self {
        Self { clauses, truths: vec![None; variables as usize + 1] }
    }

    pub fn holds(&self, bit: Bit) -> bool {
        bit == Bit::TRUE || (bit != Bit::FALSE && self.truths[bit.variable()] == Some(bit.dimacs() > 0))
    }

    /// What unit propagation makes of the assumptions, or `None` if it finds a conflict.
    pub fn assuming(&self, assumptions: impl IntoIterator<Item = Bit>) -> Option<Self> {
        let mut state = self.clone();
        assumptions.into_iter().try_for_each(|bit| state.set(bit))?;
        loop {
            let before = state.truths.clone();
            for clause in clauses_in(self.clauses) {
                let mut left = clause.iter().copied().filter(|&bit| !state.holds(!bit));
                let first = left.next()?;
                if left.all(|bit| bit == first) {
                    state.set(first)?;
                }
            }
            if state.truths == before {
                return Some(state);
            }
        }
    }

    fn set(&mut self, bit: Bit) -> Option<()> {
        if !self.holds(bit) && !self.holds(!bit) {
            self.truths[bit.variable()] = Some(bit.dimacs() > 0);
        }
        self.holds(bit).then_some(())
    }

    /// Whether the clauses can still be satisfied, when propagation has found no conflict.
    pub fn is_satisfiable(&self) -> bool {
        let open = clauses_in(self.clauses).find(|clause| !clause.iter().any(|&bit| self.holds(bit)));
        let Some(&bit) = open.into_iter().flatten().find(|&&bit| !self.holds(!bit)) else { return true };
        [bit, !bit].into_iter().any(|choice| self.assuming([choice]).is_some_and(|state| state.is_satisfiable()))
    }
}
