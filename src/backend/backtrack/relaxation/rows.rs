//! The parts of a model that can be read as linear inequalities.

use itertools::Itertools;

use crate::model::propagation::Store;
use crate::model::{Expr, Linear, Lit, Model, Relation, Sums, Value, ge, le};

/// The model's unguarded comparisons, and its clauses and at-most-one constraints over two-valued variables.
pub fn rows<'a>(model: &'a Model, store: &'a Store) -> impl Iterator<Item = Linear> + 'a {
    let constraints = model.constraints().iter().filter_map(|constraint| match constraint.unit().as_sums()? {
        Sums::Compared(linear) => (linear.relation != Relation::NotEqual).then(|| linear.clone()),
        Sums::AtMostOne(lits) => Some(le(number_true(lits, store)?, 1)),
        Sums::Distinct(_) => None,
    });
    let clauses = model.clauses().filter_map(|clause| Some(ge(number_true(clause, store)?, 1)));
    constraints.chain(clauses).filter(|row| row.sum.terms().len() > 1 && model.bounds(&row.sum).is_some())
}

fn number_true(lits: &[Lit], store: &Store) -> Option<Expr> {
    let flag = |lit: &Lit| {
        let (min, max) = store.bounds(lit.var);
        let (at_min, at_max) = (Value::from(lit.admits(min)), Value::from(lit.admits(max)));
        (max - min <= 1).then(|| (lit.var - min) * (at_max - at_min) + at_min)
    };
    lits.iter().map(flag).sum()
}

/// For a row that packs items of positive size: no more of them fit than of the smallest.
pub fn most_items(row: &Linear, store: &Store) -> Option<Linear> {
    let terms = row.sum.terms();
    if !terms.iter().all(|&(size, var)| size > 0 && store.bounds(var) == (0, 1)) {
        return None;
    }
    let mut load = row.sum.constant();
    let fitting = terms.iter().map(|term| term.0).sorted_unstable().take_while(|size| {
        load += size;
        load <= 0
    });
    Some(le(terms.iter().map(|term| term.1).sum::<Expr>(), fitting.count() as Value))
}
