//! Linear constraints and objectives as clauses.

use itertools::Itertools;

use super::comparison::{Comparison, open_terms};
use super::encoder::MOST_FOR_ONE_SUM;
use super::int::log;
use super::sum::{self, Term, Total};
use super::{Bit, Encoder, Halt, IntEncoding, SumEncoding, Wide, amo};
use crate::model::decompose::Primitives;
use crate::model::{IntVar, Linear, Objective, Relation, Value};

/// An objective's cost, encoded once so that it can be held to one bound after another.
pub(crate) struct EncodedCost {
    base: Wide,
    total: Total,
}

impl EncodedCost {
    /// A literal that can be true exactly when the cost is at most `bound`.
    pub fn at_most(&mut self, encoder: &mut Encoder, bound: Value) -> Result<Bit, Halt> {
        self.total.at_most(&mut encoder.cnf, Wide::from(bound) - self.base)
    }
}

impl Encoder<'_> {
    /// The least cost that the domains allow.
    pub fn least_cost(&self, objective: &Objective) -> Value {
        let (terms, constant) = open_terms(&objective.sum, objective.sense.cost(1), self);
        (constant + terms.iter().map(|&(factor, var)| self.domain(var).span(factor).0).sum::<Wide>()) as Value
    }

    /// An objective's cost as a constant plus terms.
    pub(super) fn cost(&mut self, objective: &Objective) -> Result<(Wide, Vec<Term>), Halt> {
        let (sum, constant) = open_terms(&objective.sum, objective.sense.cost(1), self);
        let (least, terms) = self.integers.terms(&mut self.cnf, &sum)?;
        Ok((constant + least, terms))
    }

    /// Weights and literals, such that the cost is a constant plus the weights of those that are false.
    pub fn soft_clauses(&mut self, objective: &Objective) -> Result<Vec<(Wide, Bit)>, Halt> {
        Ok(self.cost(objective)?.1.iter().flat_map(Term::parts).map(|part| (part.weight, !part.bit)).collect())
    }

    /// Encodes an objective's cost for bounds up to `most`.
    pub fn encode_cost(&mut self, objective: &Objective, most: Value) -> Result<EncodedCost, Halt> {
        let (base, terms) = self.cost(objective)?;
        let bounds = 0..=Wide::from(most) - base;
        let encoding = sum::choose(self.encoding.sum, &terms, &bounds, MOST_FOR_ONE_SUM);
        Ok(EncodedCost { base, total: Total::new(&mut self.cnf, encoding, terms, &bounds)? })
    }

    pub(super) fn require(&mut self, linear: &Linear) -> Result<(), Halt> {
        let guard = linear.guard.map_or(Ok(Bit::TRUE), |guard| self.bit(guard))?;
        if guard == Bit::FALSE {
            return Ok(());
        }
        let Some(comparison) = Comparison::reduce(linear, self)? else { return Ok(()) };
        if let Some([few, many]) = self.pair_by_values(&comparison) {
            if comparison.relation == Relation::Equal && self.is_unary(many.1) {
                self.each_value_implies(many, few, &comparison, guard)?;
            }
            return self.each_value_implies(few, many, &comparison, guard);
        }
        let (least, terms) = self.integers.terms(&mut self.cnf, &comparison.terms)?;
        let bound = comparison.bound - least;
        if comparison.relation == Relation::AtMost {
            return self.at_most(terms, bound, guard);
        }
        let equal = comparison.relation == Relation::Equal;
        if sum::choose(self.encoding.sum, &terms, &(bound..=bound), self.allowance) == SumEncoding::Adder {
            let mut digits = log::spell(sum::digits(&mut self.cnf, &terms)?.into_iter(), bound);
            return if equal {
                digits.try_for_each(|digit| self.cnf.clause([!guard, digit]))
            } else {
                self.cnf.clause(digits.map(|digit| !digit).chain([!guard]))
            };
        }
        let (below, above, gap) = if equal { (guard, guard, 0) } else { (self.cnf.fresh()?, self.cnf.fresh()?, 1) };
        if !equal {
            self.cnf.clause([!guard, below, above])?;
        }
        self.at_most(terms, bound - gap, below)?;
        let (least, terms) = self.integers.terms(&mut self.cnf, &comparison.negated_terms())?;
        self.at_most(terms, -comparison.bound - least - gap, above)
    }

    fn at_most(&mut self, terms: Vec<Term>, bound: Wide, guard: Bit) -> Result<(), Halt> {
        if self.encoding.sum.is_none() && bound >= 0 && terms.iter().all(|term| term.steps.len() == 1) {
            let bits = terms.iter().map(|term| term.steps[0].bit);
            let (lightest, heaviest) = terms.iter().map(Term::most).minmax().into_option().unwrap_or_default();
            let most: Wide = terms.iter().map(Term::most).sum();
            if (most - lightest..most).contains(&bound) {
                return self.cnf.clause(bits.map(|bit| !bit).chain([!guard]));
            }
            if guard == Bit::TRUE && (heaviest..2 * lightest).contains(&bound) {
                return amo::at_most_one(&mut self.cnf, self.encoding.amo, bits.collect());
            }
        }
        let bounds = bound..=bound;
        let encoding = sum::choose(self.encoding.sum, &terms, &bounds, self.allowance);
        let fits = Total::new(&mut self.cnf, encoding, terms, &bounds)?.at_most(&mut self.cnf, bound)?;
        self.cnf.clause([!guard, fits])
    }

    /// The terms of a comparison that is best stated value by value, which also propagates the gaps in their domains.
    /// The one with fewer values comes first.
    fn pair_by_values(&self, comparison: &Comparison) -> Option<[(Wide, IntVar); 2]> {
        let mut pair = <[_; 2]>::try_from(&comparison.terms[..]).ok()?;
        pair.sort_by_key(|&(_, var)| self.domain(var).size());
        let suits = match comparison.relation {
            Relation::Equal => self.encoding.sum.is_none() && self.encoding.int != Some(IntEncoding::Order),
            Relation::NotEqual => true,
            Relation::AtMost => false,
        };
        (suits && (self.is_unary(pair[0].1) || self.domain(pair[0].1).size() == 2)).then_some(pair)
    }

    fn is_unary(&self, var: IntVar) -> bool {
        self.integers.layout(var).int != IntEncoding::Log
    }

    fn each_value_implies(
        &mut self,
        (factor, var): (Wide, IntVar),
        (other_factor, other): (Wide, IntVar),
        comparison: &Comparison,
        guard: Bit,
    ) -> Result<(), Halt> {
        for value in self.domain(var).clone().values() {
            let rest = comparison.bound - factor * Wide::from(value);
            let partner = Value::try_from(rest / other_factor).ok().filter(|_| rest % other_factor == 0);
            let balances = partner.map_or(Ok(Bit::FALSE), |partner| self.bit(other.is(partner)))?;
            let taken = self.bit(var.is(value))?;
            self.cnf.clause([!guard, !taken, balances.signed(comparison.relation == Relation::Equal)])?;
        }
        Ok(())
    }
}
