//! The constraints other than clauses, and what each means.

use itertools::Itertools;

use super::{IntVar, Linear, Lit, Value};

/// A variable plus a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shifted {
    /// The variable.
    pub var: IntVar,
    /// What is added to it.
    pub offset: Value,
}

impl IntVar {
    /// This variable plus a constant, as an item of an all-different constraint.
    pub fn shifted(self, offset: Value) -> Shifted {
        Shifted { var: self, offset }
    }
}

impl From<IntVar> for Shifted {
    fn from(var: IntVar) -> Self {
        var.shifted(0)
    }
}

/// A condition on variables. Any of them may name one variable more than once, or none at all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Constraint {
    /// A comparison of weighted sums.
    Linear(Linear),
    /// No two of the literals hold.
    AtMostOne(Vec<Lit>),
    /// No two of the items are equal.
    AllDifferent(Vec<Shifted>),
    /// The variables, of which there is at least one, take the values of some row.
    Table {
        /// The table's columns.
        vars: Vec<IntVar>,
        /// The rows, end to end.
        rows: Vec<Value>,
    },
    /// `result == options[index]`, counting from 0. The index must be in range.
    Element {
        /// Which option is chosen.
        index: IntVar,
        /// The options.
        options: Vec<IntVar>,
        /// The chosen option's value.
        result: IntVar,
    },
    /// `result == left * right`.
    Product {
        /// One factor.
        left: IntVar,
        /// The other factor.
        right: IntVar,
        /// Their product.
        result: IntVar,
    },
}

impl Constraint {
    /// Whether a full assignment satisfies the constraint.
    pub fn holds(&self, assignment: &[Value]) -> bool {
        let value = |var: &IntVar| assignment[var.index()];
        match self {
            Self::Linear(linear) => linear.holds(assignment),
            Self::AtMostOne(lits) => lits.iter().filter(|lit| lit.holds(assignment)).count() <= 1,
            Self::AllDifferent(items) => items.iter().map(|item| value(&item.var) + item.offset).all_unique(),
            Self::Table { vars, rows } => {
                rows.chunks(vars.len()).any(|row| vars.iter().map(value).eq(row.iter().copied()))
            }
            Self::Element { index, options, result } => {
                usize::try_from(value(index)).ok().and_then(|index| options.get(index)).map(value)
                    == Some(value(result))
            }
            Self::Product { left, right, result } => value(left).checked_mul(value(right)) == Some(value(result)),
        }
    }

    /// The variables that the constraint names, with any repeats.
    pub fn vars(&self) -> Vec<IntVar> {
        match self {
            Self::Linear(linear) => {
                linear.sum.terms().iter().map(|&(_, var)| var).chain(linear.guard.map(|guard| guard.var)).collect()
            }
            Self::AtMostOne(lits) => lits.iter().map(|lit| lit.var).collect(),
            Self::AllDifferent(items) => items.iter().map(|item| item.var).collect(),
            Self::Table { vars, .. } => vars.clone(),
            Self::Element { index, options, result } => options.iter().chain([index, result]).copied().collect(),
            Self::Product { left, right, result } => vec![*left, *right, *result],
        }
    }
}

impl From<Linear> for Constraint {
    fn from(linear: Linear) -> Self {
        Self::Linear(linear)
    }
}
