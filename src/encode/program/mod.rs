//! A model as an integer program.

mod builder;
mod cliques;
mod connectivity;

use std::io;
use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashMap;

use self::connectivity::Connectivity;
use super::{Formulation, Halt, Wide};
use crate::model::{Domain, IntVar, Lit, Model, Value};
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

    /// With each column once.
    fn merged(mut self) -> Self {
        self.terms.sort_unstable_by_key(|&(_, column)| column);
        let same_column = self.terms.chunk_by(|a, b| a.1 == b.1);
        let merged = same_column.map(|group| (group.iter().map(|term| term.0).sum(), group[0].1));
        Self::new(merged.filter(|&(factor, _)| factor != 0), self.constant)
    }

    /// The least and greatest value when the columns are within these bounds.
    pub fn span(&self, columns: &[RangeInclusive<Value>]) -> (Wide, Wide) {
        self.terms.iter().fold((self.constant, self.constant), |(least, most), &(factor, column)| {
            let [first, last] = [columns[column].start(), columns[column].end()].map(|&end| factor * Wide::from(end));
            (least + first.min(last), most + first.max(last))
        })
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

/// The columns of an integer program. Column `i` is the model's variable `i`, or is fixed if no row needs that.
#[derive(Default)]
pub(crate) struct Program {
    /// Every column is an integer within these bounds.
    pub columns: Vec<RangeInclusive<Value>>,
    /// What to minimise: the objective, negated if it is to be greatest.
    pub cost: Affine,
    variables: Vec<Variable>,
    connectivity: Vec<Connectivity>,
    /// For each literal that a cut may have, the sum that is 1 when it holds.
    truths: FxHashMap<Lit, Affine>,
}

struct Variable {
    domain: Domain,
    column: usize,
    /// The binary column of each value, if it has them.
    one_hot: Option<Range<usize>>,
}

impl Program {
    /// Gives the rows to `emit` as they are made. `limit` is the most entries in all rows together.
    /// The `shown` variables keep their own columns in any formulation.
    pub fn new(
        model: &Model,
        formulation: Formulation,
        shown: &[IntVar],
        limit: u64,
        control: &Control,
        emit: &mut dyn FnMut(Row) -> io::Result<()>,
    ) -> Result<Self, Halt> {
        builder::build(model, formulation, shown, limit, control, emit)
    }

    /// The columns that decide a variable: its indicators if it has them, and otherwise its own.
    pub fn columns_of(&self, var: IntVar) -> Range<usize> {
        let Variable { column, one_hot, .. } = &self.variables[var.index()];
        one_hot.clone().unwrap_or(*column..column + 1)
    }

    /// The value of each variable at a point that satisfies the rows.
    pub fn values(&self, point: &[Value]) -> Vec<Value> {
        let value = |Variable { domain, column, one_hot }: &Variable| match one_hot {
            Some(columns) => {
                domain.nth(point[columns.clone()].iter().take_while(|&&is_taken| is_taken == 0).count() as u64)
            }
            None => point[*column],
        };
        self.variables.iter().map(value).collect()
    }

    /// Rows that were left out and that this point breaks. If there are none, it is a solution.
    pub fn cuts(&self, point: &[Value]) -> Vec<Row> {
        let values = if self.connectivity.is_empty() { Vec::new() } else { self.values(point) };
        let clauses = self.connectivity.iter().flat_map(|constraint| constraint.cuts(&values));
        let missing =
            |clause: Vec<Lit>| clause.iter().fold(Affine::new([], 1), |sum, lit| sum.plus(-1, &self.truths[lit]));
        clauses.map(|clause| Row { sum: missing(clause).merged(), is_equation: false }).collect()
    }
}
