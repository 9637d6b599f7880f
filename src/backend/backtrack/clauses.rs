//! Unit propagation with two watched literals a clause.
//!
//! Each distinct statement about a variable is an atom with a truth value of its own, so that the inner loop reads
//! one byte a literal, whatever the domains are like.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::model::propagation::Lists;
use crate::model::propagation::{Conflict, Narrowed, Store};
use crate::model::{IntVar, Lit, Model, Test, Value};

/// Fewer atoms than this are quicker to look at one by one.
const SHORTEST_LADDER: u64 = 4;

/// Twice an atom's number, plus one for its negation.
type Code = u32;

#[derive(Clone, Copy)]
struct Watch {
    /// Another literal of the clause. While it is true, the clause need not be read.
    blocker: Code,
    /// Where the clause's length is in the arena.
    clause: u32,
}

struct Atoms {
    lits: Vec<Lit>,
    /// Each variable's atoms, but for those on its ladder.
    of_var: Lists<Code>,
    /// Each variable's atoms of the form `var <= value`, by rising value, if it has many.
    ladders: Lists<(Value, Code)>,
    /// For each ladder, the cell with the range of its rungs that the bounds have not decided.
    undecided: Vec<usize>,
}

impl Atoms {
    fn new(lits: Vec<Lit>, vars: usize, store: &mut Store) -> Self {
        let coded = lits.iter().zip((0..).step_by(2));
        let mut rungs = vec![0_u64; vars];
        lits.iter().filter(|lit| lit.test == Test::AtMost).for_each(|lit| rungs[lit.var.index()] += 1);
        let is_rung = |lit: &Lit| lit.test == Test::AtMost && rungs[lit.var.index()] >= SHORTEST_LADDER;
        let others = coded.clone().filter(|(lit, _)| !is_rung(lit)).map(|(lit, code)| (lit.var.index(), code));
        let sorted = coded.filter(|(lit, _)| is_rung(lit)).sorted_by_key(|(lit, _)| lit.value);
        let (of_var, ladders) = (
            Lists::new(vars, others),
            Lists::new(vars, sorted.map(|(lit, code)| (lit.var.index(), (lit.value, code)))),
        );
        let undecided = rungs
            .iter()
            .map(|&rungs| if rungs >= SHORTEST_LADDER { store.add_cells(1, rungs << 32) } else { 0 })
            .collect();
        Self { lits, of_var, ladders, undecided }
    }

    fn lit(&self, code: Code) -> Lit {
        let lit = self.lits[code as usize / 2];
        if code & 1 == 0 { lit } else { !lit }
    }
}

/// The clauses of a model, and which of their literals are known to be true.
#[derive(Clone)]
pub struct Clauses {
    atoms: Arc<Atoms>,
    /// Each clause's length, then its literals with the two watched ones first.
    arena: Vec<Code>,
    /// For each literal, the clauses to visit when it becomes false.
    watches: Vec<Vec<Watch>>,
    is_true: Vec<bool>,
    trail: Vec<Code>,
    /// How much of the trail has been propagated.
    head: usize,
    /// The clause that failed last.
    failed: usize,
}

impl Clauses {
    /// Simplifies the model's clauses by the store's domains, and watches them.
    pub fn new(model: &Model, store: &mut Store) -> Narrowed<Self> {
        let (mut lits, mut arena, mut units, mut codes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let (mut numbers, mut two_valued) = (FxHashMap::default(), vec![None; model.vars().len()]);
        let mut watches: Vec<Vec<Watch>> = Vec::new();
        for clause in model.clauses().filter(|clause| clause.iter().all(|&lit| store.truth(lit) != Some(true))) {
            codes.clear();
            for &lit in clause.iter().filter(|&&lit| store.truth(lit).is_none()) {
                let (min, max) = store.bounds(lit.var);
                let (atom, negated, number) = if max - min == 1 {
                    (lit.var.is(max), lit.admits(min), &mut two_valued[lit.var.index()])
                } else {
                    let negated = matches!(lit.test, Test::IsNot | Test::Above);
                    let atom = if negated { !lit } else { lit };
                    (atom, negated, numbers.entry(atom).or_default())
                };
                let number = *number.get_or_insert_with(|| {
                    lits.push(atom);
                    watches.resize(2 * lits.len(), Vec::new());
                    lits.len() as Code - 1
                });
                codes.push(2 * number + Code::from(negated));
            }
            codes.sort_unstable();
            codes.dedup();
            match codes[..] {
                [] => return Err(Conflict),
                [unit] => units.push(unit),
                [first, second, ..] => {
                    let clause = arena.len() as u32;
                    watches[first as usize].push(Watch { blocker: second, clause });
                    watches[second as usize].push(Watch { blocker: first, clause });
                    arena.push(codes.len() as Code);
                    arena.extend(&codes);
                }
            }
        }
        let (is_true, atoms) = (vec![false; watches.len()], Arc::new(Atoms::new(lits, store.vars().len(), store)));
        let mut clauses = Self { atoms, arena, watches, is_true, trail: Vec::new(), head: 0, failed: 0 };
        units.into_iter().try_for_each(|unit| clauses.set(unit))?;
        Ok(clauses)
    }

    /// About how much memory a copy takes.
    pub fn bytes(&self) -> usize {
        12 * self.arena.len() + 48 * self.watches.len()
    }

    /// Whether there is nothing to propagate, ever.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.is_true.is_empty()
    }

    /// Whether every literal that has been set has been propagated.
    #[inline]
    pub fn is_settled(&self) -> bool {
        self.head == self.trail.len()
    }

    #[inline]
    fn set(&mut self, code: Code) -> Narrowed {
        if self.is_true[code as usize ^ 1] {
            return Err(Conflict);
        }
        if !std::mem::replace(&mut self.is_true[code as usize], true) {
            self.trail.push(code);
        }
        Ok(())
    }

    /// Sets the atoms that a variable's new domain decides.
    #[inline]
    pub fn notice(&mut self, store: &mut Store, var: IntVar) -> Narrowed {
        for index in 0..self.atoms.of_var[var.index()].len() {
            let code = self.atoms.of_var[var.index()][index];
            if let Some(truth) = store.truth(self.atoms.lits[code as usize / 2]) {
                self.set(code + Code::from(!truth))?;
            }
        }
        if self.atoms.ladders[var.index()].is_empty() { Ok(()) } else { self.climb(store, var) }
    }

    /// Sets the rungs that a variable's bounds have passed.
    fn climb(&mut self, store: &mut Store, var: IntVar) -> Narrowed {
        let (cell, (min, max)) = (self.atoms.undecided[var.index()], store.bounds(var));
        let before = store.cell(cell);
        let (mut low, mut high) = (before as u32 as usize, (before >> 32) as usize);
        let rung = |this: &Self, place: usize| this.atoms.ladders[var.index()][place];
        while low < high && rung(self, low).0 < min {
            self.set(rung(self, low).1 ^ 1)?;
            low += 1;
        }
        while low < high && rung(self, high - 1).0 >= max {
            self.set(rung(self, high - 1).1)?;
            high -= 1;
        }
        let after = (high as u64) << 32 | low as u64;
        if after != before {
            store.set_cell(cell, after);
        }
        Ok(())
    }

    /// Propagates the literals that have been set, into the clauses and the domains. Adds the watches read to `work`.
    pub fn propagate(&mut self, store: &mut Store, work: &mut u64) -> Narrowed {
        let start = self.head;
        while let Some(&code) = self.trail.get(self.head) {
            self.head += 1;
            let mut watches = std::mem::take(&mut self.watches[code as usize ^ 1]);
            *work += 1 + watches.len() as u64;
            let result = self.visit(code ^ 1, &mut watches);
            self.watches[code as usize ^ 1] = watches;
            result?;
        }
        self.trail[start..].iter().try_for_each(|&code| store.enforce(self.atoms.lit(code)))
    }

    #[inline]
    fn visit(&mut self, falsified: Code, watches: &mut Vec<Watch>) -> Narrowed {
        let mut index = 0;
        while let Some(watch) = watches.get_mut(index) {
            index += 1;
            if self.is_true[watch.blocker as usize] {
                continue;
            }
            let clause = watch.clause as usize;
            let length = self.arena[clause] as usize;
            let codes = &mut self.arena[clause + 1..][..length];
            debug_assert!(codes[..2].contains(&falsified), "the watched literals are the first two");
            let other = codes[0] ^ codes[1] ^ falsified;
            watch.blocker = other;
            if self.is_true[other as usize] {
                continue;
            }
            if let Some(free) = (2..length).find(|&place| !self.is_true[codes[place] as usize ^ 1]) {
                (codes[0], codes[1], codes[free]) = (other, codes[free], falsified);
                index -= 1;
                self.watches[codes[1] as usize].push(watches.swap_remove(index));
            } else {
                self.set(other).inspect_err(|_| self.failed = clause + 1)?;
            }
        }
        Ok(())
    }

    /// The variables of the clause that has just failed, if one has.
    pub fn take_conflict(&mut self) -> impl Iterator<Item = IntVar> {
        let start = std::mem::take(&mut self.failed);
        let length = start.checked_sub(1).map_or(0, |header| self.arena[header] as usize);
        self.arena[start..][..length].iter().map(|&code| self.atoms.lit(code).var)
    }

    /// A mark to [`undo`](Self::undo) to.
    #[inline]
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    #[inline]
    pub fn undo(&mut self, mark: usize) {
        for code in self.trail.drain(mark..) {
            self.is_true[code as usize] = false;
        }
        self.head = mark;
    }
}
