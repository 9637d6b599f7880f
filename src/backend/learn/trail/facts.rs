//! Tracing what is true back to the events that made it so.

use super::{Cause, Change, Inference, Kind, LOWER, Side, Trail, UPPER};
use crate::backend::learn::code::Code;
use crate::model::propagation::Recorded;
use crate::model::{IntVar, Lit, Test, Value};

/// Something true, by the first event that made it so.
#[derive(Clone, Copy, Debug)]
pub struct Fact {
    pub position: u32,
    /// If the event moved a bound: how far it had to come.
    pub bound: Value,
}

impl Trail {
    /// A true literal.
    #[inline]
    pub fn fact(&self, code: Code) -> Fact {
        debug_assert!(self.is_true(code), "a reason is true");
        let atom = &self.atoms[code.atom()];
        let bound = match atom.kind {
            Kind::Rung if code.is_positive() => atom.value,
            Kind::Rung => 1 - atom.value,
            _ => 0,
        };
        Fact { position: self.positions[code.atom()], bound }
    }

    #[inline]
    pub(super) fn bound_fact(&self, var: IntVar, side: Side, bound: Value) -> Fact {
        let variable = &self.variables[var.index()];
        debug_assert!(bound <= variable.bounds[side], "a reason is true");
        let mut latest = variable.latest[side];
        while let Some(step) = self.steps.get(latest as usize) {
            if step.from < bound {
                return Fact { position: step.position, bound };
            }
            latest = step.previous;
        }
        Fact { position: 0, bound }
    }

    /// Appends the facts that make up a true literal.
    #[inline]
    pub fn locate(&self, lit: Lit, facts: &mut Vec<Fact>) {
        let (var, value, variable) = (lit.var, lit.value, &self.variables[lit.var.index()]);
        if let Some(atom) = variable.flag() {
            let (low, high) = (lit.admits(variable.bounds[LOWER]), lit.admits(-variable.bounds[UPPER]));
            debug_assert!(low || high, "a reason is true");
            return facts.extend((low != high).then(|| self.fact(Code::new(atom, high))));
        }
        match lit.test {
            Test::Above => facts.push(self.bound_fact(var, LOWER, value + 1)),
            Test::AtMost => facts.push(self.bound_fact(var, UPPER, -value)),
            Test::Is if !variable.atoms.is_empty() => facts.push(self.fact(self.value_code(var, value))),
            Test::IsNot if !variable.atoms.is_empty() => facts.push(self.fact(!self.value_code(var, value))),
            Test::Is => facts.extend([self.bound_fact(var, LOWER, value), self.bound_fact(var, UPPER, -value)]),
            Test::IsNot if !self.root.contains(var, value) => {}
            Test::IsNot if value < variable.bounds[LOWER] => facts.push(self.bound_fact(var, LOWER, value + 1)),
            Test::IsNot => facts.push(self.bound_fact(var, UPPER, 1 - value)),
        }
    }

    /// All that an event made true.
    #[inline]
    pub fn whole_fact(&self, position: u32) -> Fact {
        match self.events[position as usize].change {
            Change::Literal(_) => Fact { position, bound: 0 },
            Change::Bound(step) => Fact { position, bound: self.steps[step as usize].to },
        }
    }

    /// A number that is the same for all moves of one bound, if the event is one.
    #[inline]
    pub fn moved_bound(&self, position: u32) -> Option<usize> {
        let Change::Bound(step) = self.events[position as usize].change else { return None };
        Some(2 * self.steps[step as usize].var.index() + usize::from(self.steps[step as usize].side))
    }

    /// The fact as a statement about its variable, or as a literal that needs no rung.
    #[inline]
    fn statement(&self, fact: Fact) -> Result<Code, (IntVar, Value, bool)> {
        match self.events[fact.position as usize].change {
            Change::Literal(code) => Ok(code),
            Change::Bound(step) => {
                let step = &self.steps[step as usize];
                let is_lower = usize::from(step.side) == LOWER;
                Err((step.var, if is_lower { fact.bound } else { 1 - fact.bound }, is_lower))
            }
        }
    }

    /// The fact as a literal, with a new rung if need be.
    #[inline]
    pub fn code_of(&mut self, fact: Fact) -> Code {
        self.statement(fact).unwrap_or_else(|(var, value, truth)| Code::new(self.rung(var, value).atom(), truth))
    }

    /// The atom that states the fact, if there is one.
    #[inline]
    pub fn atom_of(&self, fact: Fact) -> Option<usize> {
        self.statement(fact).or_else(|(var, value, _)| self.find_rung(var, value)).ok().map(Code::atom)
    }

    /// The literals of a reason that was not lazy.
    #[inline]
    pub fn listed(&self, start: u32, end: u32) -> &[Lit] {
        &self.listed[start as usize..end as usize]
    }

    /// The inference behind a fact, with its literal no stronger than the fact needs. Appends what else it took.
    #[inline]
    pub fn inference_for(&self, number: u32, fact: Fact, facts: &mut Vec<Fact>) -> Inference {
        let mut inference = self.inference(number);
        if let (Change::Bound(step), Some(lit)) = (self.events[fact.position as usize].change, &mut inference.lit) {
            let step = &self.steps[step as usize];
            match lit.test {
                Test::Above => lit.value = fact.bound - 1,
                Test::AtMost => lit.value = -fact.bound,
                Test::IsNot => facts.push(self.bound_fact(step.var, step.side.into(), step.from)),
                Test::Is => {}
            }
        }
        inference
    }

    /// The inference that has just failed. Appends the facts that stood in its way.
    pub fn take_failure(&mut self, facts: &mut Vec<Fact>) -> Inference {
        let mut failure = self.failure.take().expect("a propagator fails only through its engine");
        if let Some(lit) = &mut failure.lit {
            match (lit.test, failure.reason) {
                (Test::Above, Recorded::Lazy { .. }) => lit.value = self.store.max(lit.var),
                (Test::AtMost, Recorded::Lazy { .. }) => lit.value = self.store.min(lit.var) - 1,
                _ => {}
            }
            self.locate(!*lit, facts);
        }
        failure
    }

    /// Appends the causes of a fact that follows from others about the same variable.
    pub fn own_causes(&self, fact: Fact, facts: &mut Vec<Fact>) {
        let event = self.events[fact.position as usize];
        let gone = |atom| self.fact(Code::new(atom, false));
        match (event.change, event.cause) {
            (Change::Bound(step), _) => {
                let step = &self.steps[step as usize];
                facts.push(self.bound_fact(step.var, step.side.into(), step.from));
                facts.extend(self.atoms_passed(step.var, step.side.into(), step.from, fact.bound).map(gone));
            }
            (Change::Literal(code), Cause::Passed(side)) => {
                let (atom, side) = (&self.atoms[code.atom()], usize::from(side));
                facts.push(self.bound_fact(atom.var, side, 1 + if side == LOWER { atom.value } else { -atom.value }));
            }
            (Change::Literal(code), _) => {
                let (var, value) = (self.atoms[code.atom()].var, self.atoms[code.atom()].value);
                if self.variables[var.index()].is_ordered {
                    facts.extend([self.bound_fact(var, LOWER, value), self.bound_fact(var, UPPER, -value)]);
                } else {
                    facts.extend(self.atoms_of(var).filter(|&atom| atom != code.atom()).map(gone));
                }
            }
        }
    }
}
