//! Turning constraints into rows.
//!
//! A variable whose values are asked about gets a binary column for each value, or if it is wide, one for each
//! threshold that is asked about. A guard relaxes its row by just enough to make it harmless.

use std::io;
use std::ops::Range;

use itertools::Itertools;
use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::{Affine, Connectivity, Program, Row, Variable, cliques};
use crate::encode::comparison::{Comparison, open_terms};
use crate::encode::narrow::narrowed;
use crate::encode::{Formulation, Halt, Wide};
use crate::model::constraints::all_different::is_dense;
use crate::model::decompose::Primitives;
use crate::model::{
    AllDifferent, Constraint, Domain, IntVar, Linear, Lit, Model, Objective, Relation, Table, Test, Value,
};
use crate::search::Control;

/// A range of more values than this gets a column for each only if all-different needs that.
const MOST_ONE_HOT: u64 = 256;
/// Two variables of at most this many values are kept unequal by a row for each value.
const MOST_BY_VALUE: u64 = 64;
/// Entries made between looks at the control.
const BATCH: u64 = 1 << 14;
/// Pairs that exclude each other are gathered into cliques this many at a time, which bounds the memory of an export.
const MOST_PAIRS: usize = 100_000;

pub(super) fn build(
    model: &Model,
    formulation: Formulation,
    shown: &[IntVar],
    limit: u64,
    control: &Control,
    emit: &mut dyn FnMut(Row) -> io::Result<()>,
) -> Result<Program, Halt> {
    let mut builder = Builder {
        program: Program::default(),
        formulation,
        thresholds: FxHashMap::default(),
        pairs: Vec::new(),
        is_used: Vec::new(),
        entries: 0,
        limit,
        control,
        emit,
    };
    narrowed(model).into_iter().for_each(|domain| _ = builder.variable(domain));
    for var in model.vars() {
        if model.domain(var).is_empty() {
            builder.clause(&[])?;
        } else if !builder.domain(var).is_range() {
            builder.one_hot(var)?;
        }
    }
    model.clauses().try_for_each(|clause| builder.clause(clause))?;
    // A table makes use of the indicators that other constraints have asked for.
    let mut in_order =
        model.constraints().iter().sorted_by_key(|constraint| matches!(constraint, Constraint::Table(_)));
    in_order.try_for_each(|constraint| builder.constraint(constraint))?;
    builder.state_pairs()?;
    if let Some(Objective { sense, sum }) = model.objective() {
        let (terms, constant) = open_terms(sum, sense.cost(1), &builder);
        builder.program.cost = builder.sum(&terms, constant);
    }
    builder.link(shown)?;
    Ok(builder.program)
}

struct Builder<'a> {
    program: Program,
    formulation: Formulation,
    /// The binary column that says a wide variable is above a value.
    thresholds: FxHashMap<(IntVar, Value), usize>,
    /// Literals that exclude each other, and have no row yet.
    pairs: Vec<[Lit; 2]>,
    /// Whether each column has been in a row.
    is_used: Vec<bool>,
    entries: u64,
    limit: u64,
    control: &'a Control,
    emit: &'a mut dyn FnMut(Row) -> io::Result<()>,
}

impl Builder<'_> {
    fn variable(&mut self, domain: Domain) -> IntVar {
        let Program { columns, variables, .. } = &mut self.program;
        columns.push(domain.min()..=domain.max());
        variables.push(Variable { domain, column: columns.len() - 1, one_hot: None });
        IntVar::from_index(variables.len() - 1)
    }

    fn binaries(&mut self, count: u64) -> Result<Range<usize>, Halt> {
        self.expect(count)?;
        let first = self.program.columns.len();
        self.program.columns.resize(first + count as usize, 0..=1);
        Ok(first..self.program.columns.len())
    }

    fn sum(&self, terms: &[(Wide, IntVar)], constant: Wide) -> Affine {
        Affine::new(terms.iter().map(|&(factor, var)| (factor, self.program.variables[var.index()].column)), constant)
    }

    fn is_tight(&self) -> bool {
        self.formulation != Formulation::Plain
    }

    fn row(&mut self, sum: Affine, is_equation: bool) -> Result<(), Halt> {
        let mut sum = sum.merged();
        let (least, most) = sum.span(&self.program.columns);
        if most <= 0 && (!is_equation || least == 0) {
            return Ok(());
        }
        // One step of a column from its worst end need do no more than mend the row at its worst.
        for (factor, column) in sum.terms.iter_mut().filter(|_| self.formulation != Formulation::Plain && !is_equation)
        {
            let (reduced, range) = ((*factor).clamp(-most, most), &self.program.columns[*column]);
            sum.constant += (*factor - reduced) * Wide::from(*if reduced > 0 { range.end() } else { range.start() });
            *factor = reduced;
        }
        self.is_used.resize(self.program.columns.len(), false);
        sum.terms.iter().for_each(|&(_, column)| self.is_used[column] = true);
        let (before, added) = (self.entries, sum.terms.len() as u64 + 1);
        self.expect(added)?;
        self.entries += added;
        if before / BATCH != self.entries / BATCH && self.control.stopped() {
            return Err(Halt::Stopped);
        }
        Ok((self.emit)(Row { sum, is_equation })?)
    }

    /// Requires `sum <= 0` when `guard` is 1, and nothing when it is 0 or less than that.
    fn when(&mut self, guard: &Affine, sum: Affine) -> Result<(), Halt> {
        let excess = sum.span(&self.program.columns).1.max(0);
        self.row(sum.plus(excess, guard).plus(-excess, &Affine::new([], 1)), false)
    }

    /// Columns of which exactly one is 1.
    fn choice(&mut self, count: u64) -> Result<Range<usize>, Halt> {
        let columns = self.binaries(count)?;
        self.row(Affine::new(columns.clone().map(|column| (1, column)), -1), true)?;
        Ok(columns)
    }

    /// Makes `var` equal the value that goes with the chosen column.
    fn select(&mut self, var: IntVar, choice: Range<usize>, values: impl Iterator<Item = Value>) -> Result<(), Halt> {
        // Counting from the least value keeps the coefficients small.
        let least = Wide::from(self.domain(var).min());
        let chosen = Affine::new(values.map(|value| Wide::from(value) - least).zip(choice), least);
        self.row(chosen.plus(-1, &self.sum(&[(1, var)], 0)), true)
    }

    /// Ties each variable's own column to its indicators if anything needs that column, and otherwise fixes it.
    fn link(&mut self, shown: &[IntVar]) -> Result<(), Halt> {
        self.is_used.resize(self.program.columns.len(), false);
        let sums = self.program.truths.values().chain([&self.program.cost]);
        let needed =
            sums.flat_map(|sum| &sum.terms).map(|&(_, column)| column).chain(shown.iter().map(|var| var.index()));
        needed.for_each(|column| self.is_used[column] = true);
        for var in (0..self.program.variables.len()).map(IntVar::from_index) {
            let Variable { domain, column, one_hot: Some(columns) } = &self.program.variables[var.index()] else {
                continue;
            };
            if self.is_used[*column] || !self.is_tight() {
                self.select(var, columns.clone(), domain.clone().values())?;
            } else {
                self.program.columns[*column] = domain.min()..=domain.min();
            }
        }
        Ok(())
    }

    fn state_pairs(&mut self) -> Result<(), Halt> {
        cliques::cover(&std::mem::take(&mut self.pairs)).iter().try_for_each(|clique| self.at_most_one(clique))
    }

    fn table(&mut self, table: &Table) -> Result<(), Halt> {
        // A mix of the rows is both smaller and tighter than the clauses that say the same.
        let rows = table.live_rows(|var| self.domain(var));
        let choice = self.choice(rows.len() as u64)?;
        for (at, &var) in table.vars.iter().enumerate() {
            let values = rows.iter().map(|row| row[at]);
            let Some(indicators) = self.program.variables[var.index()].one_hot.clone().filter(|_| self.is_tight())
            else {
                self.select(var, choice.clone(), values)?;
                continue;
            };
            let mut sums = indicators.map(|indicator| Affine::new([(-1, indicator)], 0)).collect_vec();
            values
                .zip(choice.clone())
                .for_each(|(value, row)| sums[self.domain(var).rank(value) as usize].terms.push((1, row)));
            sums.into_iter().try_for_each(|sum| self.row(sum, true))?;
        }
        Ok(())
    }

    /// States `first + second != bound` value by value, which needs no big-M.
    fn unequal(
        &mut self,
        [(factor, first), (other_factor, second)]: [(Wide, IntVar); 2],
        bound: Wide,
        guard: Option<Lit>,
    ) -> Result<(), Halt> {
        for value in self.domain(first).clone().values() {
            let (other, rest) = (bound - factor * Wide::from(value)).div_rem(&other_factor);
            if let Some(other) =
                Value::try_from(other).ok().filter(|&other| rest == 0 && self.domain(second).contains(other))
            {
                self.clause(
                    &guard
                        .map(|guard| !guard)
                        .into_iter()
                        .chain([first.is_not(value), second.is_not(other)])
                        .collect_vec(),
                )?;
            }
        }
        Ok(())
    }

    fn one_hot(&mut self, var: IntVar) -> Result<Range<usize>, Halt> {
        if let Some(columns) = &self.program.variables[var.index()].one_hot {
            return Ok(columns.clone());
        }
        let domain = self.domain(var).clone();
        let columns = self.choice(domain.size())?;
        self.program.variables[var.index()].one_hot = Some(columns.clone());
        Ok(columns)
    }

    /// A sum that is 1 when a range's variable is above `value`, and otherwise 0.
    fn above(&mut self, var: IntVar, value: Value) -> Result<Affine, Halt> {
        let (min, max) = (self.domain(var).min(), self.domain(var).max());
        if !(min..max).contains(&value) {
            return Ok(Affine::new([], (value < min).into()));
        }
        if max - min == 1 {
            return Ok(self.sum(&[(1, var)], (-min).into()));
        }
        if let Some(&column) = self.thresholds.get(&(var, value)) {
            return Ok(Affine::new([(1, column)], 0));
        }
        let column = self.binaries(1)?.start;
        self.thresholds.insert((var, value), column);
        self.when(&Affine::new([(1, column)], 0), self.sum(&[(-1, var)], Wide::from(value) + 1))?;
        self.when(&Affine::new([(-1, column)], 1), self.sum(&[(1, var)], -Wide::from(value)))?;
        Ok(Affine::new([(1, column)], 0))
    }

    /// A sum that is 1 when the literal holds, and otherwise 0.
    fn truth(&mut self, lit: Lit) -> Result<Affine, Halt> {
        let Lit { var, test, value } = lit;
        let Variable { domain, one_hot, .. } = &self.program.variables[var.index()];
        let (size, rank, present) = (domain.size(), domain.rank(value) as usize, domain.contains(value));
        let by_value = one_hot.is_some() || (3..=MOST_ONE_HOT).contains(&size);
        match test {
            Test::IsNot | Test::AtMost => Ok(Affine::new([], 1).plus(-1, &self.truth(!lit)?)),
            Test::Is if !present => Ok(Affine::default()),
            Test::Is if by_value => Ok(Affine::new([(1, self.one_hot(var)?.start + rank)], 0)),
            Test::Is => Ok(self.above(var, value - 1)?.plus(-1, &self.above(var, value)?)),
            Test::Above if one_hot.is_none() => self.above(var, value),
            Test::Above => {
                Ok(Affine::new(self.one_hot(var)?.skip(rank + usize::from(present)).map(|column| (1, column)), 0))
            }
        }
    }

    /// How many of the literals hold.
    fn count(&mut self, lits: &[Lit]) -> Result<Affine, Halt> {
        lits.iter().try_fold(Affine::default(), |count, &lit| Ok(count.plus(1, &self.truth(lit)?)))
    }

    fn constraint(&mut self, constraint: &Constraint) -> Result<(), Halt> {
        if let Constraint::Table(table) = constraint {
            return self.table(table);
        }
        if self.formulation == Formulation::Cuts
            && let Some(connectivity) = Connectivity::relax(constraint, self)?
        {
            for lit in connectivity.lits() {
                let truth = self.truth(lit)?;
                self.expect(self.program.truths.len() as u64)?;
                self.program.truths.insert(lit, truth);
            }
            self.program.connectivity.push(connectivity);
            return Ok(());
        }
        if let Constraint::AllDifferent(AllDifferent(items)) = constraint
            && is_dense(items.iter().map(|item| self.domain(item.var).size()))
        {
            // A new binary column has an entry here, and two that tie it to its variable.
            let entries = |var: IntVar| match &self.program.variables[var.index()] {
                Variable { domain, one_hot: None, .. } if domain.size() > 2 => 3 * domain.size(),
                Variable { domain, .. } => domain.size() - 1,
            };
            self.expect(items.iter().map(|item| entries(item.var)).sum())?;
            for item in items {
                if self.domain(item.var).size() > MOST_ONE_HOT {
                    self.one_hot(item.var)?;
                }
            }
        }
        constraint.unit().decompose(self)
    }
}

impl Primitives for Builder<'_> {
    fn domain(&self, var: IntVar) -> &Domain {
        &self.program.variables[var.index()].domain
    }

    fn helper(&mut self, domain: Domain) -> Result<IntVar, Halt> {
        Ok(self.variable(domain))
    }

    fn expect(&mut self, entries: u64) -> Result<(), Halt> {
        let fits = self.entries.saturating_add(entries) <= self.limit;
        if fits { Ok(()) } else { Err(Halt::too_large(self.limit, "entries in an integer program")) }
    }

    fn clause(&mut self, lits: &[Lit]) -> Result<(), Halt> {
        if let &[first, second] = lits
            && first != second
            && self.is_tight()
        {
            self.pairs.push([!first, !second]);
            return if self.pairs.len() < MOST_PAIRS { Ok(()) } else { self.state_pairs() };
        }
        let count = self.count(lits)?;
        self.row(Affine::new([], 1).plus(-1, &count), false)
    }

    fn at_most_one(&mut self, lits: &[Lit]) -> Result<(), Halt> {
        let count = self.count(lits)?;
        self.row(Affine::new([], -1).plus(1, &count), false)
    }

    fn linear(&mut self, linear: &Linear) -> Result<(), Halt> {
        let Some(comparison) = Comparison::reduce(linear, self)? else { return Ok(()) };
        if let (Relation::NotEqual, &[first, second]) = (comparison.relation, &comparison.terms[..])
            && [first, second].iter().all(|&(_, var)| self.domain(var).size() <= MOST_BY_VALUE)
            && self.is_tight()
        {
            return self.unequal([first, second], comparison.bound, linear.guard);
        }
        let guard = linear.guard.map_or(Ok(Affine::new([], 1)), |guard| self.truth(guard))?;
        let gap = Wide::from(comparison.relation == Relation::NotEqual);
        let under = self.sum(&comparison.terms, gap - comparison.bound);
        let over = self.sum(&comparison.negated_terms(), gap + comparison.bound);
        match comparison.relation {
            Relation::AtMost => self.when(&guard, under),
            Relation::Equal if linear.guard.is_none() => self.row(under, true),
            Relation::Equal => self.when(&guard, under).and_then(|()| self.when(&guard, over)),
            Relation::NotEqual => {
                let is_under = Affine::new([(1, self.binaries(1)?.start)], 0);
                self.when(&is_under, under)?;
                self.when(&guard.plus(-1, &is_under), over)
            }
        }
    }
}
