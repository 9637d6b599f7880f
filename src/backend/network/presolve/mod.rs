//! What is worked out before a search: stronger forms of some constraints, and the first domains.

mod clashes;
mod fold;
mod tabulate;

use std::borrow::Cow;

use itertools::Itertools;

use self::clashes::Groups;
use crate::model::constraints::all_different::propagate::{Combinations, TwoTerms};
use crate::model::propagation::{Conflict, Narrowed, Store};
use crate::model::{Constraint, Domain, Domains, Model, Relation, Table, Test, Value};

/// No domain that spans more values than this has a bitset.
const WIDEST_BITSET: Value = 1 << 16;
/// The bits that all many-word domains together may take.
const BITSET_BUDGET: Value = 1 << 26;

/// A search that learns has a literal for each value of a bitset. These are the most for a variable, and in all.
const MOST_LITERALS: (u64, u64) = (1 << 11, 1 << 21);

/// The first domains, and constraints that leave the same answers within them as the model's do.
pub struct Presolved<'a> {
    pub store: Store,
    pub constraints: Vec<Cow<'a, Constraint>>,
    /// What stands for the sums of values that must differ.
    pub combinations: Vec<Combinations>,
    /// The items of all-different constraints whose variables have been folded into them.
    pub distinct_sums: Vec<Vec<TwoTerms>>,
}

/// Tables and folded sums give poor reasons, so they are not made for a search that `learns`.
pub fn presolve(model: &Model, learns: bool) -> Narrowed<Presolved<'_>> {
    let groups = Groups::new(model);
    let mut constraints =
        model.constraints().iter().map(|constraint| without_clashes(constraint, &groups)).collect_vec();
    let (mut domains, mut distinct_sums) = (first_domains(model, &constraints)?, Vec::new());
    if !learns {
        tabulate::tabulate(model, &groups, &mut constraints, &mut domains)?;
        distinct_sums = fold::fold(model, &mut constraints, &mut domains);
    }
    let mut wanting = wanting_holes(model, &constraints, &domains, learns);
    distinct_sums.iter().flatten().flat_map(|sum| sum.terms).for_each(|(_, var)| wanting[var.index()] = true);
    let (mut store, mut bits, mut literals) = (Store::default(), BITSET_BUDGET, MOST_LITERALS.1);
    for (domain, wants_holes) in domains.iter().zip(wanting) {
        let span = domain.max() - domain.min();
        let is_affordable =
            span < WIDEST_BITSET.min(bits) && (!learns || domain.size() <= MOST_LITERALS.0.min(literals));
        let with_holes = wants_holes && is_affordable;
        if with_holes {
            (bits, literals) = (bits - span, literals.saturating_sub(domain.size()));
        }
        store.add_var(domain, with_holes || span < if learns { 2 } else { 64 });
    }
    let (mut combinations, mut is_gone) = (Vec::new(), Vec::new());
    for constraint in &constraints {
        let found = sum_of_distinct(constraint, &groups, &store);
        is_gone.push(found.is_some());
        combinations.extend(found);
    }
    remove_marked(&mut constraints, is_gone);
    Ok(Presolved { store, constraints, combinations, distinct_sums })
}

/// What can stand for the constraint, if it gives the sum of some items of one all-different constraint.
fn sum_of_distinct(constraint: &Constraint, groups: &Groups, store: &Store) -> Option<Combinations> {
    let Constraint::Linear(linear) = constraint else { return None };
    let (terms, sign) = (linear.sum.terms(), linear.sum.terms().first()?.0);
    let is_plain = linear.relation == Relation::Equal && linear.guard.is_none() && sign.abs() == 1;
    (is_plain && terms.len() > 1 && terms.iter().all(|term| term.0 == sign)).then_some(())?;
    groups.all_differ(terms.iter().map(|term| term.1)).then_some(())?;
    Combinations::new(&terms.iter().map(|term| term.1).collect_vec(), -sign * linear.sum.constant(), store)
}

fn remove_marked(constraints: &mut Vec<Cow<Constraint>>, is_marked: Vec<bool>) {
    let mut marks = is_marked.into_iter();
    constraints.retain(|_| marks.next() == Some(false));
}

/// The same constraint, less the rows of a table that break an all-different constraint.
fn without_clashes<'a>(constraint: &'a Constraint, groups: &Groups) -> Cow<'a, Constraint> {
    if let Constraint::Table(Table { vars, rows }) = constraint
        && let clashes = groups.clashes(vars)
        && !clashes.is_empty()
    {
        let rows = rows.chunks(vars.len()).filter(|row| clashes.allow(row)).flatten().copied().collect();
        return Cow::Owned(Table { vars: vars.clone(), rows }.into());
    }
    Cow::Borrowed(constraint)
}

/// The model's domains, cut down to the indices of arrays, the columns of tables and the like.
fn first_domains(model: &Model, constraints: &[Cow<Constraint>]) -> Narrowed<Vec<Domain>> {
    let mut domains = Domains::new(model, 0);
    // The propagators of sums do the same at once, and `fold` wants their variables as they were made.
    let others = constraints.iter().filter(|constraint| !matches!(***constraint, Constraint::Linear(_)));
    others.for_each(|constraint| constraint.unit().narrow(&mut domains));
    if domains.is_wiped_out { Err(Conflict) } else { Ok(domains.all) }
}

/// Whether each variable can lose values from the middle of its domain.
fn wanting_holes(model: &Model, constraints: &[Cow<Constraint>], domains: &[Domain], learns: bool) -> Vec<bool> {
    let mut wanting = domains.iter().map(|domain| !domain.is_range()).collect_vec();
    // A search that learns does better with the bounds of an equation, unless it only renames a few values.
    let is_better_by_bounds = |constraint: &Constraint| {
        matches!(constraint, Constraint::Linear(linear) if linear.relation == Relation::Equal
            && (linear.sum.terms().len() > 2 || linear.sum.terms().iter().any(|term| domains[term.1.index()].size() > 64)))
    };
    let makes_holes = |constraint: &Constraint| {
        constraint.unit().makes_holes(domains) && !(learns && is_better_by_bounds(constraint))
    };
    let constrained = constraints.iter().filter(|constraint| makes_holes(constraint)).flat_map(|found| found.vars());
    let compared = model.clauses().flatten().filter(|lit| matches!(lit.test, Test::Is | Test::IsNot));
    constrained.chain(compared.map(|lit| lit.var)).for_each(|var| wanting[var.index()] = true);
    wanting
}
