//! The trail, as propagators see it.

use std::ops::Deref;

use super::{Cause, Inference, LOWER, Trail, UPPER};
use crate::backend::learn::code::Code;
use crate::model::propagation::bits::ones;
use crate::model::propagation::{Conflict, Engine, Narrowed, Reason, Recorded, Store};
use crate::model::{IntVar, Lit, Test, Value};

impl Deref for Trail {
    type Target = Store;

    #[inline]
    fn deref(&self) -> &Store {
        &self.store
    }
}

impl Trail {
    /// Makes true a literal that is not yet.
    fn infer(&mut self, lit: Lit, reason: Recorded) -> Narrowed {
        let inference = Inference { lit: Some(lit), member: self.member, reason };
        if self.store.truth(lit).is_some() {
            self.failure = Some(inference);
            return Err(Conflict);
        }
        let (var, value, cause) = (lit.var, lit.value, Cause::Inference(self.inferences.len() as u32));
        let ((min, max), variable) = (self.store.bounds(var), &self.variables[var.index()]);
        match (variable.flag(), lit.test) {
            (Some(atom), _) => self.assign_code(Code::new(atom, lit.admits(max)), cause),
            (None, Test::Above) => self.raise(var, LOWER, value + 1, cause),
            (None, Test::AtMost) => self.raise(var, UPPER, -value, cause),
            (None, test) if !variable.atoms.is_empty() => {
                self.assign_code(Code::new(self.atom_from(var, value), test == Test::Is), cause);
            }
            (None, Test::Is) => {
                for (side, from, to) in [(LOWER, min, value), (UPPER, -max, -value)] {
                    if from < to {
                        self.raise(var, side, to, cause);
                    }
                }
            }
            (None, Test::IsNot) if value == min => self.raise(var, LOWER, min + 1, cause),
            (None, Test::IsNot) if value == max => self.raise(var, UPPER, 1 - max, cause),
            (None, Test::IsNot) => return Ok(()),
        }
        if self.levels.is_empty() {
            self.listed.clear()
        } else {
            self.inferences.push(inference)
        }
        Ok(())
    }

    fn remove_all(&mut self, var: IntVar, start: Value, values: u64, reason: Recorded) -> Narrowed {
        ones(values).try_for_each(|bit| self.infer(var.is_not(start + bit), reason))
    }
}

impl Engine for Trail {
    #[inline]
    fn enforce(&mut self, lit: Lit, reason: impl Reason) -> Narrowed {
        if self.store.truth(lit) == Some(true) {
            return Ok(());
        }
        let reason = self.record(reason);
        self.infer(lit, reason)
    }

    #[inline]
    fn set_min(&mut self, var: IntVar, min: Value, reason: impl Reason) -> Narrowed {
        if min <= self.store.min(var) { Ok(()) } else { self.enforce(var.at_least(min), reason) }
    }

    #[inline]
    fn set_max(&mut self, var: IntVar, max: Value, reason: impl Reason) -> Narrowed {
        self.enforce(var.at_most(max), reason)
    }

    #[inline]
    fn set_bounds(&mut self, var: IntVar, min: Value, max: Value, reason: impl Reason + Copy) -> Narrowed {
        self.set_min(var, min, reason)?;
        self.set_max(var, max, reason)
    }

    #[inline]
    fn keep_word(&mut self, var: IntVar, mask: u64, reason: impl Reason) -> Narrowed {
        let lost = self.store.word(var) & !mask;
        if lost == 0 {
            return Ok(());
        }
        let reason = self.record(reason);
        self.remove_all(var, self.store.word_base(var).expect("the domain is one word"), lost, reason)
    }

    #[inline]
    fn keep(&mut self, var: IntVar, mask: impl Fn(&Store, Value) -> u64, reason: impl Reason) -> Narrowed {
        if !self.store.has_bitset(var) {
            return Ok(());
        }
        let ((min, max), reason) = (self.store.bounds(var), self.record(reason));
        for start in (min..max + 1).step_by(64) {
            self.remove_all(var, start, self.store.window(var, start) & !mask(&self.store, start), reason)?;
        }
        Ok(())
    }

    fn fail(&mut self, reason: impl Reason) -> Conflict {
        self.failure = Some(Inference { lit: None, member: self.member, reason: self.record(reason) });
        Conflict
    }

    #[inline]
    fn record(&mut self, reason: impl Reason) -> Recorded {
        reason.record(&self.store, &mut self.listed)
    }

    #[inline]
    fn set_cell(&mut self, cell: usize, content: u64) {
        self.store.set_cell(cell, content);
    }

    #[inline]
    fn cells_mut(&mut self) -> &mut [u64] {
        self.store.cells_mut()
    }
}
