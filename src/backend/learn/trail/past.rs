//! Reading the domains as they were at an earlier position.

use super::{LOWER, Side, Trail, UPPER};
use crate::backend::learn::code::Code;
use crate::model::propagation::{Past, Store};
use crate::model::{IntVar, Value};

/// The domains just before one event.
pub struct Before<'a> {
    trail: &'a Trail,
    position: u32,
}

impl Trail {
    #[inline]
    pub fn before(&self, position: u32) -> Before<'_> {
        Before { trail: self, position }
    }
}

impl Before<'_> {
    #[inline]
    pub(super) fn range(&self, var: IntVar) -> (Value, Value) {
        (self.min(var), self.max(var))
    }

    #[inline]
    fn was_true(&self, code: Code) -> bool {
        self.trail.is_true(code) & (self.trail.positions[code.atom()] < self.position)
    }

    #[inline]
    fn bound(&self, var: IntVar, side: Side) -> Value {
        let variable = &self.trail.variables[var.index()];
        if let Some(atom) = variable.flag() {
            return variable.bounds[side] + Value::from(self.was_true(Code::new(atom, side == LOWER)));
        }
        let (mut bound, mut latest) = (variable.bounds[side], variable.latest[side]);
        while let Some(step) = self.trail.steps.get(latest as usize).filter(|step| step.position >= self.position) {
            (bound, latest) = (step.from, step.previous);
        }
        bound
    }
}

impl Past for Before<'_> {
    #[inline]
    fn root(&self) -> &Store {
        &self.trail.root
    }

    #[inline]
    fn min(&self, var: IntVar) -> Value {
        self.bound(var, LOWER)
    }

    #[inline]
    fn max(&self, var: IntVar) -> Value {
        -self.bound(var, UPPER)
    }

    #[inline]
    fn contains(&self, var: IntVar, value: Value) -> bool {
        if self.trail.atoms_of(var).len() > 1 {
            return !self.was_true(!self.trail.value_code(var, value));
        }
        (self.min(var)..=self.max(var)).contains(&value) && self.root().contains(var, value)
    }
}
