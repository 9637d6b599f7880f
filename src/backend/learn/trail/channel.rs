//! Keeping atoms and domains in step.

use super::{Cause, Change, Event, Kind, LOWER, Side, Step, Trail, UPPER};
use crate::backend::learn::code::Code;
use crate::model::{IntVar, Value};

const AGREE: &str = "the atoms and the domains agree";

impl Trail {
    /// Makes an open literal true, with all that follows for its own variable.
    #[inline]
    pub fn assign_code(&mut self, code: Code, cause: Cause) {
        debug_assert!(self.is_open(code.atom()), "a literal is assigned once");
        if matches!(self.atoms[code.atom()].kind, Kind::Free | Kind::Quiet) {
            self.set(code, cause);
        } else {
            self.assign_in_store(code, cause);
        }
    }

    fn assign_in_store(&mut self, code: Code, cause: Cause) {
        let atom = self.atoms[code.atom()];
        let (var, value) = (atom.var, atom.value);
        if atom.kind == Kind::Rung {
            let (side, bound) = if code.is_positive() { (LOWER, value) } else { (UPPER, 1 - value) };
            return self.raise(var, side, bound, cause);
        }
        self.set(code, cause);
        if atom.kind == Kind::Flag {
            self.store.assign(var, value - Value::from(!code.is_positive())).expect(AGREE);
        } else if code.is_positive() {
            let (min, max) = self.store.bounds(var);
            self.remove_values(self.atoms_passed(var, LOWER, min, max + 1), Cause::Literal(code));
            self.store.assign(var, value).expect(AGREE);
            self.catch_up(var, Cause::Literal(code));
        } else {
            self.store.remove(var, value).expect(AGREE);
            self.catch_up(var, Cause::Holes);
        }
    }

    /// Moves a bound inwards, but not past the other. The variable does not have just one atom.
    pub(super) fn raise(&mut self, var: IntVar, side: Side, bound: Value, cause: Cause) {
        let variable = &mut self.variables[var.index()];
        let (from, has_values) = (variable.bounds[side], !variable.atoms.is_empty());
        variable.is_ordered |= !self.levels.is_empty();
        self.step(var, side, bound, cause);
        if has_values {
            self.remove_values(self.atoms_passed(var, side, from, bound), Cause::Passed(side as u8));
        }
        if side == LOWER { self.store.set_min(var, bound) } else { self.store.set_max(var, -bound) }.expect(AGREE);
        self.catch_up(var, Cause::Holes);
    }

    #[inline]
    fn remove_values(&mut self, atoms: std::ops::Range<usize>, cause: Cause) {
        for atom in atoms {
            if self.is_open(atom) {
                self.set(Code::new(atom, false), cause);
            }
        }
    }

    /// Records the bounds that the store has come to, and the value if one is left.
    #[inline]
    fn catch_up(&mut self, var: IntVar, cause: Cause) {
        let (min, max) = self.store.bounds(var);
        for (side, bound) in [(LOWER, min), (UPPER, -max)] {
            if bound > self.variables[var.index()].bounds[side] {
                self.step(var, side, bound, cause);
            }
        }
        if min == max && !self.atoms_of(var).is_empty() {
            let code = self.value_code(var, min);
            if !self.is_true(code) {
                self.set(code, Cause::Fixed);
            }
        }
    }

    #[inline]
    fn set(&mut self, code: Code, cause: Cause) {
        self.positions[code.atom()] = self.log(Change::Literal(code), cause);
        self.is_true[code.index()] = true;
        self.pending.push(code);
    }

    /// Moves a bound, and makes true the rungs that it passes.
    #[inline]
    fn step(&mut self, var: IntVar, side: Side, to: Value, cause: Cause) {
        let position = self.log(Change::Bound(self.steps.len() as u32), cause);
        let variable = &mut self.variables[var.index()];
        let from = std::mem::replace(&mut variable.bounds[side], to);
        debug_assert!(from < to && to + variable.bounds[1 - side] <= 0, "a bound moves inwards, up to the other");
        if position != 0 {
            let previous = std::mem::replace(&mut variable.latest[side], self.steps.len() as u32);
            self.steps.push(Step { from, to, var, side: side as u8, previous, position });
        }
        while variable.open_rungs() > 0
            && let (value, code) = variable.rung(side, variable.passed[side])
            && value <= to
        {
            variable.passed[side] += 1;
            self.positions[code.atom()] = position;
            self.is_true[code.index()] = true;
            self.pending.push(code);
        }
    }

    /// Adds an event and returns its position. The root needs no causes, so it keeps none.
    #[inline]
    fn log(&mut self, change: Change, cause: Cause) -> u32 {
        if self.levels.is_empty() {
            self.is_root_stale = true;
            return 0;
        }
        self.events.push(Event { change, cause, level: self.levels.len() as u32 });
        self.events.len() as u32 - 1
    }
}
