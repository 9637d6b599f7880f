//! A query with its loops written out: gates that compute wires from the unknowns, each gate made once.
//!
//! Wires are the variables of a model that has no constraints, so numbers are its sums and truths are its literals.
//! A gate reads only wires that were made before its own.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::comparison::{Simplest, as_flag, decided, linear, simplest, span};
use super::gate::{Gate, Op};
use crate::model::{Domain, Expr, IntVar, Linear, Lit, Model, Test, Value};

/// What a gate costs in memory, on the scale where a term of a sum costs 1.
const GATE_STEPS: u64 = 16;
const OPERAND_STEPS: u64 = 4;

pub struct Circuit {
    wires: Model,
    /// The gate of each wire that is no unknown.
    gates: Vec<Option<Arc<Gate>>>,
    made: FxHashMap<Arc<Gate>, IntVar>,
    /// The result of each `min` and `max` as it was written.
    extremes: FxHashMap<Gate, Expr>,
    always: Lit,
    steps: u64,
}

impl Circuit {
    pub fn new() -> Self {
        let mut wires = Model::new();
        let always = wires.derived(1..=1).is(1);
        let gates = vec![Some(Arc::new(Gate::all(Vec::new())))];
        Self { wires, gates, made: FxHashMap::default(), extremes: FxHashMap::default(), always, steps: 0 }
    }

    pub fn wires(&self) -> &Model {
        &self.wires
    }

    pub fn gate(&self, wire: IntVar) -> Option<&Gate> {
        self.gates[wire.index()].as_deref()
    }

    /// The work of making the gates so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn known(&self, holds: bool) -> Lit {
        if holds { self.always } else { !self.always }
    }

    /// A new unknown, whose domain is not empty.
    pub fn unknown(&mut self, name: String, domain: Domain) -> IntVar {
        self.gates.push(None);
        self.wires.int(name, domain)
    }

    /// The result of a gate.
    pub fn apply(&mut self, gate: Gate) -> Expr {
        gate.folded(&self.wires).unwrap_or_else(|| self.wire(gate).into())
    }

    /// The result of a `min` or `max`. It builds on one that has the same operands but for the first or the last.
    pub fn extreme(&mut self, gate: Gate) -> Expr {
        if let Some(result) = self.extremes.get(&gate) {
            return result.clone();
        }
        self.steps += OPERAND_STEPS * gate.sums.len() as u64;
        let extended =
            [gate.sums.split_last(), gate.sums.split_first()].into_iter().flatten().find_map(|(one, rest)| {
                let earlier = self.extremes.get(&Gate::new(gate.op, rest.to_vec())).filter(|_| !rest.is_empty())?;
                Some(Gate::new(gate.op, [earlier.clone(), one.clone()]))
            });
        let result = self.apply(extended.unwrap_or_else(|| gate.clone()));
        self.extremes.insert(gate, result.clone());
        result
    }

    fn wire(&mut self, gate: Gate) -> IntVar {
        self.steps += gate.inputs().count() as u64 + OPERAND_STEPS * gate.sums.len() as u64;
        if let Some(&wire) = self.made.get(&gate) {
            return wire;
        }
        self.steps += GATE_STEPS;
        let (low, high) = gate.bounds(&self.wires);
        let (wire, gate) = (self.wires.derived(low..=high), Arc::new(gate));
        self.gates.push(Some(gate.clone()));
        self.made.insert(gate, wire);
        wire
    }

    /// Whether a comparison holds. A bound on `abs`, `min` or `max` becomes bounds on their operands.
    pub fn compare(&mut self, comparison: &Linear) -> Lit {
        let lit = self.compare_as_is(comparison);
        let Some(gate) = self.gates[lit.var.index()].clone() else { return lit };
        let sides = match (gate.op, lit.test) {
            (Op::Abs, _) => vec![gate.sums[0].clone(), -gate.sums[0].clone()],
            (Op::Least | Op::Greatest, Test::AtMost | Test::Above) => gate.sums.clone(),
            _ => return lit,
        };
        let parts = sides.into_iter().map(|side| self.compare_as_is(&linear(side, lit.test, lit.value))).collect();
        let of_every_side = match lit.test {
            Test::Is | Test::IsNot => lit.test == Test::IsNot,
            Test::AtMost | Test::Above => (lit.test == Test::Above) == (gate.op == Op::Least),
        };
        if of_every_side { self.all(parts) } else { self.any(parts) }
    }

    fn compare_as_is(&mut self, comparison: &Linear) -> Lit {
        self.steps += 1;
        match simplest(&self.wires, comparison) {
            Simplest::Known(holds) => self.known(holds),
            Simplest::Lit(lit) => lit,
            Simplest::Sum(sum, test, value) => Lit { var: self.wire(Gate::new(Op::Sum, [sum])), test, value },
        }
    }

    pub fn all(&mut self, mut lits: Vec<Lit>) -> Lit {
        lits.retain(|&lit| lit != self.always);
        lits.sort_unstable();
        lits.dedup();
        match lits[..] {
            [] => self.always,
            [only] => only,
            _ if lits.contains(&!self.always) => !self.always,
            _ => self.wire(Gate::all(lits)).is(1),
        }
    }

    pub fn any(&mut self, lits: Vec<Lit>) -> Lit {
        !self.all(lits.into_iter().map(|lit| !lit).collect())
    }

    pub fn both(&mut self, first: Lit, second: Lit) -> Lit {
        if first == self.always { second } else { self.all(vec![first, second]) }
    }

    /// 1 when the literal holds, and otherwise 0.
    pub fn flag(&mut self, lit: Lit) -> Expr {
        let known = decided(&self.wires, lit).map(|holds| Value::from(holds).into());
        known.or_else(|| as_flag(&self.wires, lit)).unwrap_or_else(|| self.wire(Gate::all(vec![lit])).into())
    }

    pub fn choose(&mut self, condition: Lit, then: Expr, otherwise: Expr) -> Expr {
        let gate = Gate { lits: vec![condition], ..Gate::new(Op::If, [then, otherwise]) };
        let [then, otherwise] = [&gate.sums[0], &gate.sums[1]];
        // Branches that differ by a constant keep the result linear. Small ones cannot make it too large.
        let gap =
            i32::try_from(then.constant() - otherwise.constant()).ok().filter(|_| then.terms() == otherwise.terms());
        match gap {
            Some(gap) => (self.flag(condition) * gap.into() + otherwise.clone()).simplified(),
            None => self.apply(gate),
        }
    }

    pub fn choose_truth(&mut self, condition: Lit, then: Lit, otherwise: Lit) -> Lit {
        if then == otherwise {
            return then;
        }
        let cases = vec![self.any(vec![!condition, then]), self.any(vec![condition, otherwise])];
        self.all(cases)
    }

    pub fn span(&self, sum: &Expr) -> (Value, Value) {
        span(&self.wires, sum)
    }
}
