//! Which atoms a variable has, and making more on demand.

use std::ops::Range;

use super::{Cause, Change, Event, LOWER, NO_STEP, Side, Trail, UPPER};
use crate::backend::learn::code::Code;
use crate::model::propagation::{Plain, Store};
use crate::model::{IntVar, Lit, Test, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It speaks of no variable, and only clauses give it a meaning.
    Free,
    /// `var == value`, the greater of two neighbours, where only clauses read the variable.
    Quiet,
    /// The same, where a propagator reads it too.
    Flag,
    /// `var == value`, one of many.
    Value,
    /// `var >= value`.
    Rung,
}

#[derive(Clone, Copy)]
pub struct Atom {
    pub value: Value,
    pub var: IntVar,
    pub kind: Kind,
}

pub struct Variable {
    /// Its atoms other than rungs, by rising value: one if it has two neighbouring values, and none without a bitset.
    pub atoms: Range<u32>,
    /// The value of the first of them, if the others follow it without a gap.
    origin: Option<Value>,
    /// Whether its bounds have mattered. If not, reasons in terms of its values are the more useful.
    pub is_ordered: bool,
    /// A variable with one atom keeps its first bounds here.
    pub bounds: [Value; 2],
    pub latest: [u32; 2],
    /// Its rungs by rising value, and how many of them each bound has passed.
    ladder: Vec<(Value, Code)>,
    pub passed: [usize; 2],
}

impl Variable {
    /// Its only atom, if it has two neighbouring values.
    #[inline]
    pub fn flag(&self) -> Option<usize> {
        (self.atoms.end - self.atoms.start == 1).then_some(self.atoms.start as usize)
    }

    /// The rung that a bound passes after `place` others: the bound that passes it, and the literal that is then true.
    #[inline]
    pub fn rung(&self, side: Side, place: usize) -> (Value, Code) {
        if side == LOWER {
            return self.ladder[place];
        }
        let (value, code) = self.ladder[self.ladder.len() - 1 - place];
        (1 - value, !code)
    }

    #[inline]
    pub fn open_rungs(&self) -> usize {
        self.ladder.len() - self.passed[LOWER] - self.passed[UPPER]
    }
}

impl Trail {
    /// `is_read` says whether any propagator reads a variable.
    pub fn new(store: Store, is_read: impl Fn(IntVar) -> bool) -> Self {
        let mut atoms = vec![Atom { value: 0, var: IntVar::from_index(0), kind: Kind::Free }];
        let mut variables = Vec::with_capacity(store.vars().len());
        for var in store.vars() {
            let ((min, max), first) = (store.bounds(var), atoms.len() as u32);
            if max - min == 1 {
                atoms.push(Atom { value: max, var, kind: if is_read(var) { Kind::Flag } else { Kind::Quiet } });
            } else if min < max && store.has_bitset(var) {
                atoms.extend(store.values(var).map(|value| Atom { value, var, kind: Kind::Value }));
            }
            let own = first..atoms.len() as u32;
            variables.push(Variable {
                origin: (own.len() as Value == max - min + 1).then_some(min),
                atoms: own,
                is_ordered: false,
                bounds: [min, -max],
                latest: [NO_STEP; 2],
                ladder: Vec::new(),
                passed: [0; 2],
            });
        }
        let mut is_true = vec![false; 2 * atoms.len()];
        is_true[Code::TRUE.index()] = true;
        Self {
            store,
            root: Plain(Store::default()),
            is_root_stale: true,
            variables,
            positions: vec![0; atoms.len()],
            atoms,
            spare_atoms: Vec::new(),
            is_true,
            events: vec![Event { change: Change::Literal(Code::TRUE), cause: Cause::Decision, level: 0 }],
            steps: Vec::new(),
            inferences: Vec::new(),
            listed: Vec::new(),
            levels: Vec::new(),
            pending: Vec::new(),
            head: 0,
            member: 0,
            failure: None,
        }
    }

    #[inline]
    pub fn atoms(&self) -> &[Atom] {
        &self.atoms
    }

    /// What a literal says, if it speaks of a variable.
    #[inline]
    pub fn lit(&self, code: Code) -> Option<Lit> {
        let Atom { value, var, kind } = self.atoms[code.atom()];
        let lit = match kind {
            Kind::Free => return None,
            Kind::Quiet | Kind::Flag | Kind::Value => var.is(value),
            Kind::Rung => var.at_least(value),
        };
        Some(if code.is_positive() { lit } else { !lit })
    }

    /// The variable's atoms other than rungs.
    #[inline]
    pub fn atoms_of(&self, var: IntVar) -> Range<usize> {
        let atoms = &self.variables[var.index()].atoms;
        atoms.start as usize..atoms.end as usize
    }

    /// The least and the greatest value left. Unlike the store, it never lags.
    #[inline]
    pub fn range(&self, var: IntVar) -> (Value, Value) {
        self.before(u32::MAX).range(var)
    }

    /// The first of a variable's many atoms whose value is `value` or more, or else their end.
    #[inline]
    pub(super) fn atom_from(&self, var: IntVar, value: Value) -> usize {
        let own = self.atoms_of(var);
        match self.variables[var.index()].origin {
            Some(origin) => own.start + value.saturating_sub(origin).clamp(0, own.len() as Value) as usize,
            None => own.start + self.atoms[own].partition_point(|atom| atom.value < value),
        }
    }

    /// The atoms of the values that a bound passes on its way from one place to another.
    #[inline]
    pub(super) fn atoms_passed(&self, var: IntVar, side: Side, from: Value, to: Value) -> Range<usize> {
        let (low, end) = if side == LOWER { (from, to) } else { (1 - to, 1 - from) };
        self.atom_from(var, low)..self.atom_from(var, end)
    }

    /// The literal `var == value`, of a variable that has an atom for each value.
    #[inline]
    pub(super) fn value_code(&self, var: IntVar, value: Value) -> Code {
        let atom = self.atom_from(var, value);
        let exists = atom < self.atoms_of(var).end && self.atoms[atom].value == value;
        if exists { Code::new(atom, true) } else { Code::FALSE }
    }

    /// The literal in clauses' terms, with a new rung if need be. `None` for a value of a variable with no bitset.
    #[inline]
    pub fn code(&mut self, lit: Lit) -> Option<Code> {
        let variable = &self.variables[lit.var.index()];
        if let Some(atom) = variable.flag() {
            let value = self.atoms[atom].value;
            return Some(match (lit.admits(value - 1), lit.admits(value)) {
                (true, true) => Code::TRUE,
                (false, false) => Code::FALSE,
                (_, truth) => Code::new(atom, truth),
            });
        }
        Some(match lit.test {
            Test::Is | Test::IsNot if variable.atoms.is_empty() => return None,
            Test::Is => self.value_code(lit.var, lit.value),
            Test::IsNot => !self.value_code(lit.var, lit.value),
            Test::AtMost => !self.rung(lit.var, lit.value.saturating_add(1)),
            Test::Above => self.rung(lit.var, lit.value.saturating_add(1)),
        })
    }

    /// The literal `var >= value`, if there is one.
    pub(super) fn find_rung(&self, var: IntVar, value: Value) -> Result<Code, usize> {
        let ladder = &self.variables[var.index()].ladder;
        ladder.binary_search_by_key(&value, |rung| rung.0).map(|place| ladder[place].1)
    }

    /// The literal `var >= value`. If it is new and already decided, it counts as decided since the bound passed it.
    pub(super) fn rung(&mut self, var: IntVar, value: Value) -> Code {
        let place = match self.find_rung(var, value) {
            Ok(code) => return code,
            Err(place) => place,
        };
        let (min, max) = self.range(var);
        let decided = match value {
            _ if value <= min => Some((LOWER, self.bound_fact(var, LOWER, value).position)),
            _ if value > max => Some((UPPER, self.bound_fact(var, UPPER, 1 - value).position)),
            _ => None,
        };
        if let Some((side, 0)) = decided {
            return Code::new(0, side == LOWER);
        }
        let atom = self.add_atom(Atom { value, var, kind: Kind::Rung });
        let variable = &mut self.variables[var.index()];
        variable.ladder.insert(place, (value, Code::new(atom, true)));
        if let Some((side, position)) = decided {
            variable.passed[side] += 1;
            self.is_true[Code::new(atom, side == LOWER).index()] = true;
            self.positions[atom] = position;
        }
        Code::new(atom, true)
    }

    /// A new literal that speaks of no variable.
    pub fn free_literal(&mut self) -> Code {
        Code::new(self.add_atom(self.atoms[0]), true)
    }

    fn add_atom(&mut self, atom: Atom) -> usize {
        if let Some(number) = self.spare_atoms.pop() {
            self.atoms[number] = atom;
            return number;
        }
        self.atoms.push(atom);
        self.positions.push(0);
        self.is_true.extend([false; 2]);
        self.atoms.len() - 1
    }

    /// Drops the rungs that are not in use, since a bound pays for each one that it passes. This must be the root.
    pub fn drop_rungs(&mut self, is_used: &[bool], mut dropped: impl FnMut(usize)) {
        debug_assert!(self.levels.is_empty() && !self.has_pending(), "only the root holds no literals of its own");
        for variable in &mut self.variables {
            for (_, code) in variable.ladder.extract_if(.., |rung| !is_used[rung.1.atom()]) {
                self.is_true[code.index()..][..2].fill(false);
                self.atoms[code.atom()].kind = Kind::Free;
                self.spare_atoms.push(code.atom());
                dropped(code.atom());
            }
            let count = |truth| {
                variable.ladder.iter().filter(|rung| self.is_true[Code::new(rung.1.atom(), truth).index()]).count()
            };
            variable.passed = [count(true), count(false)];
        }
    }
}
