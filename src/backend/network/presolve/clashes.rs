//! What the all-different constraints say about a few variables, so that tables can drop the rows that break them.

use itertools::Itertools;

use crate::model::propagation::Lists;
use crate::model::{Constraint, IntVar, Model, Value};

/// The most all-different constraints of one variable that are looked at, and the most variables of one table.
const MOST_COMPARED: usize = 8;

/// For each variable, the all-different constraints that it is in, with its offset there.
pub struct Groups(Lists<(usize, Value)>);

/// Pairs of columns, each with a difference that their values must not have.
pub struct Clashes(Vec<(usize, usize, Value)>);

impl Groups {
    pub fn new(model: &Model) -> Self {
        let items = model.constraints().iter().enumerate().flat_map(|(number, constraint)| {
            let items = if let Constraint::AllDifferent(items) = constraint { &items.0[..] } else { &[] };
            items.iter().map(move |item| (item.var.index(), (number, item.offset)))
        });
        Self(Lists::new(model.vars().len(), items))
    }

    /// Whether one constraint has all the variables, with one offset.
    pub fn all_differ(&self, mut vars: impl Iterator<Item = IntVar> + Clone) -> bool {
        let groups = |var: IntVar| self.0[var.index()].iter().take(MOST_COMPARED);
        let Some(first) = vars.next() else { return true };
        groups(first).any(|group| vars.clone().all(|var| groups(var).contains(group)))
    }

    pub fn clashes(&self, columns: &[IntVar]) -> Clashes {
        let groups = |column: usize| self.0[columns[column].index()].iter().take(MOST_COMPARED);
        let pairs = (0..columns.len().min(MOST_COMPARED)).array_combinations();
        let clashes = pairs.filter(|&[one, other]| columns[one] != columns[other]).flat_map(|[one, other]| {
            let shared = groups(one).cartesian_product(groups(other)).filter(|(a, b)| a.0 == b.0);
            shared.map(move |(a, b)| (one, other, b.1 - a.1))
        });
        Clashes(clashes.collect())
    }
}

impl Clashes {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn allow(&self, row: &[Value]) -> bool {
        self.0.iter().all(|&(one, other, gap)| row[one].checked_sub(row[other]) != Some(gap))
    }
}
