//! What must hold outright. It can be stated directly, with no variable for its truth.

use rustc_hash::FxHashSet;

use super::circuit::Circuit;
use super::gate::Op;
use crate::model::Lit;

/// The conditions of a query, with every conjunction taken apart.
pub struct Facts {
    /// In the order written, without the conjunctions.
    pub parts: Vec<Lit>,
    all: FxHashSet<Lit>,
}

/// The best way to state one fact.
pub enum Statement {
    /// As a literal on its wire.
    Plain(Lit),
    /// At least one of these holds.
    Clause(Vec<Lit>),
    /// The operands of this literal's gate differ.
    Distinct(Lit),
}

impl Facts {
    pub fn new(circuit: &Circuit, conditions: Vec<Lit>) -> Self {
        let mut all = FxHashSet::default();
        Self { parts: conjuncts(circuit, conditions, &mut all), all }
    }

    /// Whether a literal holds, if it or its negation is a fact.
    ///
    /// A gate may rely on this for its operands. Their wires come earlier, so no fact comes to rest on itself.
    pub fn verdict(&self, lit: Lit) -> Option<bool> {
        [true, false].into_iter().find(|&holds| self.all.contains(&if holds { lit } else { !lit }))
    }
}

impl Statement {
    pub fn of(circuit: &Circuit, fact: Lit) -> Self {
        match circuit.gate(fact.var).map(|gate| gate.op) {
            Some(Op::All) => {
                let denied = conjuncts(circuit, vec![!fact], &mut FxHashSet::default());
                Self::Clause(denied.into_iter().map(|lit| !lit).collect())
            }
            Some(Op::Distinct) if fact.admits(1) => Self::Distinct(fact),
            _ => Self::Plain(fact),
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
