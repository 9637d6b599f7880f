//! From a circuit to a model.
//!
//! Wires are visited in the order made, never by recursion, since a chain of `let`s can make a circuit very deep.

use itertools::Itertools;
use smallvec::SmallVec;

use super::builder::{Builder, as_variable};
use super::circuit::Circuit;
use super::cliques;
use super::comparison::{Normalized, linear, normalize_literal};
use super::facts::{Facts, Statement};
use super::gate::{Gate, Op, vars_of};
use crate::model::{Constraint, Expr, IntVar, Lit, Model, Role};
use crate::search::Failure;

/// Pairs of items in all-different gates that need not hold, each pair of which takes a variable.
const MAX_PAIRS: usize = 500_000;

impl Circuit {
    /// The model in which the conditions hold. It has every unknown, and computes the `wanted` wires.
    pub fn lower(
        &self,
        conditions: impl IntoIterator<Item = Lit>,
        wanted: impl IntoIterator<Item = IntVar>,
    ) -> Result<Lowering<'_>, Failure> {
        let mut lowering = Lowering::new(self, Facts::new(self, conditions.into_iter().collect()));
        let statements = lowering.state_what_needs_no_gates();
        lowering.define_gates(&statements, wanted.into_iter().collect())?;
        // All-different constraints give variables to sums, and then a comparison of such a sum is a mere literal.
        for statement in statements.iter().sorted_by_key(|statement| !matches!(statement, Statement::Distinct(_))) {
            lowering.state(statement);
        }
        Ok(lowering)
    }
}

/// A circuit's model, to which more can be added in terms of the unknowns and the wanted wires.
pub struct Lowering<'a> {
    circuit: &'a Circuit,
    facts: Facts,
    builder: Builder,
    /// Each wire as a sum of the model's variables, once it is lowered.
    images: Vec<Expr>,
}

impl<'a> Lowering<'a> {
    /// A sum of wires as a sum of the model's variables.
    pub fn sum(&self, wires: &Expr) -> Expr {
        let images = wires.terms().iter().map(|&(factor, wire)| self.images[wire.index()].clone() * factor);
        self.builder.settled(&(images.sum::<Expr>() + wires.constant()))
    }

    /// A variable of the model that equals a sum of wires.
    pub fn variable(&mut self, wires: &Expr) -> IntVar {
        self.builder.variable(&self.sum(wires))
    }

    /// A literal on a wire as a literal of the model.
    pub fn literal(&mut self, lit: Lit) -> Lit {
        self.builder.literal_of(self.operand(lit))
    }

    /// Requires a constraint on the model's variables.
    pub fn require(&mut self, constraint: impl Into<Constraint>) {
        self.builder.model.require(constraint);
    }

    /// The finished model.
    pub fn into_model(mut self) -> Model {
        cliques::gather(&mut self.builder.model);
        self.builder.model
    }

    fn new(circuit: &'a Circuit, facts: Facts) -> Self {
        let (wires, mut builder) = (circuit.wires(), Builder::default());
        builder.prefers_propagators = circuit.prefers_propagators;
        let (mut images, equals) = (vec![Expr::default(); wires.vars().len()], facts.equalities(circuit));
        for wire in wires.vars().filter(|&wire| circuit.gate(wire).is_none()) {
            let domain = wires.domain(wire).clone();
            // An unknown outside the answer that must equal an earlier one needs no variable of its own.
            let twin =
                equals.get(&wire).filter(|&&twin| wires.role(wire) != Role::Answer && wires.role(twin) != Role::Hidden);
            if let Some(var) = twin.and_then(|twin| as_variable(&images[twin.index()])) {
                builder.restrict(var, domain);
                images[wire.index()] = var.into();
                continue;
            }
            images[wire.index()] = match wires.name(wire) {
                Some(name) => builder.model.int(name, domain).into(),
                None => builder.model.var(wires.role(wire), domain).into(),
            };
        }
        Self { circuit, facts, builder, images }
    }

    /// Narrows the unknowns' domains and makes tables of small facts. Returns the other facts.
    fn state_what_needs_no_gates(&mut self) -> Vec<Statement> {
        let circuit = self.circuit;
        let (narrowing, others): (Vec<Lit>, _) =
            self.facts.parts.iter().partition(|fact| circuit.gate(fact.var).is_none());
        for fact in narrowing {
            self.state(&Statement::Plain(fact));
        }
        let mut statements = Vec::new();
        for fact in others {
            let variable = |wire: IntVar| self.images[wire.index()].terms()[0].1;
            match self.builder.tabulator.relation(circuit, fact, |wire| self.builder.model.domain(variable(wire))) {
                Some(mut table) => {
                    table.vars.iter_mut().for_each(|wire| *wire = variable(*wire));
                    self.builder.table(table);
                }
                None => statements.extend(Statement::of(circuit, fact)),
            }
        }
        statements
    }

    fn define_gates(&mut self, statements: &[Statement], wanted: Vec<IntVar>) -> Result<(), Failure> {
        let (needed, equals) = (self.needed(statements, wanted), self.facts.equalities(self.circuit));
        let mut pairs = 0;
        for wire in self.circuit.wires().vars().filter(|wire| needed[wire.index()]) {
            let Some(gate) = self.circuit.gate(wire) else { continue };
            pairs += if gate.op == Op::Distinct { gate.sums.len().pow(2) / 2 } else { 0 };
            if pairs > MAX_PAIRS {
                let limit =
                    format!("a `distinct` that need not hold compares every pair of items, and {MAX_PAIRS} pairs");
                return Err(Failure::Refused(limit + " are the limit"));
            }
            if let Some(global) = self.circuit.global_of(wire) {
                let (vars, lits) = self.arguments(wire);
                let holds = global.reify(&mut self.builder, vars, &lits);
                self.images[wire.index()] = self.builder.flag(vec![holds]);
                continue;
            }
            let sums = gate.sums.iter().map(|sum| self.sum(sum)).collect();
            let lits = gate.lits.iter().map(|&lit| self.literal(lit)).collect();
            let equal = equals.get(&wire).and_then(|other| as_variable(&self.images[other.index()]));
            self.images[wire.index()] = self.builder.define(&Gate { op: gate.op, sums, lits }, equal);
        }
        Ok(())
    }

    /// Which wires the statements and the pending wires are computed from.
    fn needed(&self, statements: &[Statement], mut pending: Vec<IntVar>) -> Vec<bool> {
        let mut needed = vec![false; self.images.len()];
        let open = |lit: &Lit| self.facts.verdict(*lit).is_none().then_some(lit.var);
        let inputs = |gate: &'a Gate| gate.sums.iter().flat_map(vars_of).chain(gate.lits.iter().filter_map(open));
        for statement in statements {
            match statement {
                Statement::Plain(fact) => pending.push(fact.var),
                Statement::Clause(lits) | Statement::AtMostOne(lits) => pending.extend(lits.iter().filter_map(open)),
                Statement::Distinct(fact) | Statement::Global(fact) => {
                    pending.extend(self.circuit.gate(fact.var).into_iter().flat_map(inputs))
                }
            }
        }
        while let Some(wire) = pending.pop() {
            if !std::mem::replace(&mut needed[wire.index()], true)
                && let Some(gate) = self.circuit.gate(wire)
            {
                pending.extend(inputs(gate));
            }
        }
        needed
    }

    fn state(&mut self, statement: &Statement) {
        match statement {
            Statement::Plain(fact) => self.builder.require_any_of([self.comparison(*fact)]),
            Statement::Clause(lits) => {
                self.builder.require_any_of(lits.iter().map(|&lit| self.operand(lit)).collect::<SmallVec<[_; 4]>>())
            }
            Statement::AtMostOne(lits) => {
                let lits = lits.iter().map(|&lit| self.literal(lit)).collect_vec();
                self.builder.model.at_most_one(lits);
            }
            Statement::Distinct(fact) => {
                let items = self.operands(*fact).iter().map(|sum| self.builder.shifted(&self.sum(sum))).collect_vec();
                self.builder.model.all_different(items);
            }
            Statement::Global(fact) => {
                let (vars, lits) = self.arguments(fact.var);
                self.circuit.global_of(fact.var).expect("it is a global constraint").require(
                    &mut self.builder,
                    vars,
                    &lits,
                );
            }
        }
    }

    /// The operands of a wire's gate, as variables and literals of the model.
    fn arguments(&mut self, wire: IntVar) -> (Vec<IntVar>, Vec<Lit>) {
        let Some(gate) = self.circuit.gate(wire) else { return Default::default() };
        (
            gate.sums.iter().map(|sum| self.variable(sum)).collect(),
            gate.lits.iter().map(|&lit| self.literal(lit)).collect(),
        )
    }

    fn operands(&self, fact: Lit) -> &'a [Expr] {
        self.circuit.gate(fact.var).map_or(&[], |gate| &gate.sums)
    }

    fn comparison(&self, lit: Lit) -> Normalized {
        let image = &self.images[lit.var.index()];
        match as_variable(image) {
            Some(var) => normalize_literal(&self.builder.model, Lit { var, ..lit }),
            None => self.builder.normalize(&linear(image.clone(), lit.test, lit.value)),
        }
    }

    /// A literal within a gate or clause, where the facts may already settle it.
    fn operand(&self, lit: Lit) -> Normalized {
        self.facts.verdict(lit).map_or_else(|| self.comparison(lit), Normalized::Known)
    }
}
