//! A whole model as clauses.

use super::int::{Integers, Layout};
use super::narrow::narrowed;
use super::plan::Plan;
use super::{Bit, Cnf, Encoding, Halt, Size, amo};
use crate::model::decompose::Primitives;
use crate::model::{Domain, IntVar, Linear, Lit, Model, Value};

/// The clauses that the model's sums share, by default, before adders take over.
const SUM_BUDGET: u64 = 2_000_000;
/// The most of them that one sum gets.
pub(super) const MOST_FOR_ONE_SUM: u64 = 200_000;

/// A model's formula, and the link between the two, so that more can be added later.
///
/// The model's variables are numbered in order, and its clauses come before its other constraints.
pub(crate) struct Encoder<'a> {
    pub cnf: Cnf<'a>,
    pub(super) integers: Integers,
    pub(super) encoding: Encoding,
    /// The clauses that one sum may take by default.
    pub(super) allowance: u64,
    plan: Plan,
    scratch: Vec<Bit>,
}

impl<'a> Encoder<'a> {
    /// Adds all of a model but its objective to an empty formula.
    pub fn new(model: &Model, encoding: Encoding, mut cnf: Cnf<'a>) -> Result<Self, Halt> {
        let domains = narrowed(model);
        let plan = Plan::new(model, &domains, encoding);
        let booleans = domains.iter().filter(|domain| domain.size() == 2).count() as u64;
        let literals = model.clauses().map(|clause| clause.len() as u64).sum();
        cnf.exempt(Size { variables: booleans, clauses: model.clauses().len() as u64 }, literals);
        cnf.expect(plan.least_size(model, &domains))?;

        let mut integers = Integers::default();
        for (var, domain) in model.vars().zip(domains) {
            let int = plan.int(Some(var), &domain);
            integers.add(&mut cnf, domain, int, encoding.amo)?;
            if model.domain(var).is_empty() {
                cnf.clause([])?;
            }
        }
        let allowance = MOST_FOR_ONE_SUM.min(SUM_BUDGET / model.constraints().len().max(1) as u64);
        let mut encoder = Self { cnf, integers, encoding, allowance, plan, scratch: Vec::new() };
        model.clauses().try_for_each(|clause| encoder.clause(clause))?;
        for constraint in model.constraints() {
            constraint.unit().decompose(&mut encoder)?;
            encoder.integers.truncate(model.vars().len());
        }
        Ok(encoder)
    }

    pub fn layout(&self, var: IntVar) -> &Layout {
        self.integers.layout(var)
    }

    /// The clause, with its end, that some variable differs from its value here.
    pub fn blocking_clause(&self, values: impl Iterator<Item = (IntVar, Value)>) -> Vec<Bit> {
        let mut clause = Vec::new();
        values.for_each(|(var, value)| self.integers.layout(var).differ(value, &mut clause));
        clause.retain(|&bit| bit != Bit::FALSE);
        clause.push(Bit::END);
        clause
    }

    pub(super) fn bit(&mut self, lit: Lit) -> Result<Bit, Halt> {
        self.integers.bit(&mut self.cnf, lit)
    }
}

impl Primitives for Encoder<'_> {
    fn domain(&self, var: IntVar) -> &Domain {
        &self.integers.layout(var).domain
    }

    fn helper(&mut self, domain: Domain) -> Result<IntVar, Halt> {
        let int = self.plan.int(None, &domain);
        self.integers.add(&mut self.cnf, domain, int, self.encoding.amo)
    }

    fn expect(&mut self, literals: u64) -> Result<(), Halt> {
        self.cnf.expect_clauses(literals)
    }

    fn clause(&mut self, lits: &[Lit]) -> Result<(), Halt> {
        self.scratch.clear();
        for &lit in lits {
            self.scratch.push(self.integers.bit(&mut self.cnf, lit)?);
        }
        self.cnf.clause(self.scratch.iter().copied())
    }

    fn at_most_one(&mut self, lits: &[Lit]) -> Result<(), Halt> {
        let bits = lits.iter().map(|&lit| self.bit(lit)).collect::<Result<_, _>>()?;
        amo::at_most_one(&mut self.cnf, self.encoding.amo, bits)
    }

    fn linear(&mut self, linear: &Linear) -> Result<(), Halt> {
        self.require(linear)
    }
}
