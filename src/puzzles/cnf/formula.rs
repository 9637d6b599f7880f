//! Clauses as DIMACS numbers them, and values for their variables.

use crate::model::Role;

/// A variable's number from 1, negative when the variable is negated.
pub(crate) type Literal = i32;

/// The variable of a literal, from 0.
pub(crate) fn variable_of(literal: Literal) -> usize {
    literal.unsigned_abs() as usize - 1
}

/// The literal that gives a variable, counted from 0, this value.
pub(crate) fn literal_of(variable: usize, value: bool) -> Literal {
    let positive = variable as Literal + 1;
    if value { positive } else { -positive }
}

/// The clauses of a file, just as written.
#[derive(Debug, Default)]
pub(crate) struct Formula {
    /// How many variables there are, used or not.
    pub variables: usize,
    /// The variables that make up an answer, from 0 and rising.
    pub shown: Vec<u32>,
    /// All clauses end to end.
    pub literals: Vec<Literal>,
    /// Where each clause ends in `literals`.
    pub ends: Vec<u32>,
}

impl Formula {
    pub fn clauses(&self) -> impl Iterator<Item = &[Literal]> {
        let mut start = 0;
        self.ends.iter().map(move |&end| &self.literals[std::mem::replace(&mut start, end as usize)..end as usize])
    }

    pub fn clause(&self, index: u32) -> &[Literal] {
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous as usize]);
        &self.literals[start as usize..self.ends[index as usize] as usize]
    }

    /// Whether `c p show` lines leave some variable out of the answers.
    pub fn hides_variables(&self) -> bool {
        self.shown.len() < self.variables
    }

    pub fn role(&self, variable: usize) -> Role {
        let is_shown = !self.hides_variables() || self.shown.binary_search(&(variable as u32)).is_ok();
        if is_shown { Role::Answer } else { Role::Hidden }
    }

    /// The shown variables, from 0 and rising.
    pub fn shown(&self) -> impl Iterator<Item = usize> {
        self.shown.iter().map(|&variable| variable as usize)
    }
}

/// A value for some of the variables.
#[derive(Clone, Debug)]
pub(super) struct Assignment(pub Vec<Option<bool>>);

impl Assignment {
    pub fn empty(formula: &Formula) -> Self {
        Self(vec![None; formula.variables])
    }

    /// With this value for each variable that has none.
    pub fn filled_with(&self, value: bool) -> Self {
        Self(self.0.iter().map(|own| own.or(Some(value))).collect())
    }

    /// Whether a literal is true, if its variable has a value.
    pub fn truth(&self, literal: Literal) -> Option<bool> {
        self.0[variable_of(literal)].map(|value| value == (literal > 0))
    }

    pub fn satisfies(&self, clause: &[Literal]) -> bool {
        clause.iter().any(|&literal| self.truth(literal) == Some(true))
    }
}
