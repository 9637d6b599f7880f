//! The order in which a constraint's variables are read.

use itertools::Itertools;

use crate::model::{Domain, IntVar, Lit, Value};

/// A constraint's open variables, each once, in order. Its other variables have one value each.
pub(crate) struct Reading<'a> {
    vars: &'a [IntVar],
    domains: &'a [Domain],
    places: Vec<(IntVar, usize)>,
}

impl<'a> Reading<'a> {
    /// There must be a variable to read. `domains` has those of the whole model.
    pub fn new(vars: &'a [IntVar], domains: &'a [Domain]) -> Self {
        debug_assert!(!vars.is_empty());
        Self { vars, domains, places: vars.iter().copied().zip(0..).sorted_unstable().collect() }
    }

    pub fn vars(&self) -> &'a [IntVar] {
        self.vars
    }

    pub fn len(&self) -> usize {
        self.vars.len()
    }

    pub fn domain(&self, var: IntVar) -> &'a Domain {
        &self.domains[var.index()]
    }

    /// When a variable is read, unless it is fixed.
    pub fn place(&self, var: IntVar) -> Option<usize> {
        self.places.binary_search_by_key(&var, |&(var, _)| var).ok().map(|found| self.places[found].1)
    }

    /// A variable's value, if it is fixed.
    pub fn fixed(&self, var: IntVar) -> Option<Value> {
        self.place(var).is_none().then(|| self.domain(var).min())
    }

    /// Whether a literal holds, if its variable is fixed.
    pub fn truth(&self, lit: Lit) -> Option<bool> {
        self.fixed(lit.var).map(|value| lit.admits(value))
    }
}
