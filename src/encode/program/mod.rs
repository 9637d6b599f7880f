//! A model as an integer program.

mod builder;

use std::io;
use std::ops::{Range, RangeInclusive};

use super::{Halt, Wide};
use crate::model::{Domain, IntVar, Model, Value};
use crate::search::Control;

/// A constant plus multiples of columns.
#[derive(Clone, Debug, Default)]
pub(crate) struct Affine {
    pub terms: Vec<(Wide, usize)>,
    pub constant: Wide,
}

impl Affine {
    fn new(terms: impl IntoIterator<Item = (Wide, usize)>, constant: Wide) -> Self {
        Self { terms: terms.into_iter().collect(), constant }
    }

    /// `self + factor * other`
    fn plus(mut self, factor: Wide, other: &Self) -> Self {
        self.terms.extend(other.terms.iter().map(|&(own, column)| (factor * own, column)));
        self.constant += factor * other.constant;
        self
    }

    /// The value when the columns have these.
    pub fn value(&self, point: &[Value]) -> Wide {
        self.constant + self.terms.iter().map(|&(factor, column)| factor * Wide::from(point[column])).sum::<Wide>()
    }
}

/// The constraint that a sum, with each column once, is zero or at most zero.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub sum: Affine,
    pub is_equation: bool,
}

impl Row {
    /// Whether the row holds, in exact arithmetic, when the columns have these values.
    pub fn holds(&self, point: &[Value]) -> bool {
        let excess = self.sum.value(point);
        excess == 0 || (excess < 0 && !self.is_equation)
    }
}

/// The columns of an integer program. Column `i` is the model's variable `i`.
pub(crate) struct Program {
    /// Every column is an integer within these bounds.
    pub columns: Vec<RangeInclusive<Value>>,
    /// What to minimise: the objective, negated if it is to be greatest.
    pub cost: Affine,
    variables: Vec<Variable>,
}

struct Variable {
    domain: Domain,
    column: usize,
    /// The binary column of each value, if it has them.
    one_hot: Option<Range<usize>>,
}

impl Program {
    /// Gives the rows to `emit` as they are made. `limit` is the most entries in all rows together.
    pub fn new(
        model: &Model,
        limit: u64,
        control: &Control,
        emit: &mut dyn FnMut(Row) -> io::Result<()>,
    ) -> Result<Self, Halt> {
        builder::build(model, limit, control, emit)
    }

    /// Narrows the bounds in `columns` to keep a variable within `range`.
    pub fn confine(&self, var: IntVar, range: &RangeInclusive<Value>, columns: &mut [RangeInclusive<Value>]) {
        let Variable { domain, column, one_hot } = &self.variables[var.index()];
        columns[*column] = range.clone();
        for (column, value) in one_hot.clone().into_iter().flatten().zip(domain.values()) {
            columns[column] = 0..=range.contains(&value).into();
        }
    }

    /// The least and greatest value of a sum.
    pub fn span(&self, sum: &Affine) -> (Wide, Wide) {
        sum.terms.iter().fold((sum.constant, sum.constant), |(least, most), &(factor, column)| {
            let [first, last] =
                [self.columns[column].start(), self.columns[column].end()].map(|&end| factor * Wide::from(end));
            (least + first.min(last), most + first.max(last))
        })
    }
}
