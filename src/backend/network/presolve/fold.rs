//! Removing variables that only name a sum or difference for an all-different constraint.
//!
//! `distinct(x[j] - x[i] for …)` has a variable and an equation for each pair. One propagator that reads the
//! differences straight from `x` infers nearly as much, for a small part of the work.

use std::borrow::Cow;

use itertools::Itertools;

use super::remove_marked;
use crate::model::constraints::all_different::propagate::{DistinctSums, TwoTerms, is_tight};
use crate::model::{
    AllDifferent, Constraint, Domain, Expr, IntVar, Linear, Model, Relation, Role, Shifted, Value, ge, le,
};

/// Takes the all-different constraints that can be folded out of `constraints`, with their items' equations, and
/// returns their items. A variable that is gone is left with one value, which means nothing.
pub fn fold(model: &Model, constraints: &mut Vec<Cow<Constraint>>, domains: &mut [Domain]) -> Vec<Vec<TwoTerms>> {
    if !constraints.iter().any(|constraint| matches!(**constraint, Constraint::AllDifferent(_))) {
        return Vec::new();
    }
    let definitions = definitions(model, constraints);
    let (mut folded, mut is_gone, mut limits) = (Vec::new(), vec![false; constraints.len()], Vec::new());
    for (number, constraint) in constraints.iter().enumerate() {
        let Constraint::AllDifferent(AllDifferent(items)) = &**constraint else { continue };
        let definition =
            |item: &Shifted| definitions[item.var.index()].filter(|_| domains[item.var.index()].is_range());
        let read = |item: &Shifted| {
            let sum = definition(item).map_or(TwoTerms::of(item.var), |(_, sum)| sum);
            TwoTerms { offset: sum.offset + item.offset, ..sum }
        };
        let sums = items.iter().map(read).collect_vec();
        let defined = items.iter().filter_map(|item| Some((item.var, definition(item)?))).collect_vec();
        if defined.is_empty() || has_few_values(items, domains) || !DistinctSums::fits(&sums, domains) {
            continue;
        }
        for (var, (equation, sum)) in defined {
            let (domain, (min, max)) = (&domains[var.index()], sum.range(domains));
            let sum: Expr = sum.terms.iter().map(|&(sign, var)| sign * var).sum::<Expr>() + sum.offset;
            limits.extend((domain.min() > min).then(|| ge(sum.clone(), domain.min())));
            limits.extend((domain.max() < max).then(|| le(sum, domain.max())));
            (domains[var.index()], is_gone[equation]) = ((domain.min()..=domain.min()).into(), true);
        }
        is_gone[number] = true;
        folded.push(sums);
    }
    remove_marked(constraints, is_gone);
    constraints.extend(limits.into_iter().map(|limit| Cow::Owned(limit.into())));
    folded
}

/// With few values to spare, it pays to know each item's domain and count the places for each value.
fn has_few_values(items: &[Shifted], domains: &[Domain]) -> bool {
    let ends = items.iter().flat_map(|item| {
        let domain = &domains[item.var.index()];
        [domain.min() + item.offset, domain.max() + item.offset]
    });
    ends.minmax().into_option().is_some_and(|(min, max)| is_tight(items.len(), (max - min) as usize + 1))
}

/// For each derived variable that is used just once: the number of the equation that defines it, and its value.
fn definitions(model: &Model, constraints: &[Cow<Constraint>]) -> Vec<Option<(usize, TwoTerms)>> {
    let mut uses = vec![0_usize; model.vars().len()];
    let in_objective = model.objective().into_iter().flat_map(|objective| objective.sum.terms()).map(|term| term.1);
    let elsewhere = model.clauses().flatten().map(|lit| lit.var).chain(in_objective);
    constraints.iter().flat_map(|constraint| constraint.vars()).chain(elsewhere).for_each(|var| uses[var.index()] += 1);
    let is_private = |var: IntVar| uses[var.index()] == 2 && model.role(var) == Role::Derived;
    let mut definitions = vec![None; uses.len()];
    for (number, constraint) in constraints.iter().enumerate() {
        if let Constraint::Linear(Linear { sum, relation: Relation::Equal, guard: None }) = &**constraint
            && let &[first, second, (sign, var)] = sum.terms()
            && sum.terms().iter().all(|term| term.0.abs() == 1)
            && is_private(var)
            && first.1 != second.1
        {
            let moved = |(factor, var): (Value, IntVar)| (-sign * factor, var);
            let sum = TwoTerms { terms: [moved(first), moved(second)], offset: -sign * sum.constant() };
            definitions[var.index()] = Some((number, sum));
        }
    }
    definitions
}
