//! The built-in predicates on sets, each of which is a literal for every value that it may hold.

use std::rc::Rc;

use itertools::Itertools;

use super::{Builder, Form, Image};
use crate::model::{Domain, Expr, Lit, Value, eq, ne};
use crate::puzzles::flatzinc::predicate::{Comparison, Op, SetOp};
use crate::puzzles::flatzinc::program::Term;

type Members = [(Value, Lit)];

impl Builder<'_> {
    pub fn constant_set(&self, set: &Domain) -> Image {
        Image::Set(self.members_of(set))
    }

    fn members_of(&self, set: &Domain) -> Rc<Members> {
        set.values().map(|value| (value, self.circuit.known(true))).collect()
    }

    pub fn set(&self, term: Term) -> Rc<Members> {
        match term {
            Term::Set(set) => self.members_of(&self.program.sets[set]),
            Term::Var(var) if let Image::Set(members) = &self.images[var] => members.clone(),
            _ => unreachable!("the parser has checked the types"),
        }
    }

    fn holds(&self, members: &Members, value: Value) -> Lit {
        members.binary_search_by_key(&value, |member| member.0).map_or(self.circuit.known(false), |at| members[at].1)
    }

    /// Each value that either set may hold, and whether each does.
    fn side_by_side(&self, left: &Members, right: &Members) -> Vec<(Value, Lit, Lit)> {
        let values = left.iter().merge(right).map(|member| member.0).dedup();
        values.map(|value| (value, self.holds(left, value), self.holds(right, value))).collect()
    }

    pub fn same_sets(&mut self, left: &Members, right: &Members) -> Form {
        let pairs = self.side_by_side(left, right).into_iter();
        Form::All(pairs.flat_map(|(_, a, b)| [vec![!a, b], vec![a, !b]]).map(|lits| self.circuit.any(lits)).collect())
    }

    pub fn set_relation(&mut self, op: Op, arguments: &[&[Term]]) -> Result<Form, &'static str> {
        let (first, second) = (arguments[0][0], arguments[1][0]);
        Ok(match op {
            Op::Member => {
                let (number, members) = (self.number(first), self.set(second));
                let may_be_held = self.within(first, &members.iter().map(|member| member.0).collect())?;
                let mut lits = vec![self.literal(may_be_held)];
                for &(value, is_held) in members.iter() {
                    let is_other = self.compare(ne(number.clone(), value))?;
                    lits.push(self.circuit.any(vec![is_other, is_held]));
                }
                Form::All(lits)
            }
            Op::Subset => self.subset(first, second),
            Op::Superset => self.subset(second, first),
            Op::CompareSets(Comparison::Eq) => self.same_sets(&self.set(first), &self.set(second)),
            Op::CompareSets(Comparison::Ne) => !self.same_sets(&self.set(first), &self.set(second)),
            Op::CompareSets(order) => Form::of(self.precedes(first, second, order == Comparison::Le)),
            _ => unreachable!("{op:?} is no relation on sets"),
        })
    }

    /// A declared type may make the outer set a constant of any size.
    fn subset(&mut self, inner: Term, outer: Term) -> Form {
        let members = outer.var().map(|_| self.set(outer));
        let mut lits = Vec::new();
        for &(value, is_inside) in self.set(inner).iter() {
            let is_allowed = match outer {
                Term::Set(set) => self.circuit.known(self.program.sets[set].contains(value)),
                _ => self.holds(members.as_deref().unwrap_or_default(), value),
            };
            lits.push(self.circuit.any(vec![!is_inside, is_allowed]));
        }
        Form::All(lits)
    }

    /// The least value that just one set holds decides. That set comes first, unless the other has ended.
    fn precedes(&mut self, left: Term, right: Term, or_equals: bool) -> Lit {
        let mut is_before = self.circuit.known(or_equals);
        let [mut left_goes_on, mut right_goes_on] = [self.circuit.known(false); 2];
        for (_, in_left, in_right) in self.side_by_side(&self.set(left), &self.set(right)).into_iter().rev() {
            let if_in_left = self.circuit.choose_truth(in_right, is_before, right_goes_on);
            let if_not = self.circuit.choose_truth(in_right, !left_goes_on, is_before);
            is_before = self.circuit.choose_truth(in_left, if_in_left, if_not);
            left_goes_on = self.circuit.any(vec![in_left, left_goes_on]);
            right_goes_on = self.circuit.any(vec![in_right, right_goes_on]);
        }
        is_before
    }

    pub fn set_function(&mut self, op: Op, arguments: &[&[Term]]) -> Image {
        let first = self.set(arguments[0][0]);
        let Op::Combine(op) = op else {
            return Image::Number(first.iter().map(|member| self.circuit.flag(member.1)).sum::<Expr>().simplified());
        };
        let pairs = self.side_by_side(&first, &self.set(arguments[1][0]));
        let member = |(value, left, right): (Value, Lit, Lit)| {
            let form = match op {
                SetOp::Union => Form::Any(vec![left, right]),
                SetOp::Intersection => Form::All(vec![left, right]),
                SetOp::Difference => Form::All(vec![left, !right]),
                SetOp::SymmetricDifference => Form::Same(left, !right),
            };
            (value, self.literal(form))
        };
        Image::Set(pairs.into_iter().map(member).collect())
    }

    /// The set at an index that counts from 0.
    pub fn set_element(&mut self, index: &Expr, items: &[Term]) -> Image {
        let sets = items.iter().map(|&item| self.set(item)).collect_vec();
        let values = sets.iter().flat_map(|set| set.iter().map(|member| member.0)).sorted_unstable().dedup();
        let member = |value| {
            let options = sets.iter().map(|set| self.circuit.flag(self.holds(set, value))).collect_vec();
            let flag = self.circuit.element(index.clone(), options);
            (value, self.circuit.compare(&eq(flag, 1)))
        };
        Image::Set(values.map(member).collect())
    }
}
