//! What is worked out before a search: stronger forms of some constraints, and the first domains.

mod clashes;
mod fold;
mod tabulate;

use std::borrow::Cow;

use itertools::Itertools;

use self::clashes::Groups;
use super::propagators::Combination;
use super::store::{Conflict, Narrowed, Store};
use crate::model::{Constraint, Domain, Domains, Model, Table, Test, Value};

/// No domain that spans more values than this has a bitset.
const WIDEST_BITSET: Value = 1 << 16;
/// The bits that all many-word domains together may take.
const BITSET_BUDGET: Value = 1 << 29;

/// The first domains, and constraints that leave the same answers within them as the model's do.
pub struct Presolved<'a> {
    pub store: Store,
    pub constraints: Vec<Cow<'a, Constraint>>,
    /// The items of all-different constraints whose variables have been folded into them.
    pub distinct_sums: Vec<Vec<Combination>>,
}

pub fn presolve(model: &Model) -> Narrowed<Presolved<'_>> {
    let groups = Groups::new(model);
    let mut constraints =
        model.constraints().iter().map(|constraint| without_clashes(constraint, &groups)).collect_vec();
    let mut domains = first_domains(model, &constraints)?;
    tabulate::tabulate(model, &groups, &mut constraints, &mut domains)?;
    let distinct_sums = fold::fold(model, &mut constraints, &mut domains);
    let mut wanting = wanting_holes(model, &constraints, &domains);
    distinct_sums.iter().flatten().flat_map(|sum| sum.terms).for_each(|(_, var)| wanting[var.index()] = true);
    let (mut store, mut budget) = (Store::default(), BITSET_BUDGET);
    for (domain, wants_holes) in domains.iter().zip(wanting) {
        let span = domain.max() - domain.min();
        let with_holes = wants_holes && span < WIDEST_BITSET.min(budget);
        budget -= if with_holes { span } else { 0 };
        store.add_var(domain, with_holes);
    }
    Ok(Presolved { store, constraints, distinct_sums })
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
fn wanting_holes(model: &Model, constraints: &[Cow<Constraint>], domains: &[Domain]) -> Vec<bool> {
    let mut wanting = domains.iter().map(|domain| !domain.is_range()).collect_vec();
    let constrained =
        constraints.iter().filter(|constraint| constraint.unit().makes_holes(domains)).flat_map(|found| found.vars());
    let compared = model.clauses().flatten().filter(|lit| matches!(lit.test, Test::Is | Test::IsNot));
    constrained.chain(compared.map(|lit| lit.var)).for_each(|var| wanting[var.index()] = true);
    wanting
}
