//! The variables take the values of some row.

mod count;
mod decompose;
mod propagate;

use crate::model::{Domain, Domains, IntVar, Invalid, Model, Sums, Unit, Value};

const RAGGED: Invalid = Invalid::Malformed("a row of a table does not have one value for each variable");

/// The variables, of which there is at least one, take the values of some row. [`Model::table`] makes one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    pub(crate) vars: Vec<IntVar>,
    /// The rows, end to end.
    pub(crate) rows: Vec<Value>,
}

impl Table {
    /// The rows whose values are all in their variables' domains.
    pub(crate) fn live_rows<'a>(&self, domain: impl Fn(IntVar) -> &'a Domain) -> Vec<&[Value]> {
        let is_live = |row: &&[Value]| self.vars.iter().zip(*row).all(|(&var, &value)| domain(var).contains(value));
        self.rows.chunks(self.vars.len()).filter(is_live).collect()
    }
}

impl Unit for Table {
    fn holds(&self, assignment: &[Value]) -> bool {
        self.rows.chunks(self.vars.len()).any(|row| self.vars.iter().map(|var| &assignment[var.index()]).eq(row))
    }

    fn vars(&self) -> Vec<IntVar> {
        self.vars.clone()
    }

    fn validate(&self, _: &Model) -> Result<(), Invalid> {
        Invalid::Malformed("a table has no column").unless(!self.vars.is_empty())?;
        RAGGED.unless(self.rows.len().is_multiple_of(self.vars.len()))
    }

    fn narrow(&self, domains: &mut Domains) {
        for (column, &var) in self.vars.iter().enumerate() {
            domains.keep(var, &self.rows.iter().copied().skip(column).step_by(self.vars.len()).collect());
        }
    }

    fn makes_holes(&self, _: &[Domain]) -> bool {
        true
    }

    fn as_sums(&self) -> Option<Sums<'_>> {
        None
    }
}

impl Model {
    /// Requires that the variables take the values of one of the rows.
    pub fn table(&mut self, vars: impl IntoIterator<Item = IntVar>, rows: impl IntoIterator<Item: AsRef<[Value]>>) {
        let mut table = Table { vars: vars.into_iter().collect(), rows: Vec::new() };
        for row in rows {
            self.record(RAGGED.unless(row.as_ref().len() == table.vars.len()));
            table.rows.extend(row.as_ref());
        }
        self.require(table);
    }
}
