//! What must hold outright. It can be stated directly, with no variable for its truth.

use rustc_hash::{FxHashMap, FxHashSet};

use super::circuit::Circuit;
use super::comparison::is_flag;
use super::gate::{Gate, Op};
use crate::model::{Expr, IntVar, Lit, Test, Value};

/// The conditions, with every conjunction taken apart.
pub struct Facts {
    /// In the order written, without the conjunctions.
    pub parts: Vec<Lit>,
    all: FxHashSet<Lit>,
}

/// A good way to state a fact.
pub enum Statement {
    /// As a literal on its wire.
    Plain(Lit),
    /// At least one of these holds.
    Clause(Vec<Lit>),
    /// No two of these hold.
    AtMostOne(Vec<Lit>),
    /// The operands of this literal's gate differ.
    Distinct(Lit),
    /// The global constraint of this literal's gate holds.
    Global(Lit),
}

impl Facts {
    pub fn new(circuit: &Circuit, conditions: Vec<Lit>) -> Self {
        let mut all = FxHashSet::default();
        Self { parts: conjuncts(circuit, conditions, &mut all), all }
    }

    /// For some wires, an earlier wire that must have the same value.
    pub fn equalities(&self, circuit: &Circuit) -> FxHashMap<IntVar, IntVar> {
        let equality = |fact: &Lit| match *circuit.gate(fact.var).filter(|gate| gate.op == Op::Sum)?.sums[0].terms() {
            [(1, earlier), (-1, later)] if *fact == fact.var.is(0) => Some((later, earlier)),
            _ => None,
        };
        self.parts.iter().filter_map(equality).collect()
    }

    /// Whether a literal holds, if it or its negation is a fact.
    ///
    /// A gate may rely on this for its operands. Their wires come earlier, so no fact comes to rest on itself.
    pub fn verdict(&self, lit: Lit) -> Option<bool> {
        [true, false].into_iter().find(|&holds| self.all.contains(&if holds { lit } else { !lit }))
    }
}

impl Statement {
    /// Statements that together say just what the fact does.
    pub fn of(circuit: &Circuit, fact: Lit) -> Vec<Self> {
        let special = circuit.gate(fact.var).and_then(|gate| match gate.op {
            Op::All => {
                let is_flat = gate.lits.iter().all(|lit| circuit.gate(lit.var).is_none());
                let denied = if is_flat {
                    gate.lits.clone()
                } else {
                    conjuncts(circuit, vec![!fact], &mut FxHashSet::default())
                };
                Some(vec![Self::Clause(denied.into_iter().map(|lit| !lit).collect())])
            }
            Op::Distinct if fact.admits(1) => Some(vec![Self::Distinct(fact)]),
            Op::Global(_) if fact.admits(1) => Some(vec![Self::Global(fact)]),
            Op::Sum => Self::of_count(circuit, &gate.sums[0], fact),
            _ => None,
        });
        special.unwrap_or_else(|| vec![Self::Plain(fact)])
    }

    /// A count that is at least, at most or exactly 1 needs no sum, and no variable for what is counted.
    fn of_count(circuit: &Circuit, sum: &Expr, fact: Lit) -> Option<Vec<Self>> {
        let counted = |&(coefficient, wire): &(Value, IntVar)| {
            let lit = match circuit.gate(wire) {
                Some(Gate { op: Op::All, lits, .. }) if lits.len() == 1 => lits[0],
                _ => is_flag(circuit.wires(), wire).then_some(wire.is(1))?,
            };
            (coefficient == 1).then_some(lit)
        };
        let lits: Vec<_> = sum.terms().iter().map(counted).collect::<Option<_>>()?;
        match (fact.test, fact.value) {
            (Test::Above | Test::IsNot, 0) => Some(vec![Self::Clause(lits)]),
            (Test::AtMost, 1) => Some(vec![Self::AtMostOne(lits)]),
            (Test::Is, 1) => Some(vec![Self::Clause(lits.clone()), Self::AtMostOne(lits)]),
            _ => None,
        }
    }
}

/// The literals, with the parts of each conjunction in its place.
fn conjuncts(circuit: &Circuit, mut pending: Vec<Lit>, seen: &mut FxHashSet<Lit>) -> Vec<Lit> {
    let mut found = Vec::new();
    pending.reverse();
    while let Some(lit) = pending.pop() {
        match circuit.gate(lit.var) {
            _ if !seen.insert(lit) => {}
            Some(gate) if gate.op == Op::All && lit.admits(1) => pending.extend(gate.lits.iter().rev()),
            _ => found.push(lit),
        }
    }
    found
}
