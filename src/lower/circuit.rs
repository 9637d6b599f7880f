//! Expressions as a graph of gates, each made once.

use std::iter::once;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::comparison::{Normalized, as_flag, decided, linear, normalize, role_over, span};
use super::facts::Facts;
use super::gate::{Gate, Op};
use super::global::{Global, Rows};
use crate::model::{Constraint, Domain, Expr, IntVar, Linear, Lit, Model, Negate, Role, Test, Value, eq};

/// What a gate costs in memory, on the scale where a term of a sum costs 1.
const GATE_STEPS: u64 = 16;
const OPERAND_STEPS: u64 = 4;

/// Gates that compute wires from unknowns. Nothing is required of them until [`Circuit::lower`].
///
/// Wires are the variables of a model that has no constraints, so numbers are its sums and truths are its literals.
/// A gate reads only wires that were made before its own.
#[derive(Clone)]
pub struct Circuit {
    wires: Model,
    /// The gate of each wire that is no unknown.
    gates: Vec<Option<Arc<Gate>>>,
    made: FxHashMap<Arc<Gate>, IntVar>,
    /// The result of each `min` and `max` as it was written.
    extremes: FxHashMap<Gate, Expr>,
    globals: Vec<Arc<dyn Global>>,
    always: Lit,
    ignores_order: bool,
    pub(super) prefers_propagators: bool,
    steps: u64,
}

impl Default for Circuit {
    fn default() -> Self {
        Self::new()
    }
}

impl Circuit {
    /// A circuit with nothing in it.
    pub fn new() -> Self {
        let mut wires = Model::new();
        let always = wires.derived(1..=1).is(1);
        let gates = vec![Some(Arc::new(Gate::all(Vec::new())))];
        Self {
            wires,
            gates,
            made: FxHashMap::default(),
            extremes: FxHashMap::default(),
            globals: Vec::new(),
            always,
            ignores_order: false,
            prefers_propagators: false,
            steps: 0,
        }
    }

    /// The wires, with their names and domains.
    pub fn wires(&self) -> &Model {
        &self.wires
    }

    pub(super) fn gate(&self, wire: IntVar) -> Option<&Gate> {
        self.gates[wire.index()].as_deref()
    }

    /// From now on, gates that differ only in the order of their operands are one. A search may follow that order,
    /// so this is for comparing conditions.
    pub(crate) fn ignore_order(&mut self) {
        self.ignores_order = true;
    }

    /// Makes no table of a condition or operation on several unknowns, and keeps a wide `min` or `max` whole.
    ///
    /// That suits a large model, where the learning search needs short explanations more than strong inference.
    pub(crate) fn prefer_propagators(&mut self) {
        self.prefers_propagators = true;
    }

    /// The literals, with the parts of each conjunction in its place.
    pub(crate) fn conjuncts(&self, lits: Vec<Lit>) -> Vec<Lit> {
        Facts::new(self, lits).parts
    }

    pub(crate) fn has_globals(&self) -> bool {
        !self.globals.is_empty()
    }

    /// The work of making the gates so far.
    pub(crate) fn steps(&self) -> u64 {
        self.steps
    }

    /// The literal that is always true, or always false.
    pub fn known(&self, holds: bool) -> Lit {
        if holds { self.always } else { !self.always }
    }

    /// A new unknown that is part of the answer. Its domain must not be empty.
    pub fn int(&mut self, name: impl Into<Box<str>>, domain: impl Into<Domain>) -> IntVar {
        self.gates.push(None);
        self.wires.int(name, domain)
    }

    /// A new unknown without a name. Its domain must not be empty.
    pub fn var(&mut self, role: Role, domain: impl Into<Domain>) -> IntVar {
        self.gates.push(None);
        self.wires.var(role, domain)
    }

    /// `left * right`
    pub fn product(&mut self, left: impl Into<Expr>, right: impl Into<Expr>) -> Expr {
        self.apply(Gate::new(Op::Product, [left.into(), right.into()])).simplified()
    }

    /// `dividend / divisor`, truncated towards zero. The conditions must keep the divisor from being 0.
    pub fn quotient(&mut self, dividend: impl Into<Expr>, divisor: impl Into<Expr>) -> Expr {
        self.apply(Gate::new(Op::Quotient, [dividend.into(), divisor.into()])).simplified()
    }

    /// What [`Circuit::quotient`] leaves over, which has the sign of the dividend.
    pub fn remainder(&mut self, dividend: impl Into<Expr>, divisor: impl Into<Expr>) -> Expr {
        self.apply(Gate::new(Op::Remainder, [dividend.into(), divisor.into()]))
    }

    /// The size of a number.
    pub fn abs(&mut self, number: impl Into<Expr>) -> Expr {
        self.apply(Gate::new(Op::Abs, [number.into()]))
    }

    /// The least of one or more numbers.
    pub fn min(&mut self, numbers: impl IntoIterator<Item = Expr>) -> Expr {
        self.extreme(Gate::new(Op::Min, numbers))
    }

    /// The greatest of one or more numbers.
    pub fn max(&mut self, numbers: impl IntoIterator<Item = Expr>) -> Expr {
        self.extreme(Gate::new(Op::Max, numbers))
    }

    /// `options[index]`, counting from 0. The conditions must keep the index in range.
    pub fn element(&mut self, index: impl Into<Expr>, options: impl IntoIterator<Item = Expr>) -> Expr {
        self.apply(Gate::new(Op::Element, once(index.into()).chain(options)))
    }

    /// Whether no two of the numbers are equal.
    pub fn distinct(&mut self, numbers: impl IntoIterator<Item = Expr>) -> Lit {
        let gate = Gate::new(Op::Distinct, numbers);
        let flag = self.apply(if self.ignores_order { gate.canonical() } else { gate });
        self.compare(&eq(flag, 1))
    }

    /// Whether one or more numbers are a row of a table, which is given row after row.
    pub fn table(&mut self, columns: impl IntoIterator<Item = Expr>, rows: Vec<Value>) -> Lit {
        self.steps += rows.len() as u64;
        self.wire_of(Arc::new(Rows(rows)), columns, Vec::new())
    }

    /// Whether a global constraint holds. `make` is given a variable for each sum, and the literals, in the model.
    #[expect(private_bounds, reason = "only this crate's constraints can be negated")]
    pub fn global<C: Negate + Into<Constraint>>(
        &mut self,
        sums: impl IntoIterator<Item = Expr>,
        lits: Vec<Lit>,
        make: impl Fn(&[IntVar], &[Lit]) -> C + Send + Sync + 'static,
    ) -> Lit {
        self.wire_of(Arc::new(make), sums, lits)
    }

    fn wire_of(&mut self, global: Arc<dyn Global>, sums: impl IntoIterator<Item = Expr>, lits: Vec<Lit>) -> Lit {
        self.globals.push(global);
        self.wire(Gate { lits, ..Gate::new(Op::Global(self.globals.len() as u32 - 1), sums) }).is(1)
    }

    pub(super) fn global_of(&self, wire: IntVar) -> Option<&dyn Global> {
        if let Op::Global(number) = self.gate(wire)?.op { Some(&*self.globals[number as usize]) } else { None }
    }

    fn apply(&mut self, gate: Gate) -> Expr {
        gate.folded(&self.wires).unwrap_or_else(|| self.wire(gate).into())
    }

    /// The result of a `min` or `max`. It builds on one that has the same operands but for the first or the last.
    fn extreme(&mut self, gate: Gate) -> Expr {
        if self.ignores_order {
            return self.apply(gate.canonical());
        }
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
        let role = role_over(&self.wires, gate.inputs());
        let (wire, gate) = (self.wires.var(role, low..=high), Arc::new(gate));
        self.gates.push(Some(gate.clone()));
        self.made.insert(gate, wire);
        wire
    }

    /// Whether a comparison holds. A bound on `abs`, `min` or `max` becomes bounds on their operands.
    pub fn compare(&mut self, comparison: &Linear) -> Lit {
        let lit = self.compare_as_is(comparison);
        let Some(gate) = self.gates[lit.var.index()].clone() else { return lit };
        let sides = match (gate.op, lit.test) {
            (Op::Sum, Test::Is) if let Some(all) = self.all_counted(&gate.sums[0], lit.value) => return all,
            (Op::Abs, _) => vec![gate.sums[0].clone(), -gate.sums[0].clone()],
            (Op::Min | Op::Max, Test::AtMost | Test::Above) => gate.sums.clone(),
            _ => return lit,
        };
        let parts = sides.into_iter().map(|side| self.compare_as_is(&linear(side, lit.test, lit.value))).collect();
        let of_every_side = match lit.test {
            Test::Is | Test::IsNot => lit.test == Test::IsNot,
            Test::AtMost | Test::Above => (lit.test == Test::Above) == (gate.op == Op::Min),
        };
        if of_every_side { self.all(parts) } else { self.any(parts) }
    }

    /// If a sum of conjunctions has this value only when all of them hold, whether they do.
    fn all_counted(&mut self, sum: &Expr, value: Value) -> Option<Lit> {
        let is_conjunction = |wire| self.gate(wire).is_some_and(|gate| gate.op == Op::All);
        let is_count = sum.terms().iter().all(|&(factor, wire)| factor == 1 && is_conjunction(wire));
        (is_count && value == sum.terms().len() as Value)
            .then(|| self.all(sum.terms().iter().map(|&(_, wire)| wire.is(1)).collect()))
    }

    fn compare_as_is(&mut self, comparison: &Linear) -> Lit {
        self.steps += 1;
        match normalize(&self.wires, comparison) {
            Normalized::Known(holds) => self.known(holds),
            Normalized::Lit(lit) => lit,
            Normalized::Sum(sum, test, value) => Lit { var: self.wire(Gate::new(Op::Sum, [sum])), test, value },
        }
    }

    /// Whether all the literals hold.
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

    /// Whether any of the literals holds.
    pub fn any(&mut self, lits: Vec<Lit>) -> Lit {
        !self.all(lits.into_iter().map(|lit| !lit).collect())
    }

    /// Whether two literals hold.
    pub fn both(&mut self, first: Lit, second: Lit) -> Lit {
        match (first, second) {
            (always, other) | (other, always) if always == self.always => other,
            _ => self.all(vec![first, second]),
        }
    }

    /// 1 when the literal holds, and otherwise 0.
    pub fn flag(&mut self, lit: Lit) -> Expr {
        let known = decided(&self.wires, lit).map(|holds| Value::from(holds).into());
        known.or_else(|| as_flag(&self.wires, lit)).unwrap_or_else(|| self.wire(Gate::all(vec![lit])).into())
    }

    /// One number if the condition holds, and otherwise another.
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

    /// One literal if the condition holds, and otherwise another.
    pub fn choose_truth(&mut self, condition: Lit, then: Lit, otherwise: Lit) -> Lit {
        if then == otherwise {
            return then;
        }
        let cases = vec![self.any(vec![!condition, then]), self.any(vec![condition, otherwise])];
        self.all(cases)
    }

    /// Bounds on a sum.
    pub fn span(&self, sum: &Expr) -> (Value, Value) {
        span(&self.wires, sum)
    }
}
