//! A full assignment, and how badly it breaks each constraint.

use itertools::Itertools;

use crate::model::propagation::Lists;
use crate::model::propagation::Store;
use crate::model::{IntVar, Linear, MAX_MAGNITUDE, Model, Relation, Shifted, Sums, Value};

/// The most values that all the all-different constraints together may span.
const MOST_BUCKETS: usize = 1 << 20;

/// The variables that a row depends on.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Sum(&'a [(Value, IntVar)]),
    /// One value of an all-different constraint, which has room for one item.
    Bucket(&'a [Shifted], Value),
}

#[derive(Clone)]
pub struct Row<'a> {
    pub source: Source<'a>,
    /// The number that must compare with zero.
    pub excess: Value,
    relation: Relation,
    weight: f64,
    /// What the weight starts at and grows by.
    unit: f64,
    /// For a bucket, the exclusive or of the indices of the variables in it.
    members: usize,
    /// Where it is in the list of broken rows.
    place: Option<usize>,
}

impl<'a> Row<'a> {
    fn new(source: Source<'a>, excess: Value, relation: Relation) -> Self {
        let unit = match source {
            Source::Sum(terms) if relation != Relation::NotEqual && !terms.is_empty() => {
                terms.len() as f64 / terms.iter().map(|term| term.0.abs() as f64).sum::<f64>()
            }
            _ => 1.0,
        };
        Self { source, excess, relation, weight: unit, unit, members: 0, place: None }
    }

    #[inline]
    fn violation(&self) -> Value {
        match self.relation {
            Relation::Equal => self.excess.abs(),
            Relation::AtMost => self.excess.max(0),
            Relation::NotEqual => Value::from(self.excess == 0),
        }
    }

    /// Changes the excess, and returns the weighted rise of the violation.
    #[inline]
    fn add(&mut self, amount: Value) -> f64 {
        let before = self.violation();
        self.excess += amount;
        (self.violation() - before) as f64 * self.weight
    }
}

#[derive(Clone)]
pub struct Violations<'a> {
    pub values: Vec<Value>,
    /// The first row is the limit on the cost.
    pub rows: Vec<Row<'a>>,
    pub broken: Vec<usize>,
    /// For each variable, its sums' rows and its factor in each.
    terms: Lists<(usize, Value)>,
    /// For each variable, what to add to a value to get its bucket's row, in each all-different constraint.
    buckets: Lists<Value>,
    most_cost: Value,
}

impl<'a> Violations<'a> {
    /// With each variable at its least. `None` unless the model has only comparisons and all-different constraints.
    pub fn new(model: &'a Model, cost: &'a [(Value, IntVar)], store: &Store) -> Option<Self> {
        (model.clauses().len() == 0).then_some(())?;
        let values = model.vars().map(|var| store.min(var)).collect_vec();
        let first_cost: Value = cost.iter().map(|&(factor, var)| factor * values[var.index()]).sum();
        let mut rows = vec![Row::new(Source::Sum(cost), first_cost - MAX_MAGNITUDE, Relation::AtMost)];
        let (mut buckets, mut room) = (Vec::new(), MOST_BUCKETS);
        for constraint in model.constraints() {
            match constraint.unit().as_sums()? {
                Sums::Compared(Linear { sum, relation, .. }) => {
                    rows.push(Row::new(Source::Sum(sum.terms()), sum.value(&values), *relation));
                }
                Sums::Distinct(items) => {
                    let ends = items
                        .iter()
                        .flat_map(|item| [store.min(item.var), store.max(item.var)].map(|end| end + item.offset));
                    let (min, max) = ends.minmax().into_option().unwrap_or_default();
                    room = room.checked_sub((max - min) as usize + 1)?;
                    buckets
                        .extend(items.iter().map(|item| (item.var.index(), rows.len() as Value + item.offset - min)));
                    rows.extend((min..=max).map(|value| Row::new(Source::Bucket(items, value), -1, Relation::AtMost)));
                }
                Sums::AtMostOne(_) => return None,
            }
        }
        for &(var, base) in &buckets {
            let bucket = &mut rows[(base + values[var]) as usize];
            (bucket.excess, bucket.members) = (bucket.excess + 1, bucket.members ^ var);
        }
        let terms = rows.iter().enumerate().flat_map(|(number, row)| {
            let terms = if let Source::Sum(terms) = row.source { terms } else { &[] };
            terms.iter().map(move |&(factor, var)| (var.index(), (number, factor)))
        });
        let (terms, buckets) = (Lists::new(values.len(), terms), Lists::new(values.len(), buckets.iter().copied()));
        let mut violations = Self { values, rows, broken: Vec::new(), terms, buckets, most_cost: MAX_MAGNITUDE };
        (0..violations.rows.len()).for_each(|row| violations.review(row));
        Some(violations)
    }

    /// The number of rows that a variable is in.
    pub fn degree(&self, var: IntVar) -> usize {
        self.terms[var.index()].len() + self.buckets[var.index()].len()
    }

    /// Changes a value on trial, and returns the weighted rise of the violations. It must be changed back.
    #[inline]
    pub fn try_value(&mut self, var: IntVar, value: Value) -> f64 {
        let old = std::mem::replace(&mut self.values[var.index()], value);
        let mut rise = 0.0;
        for &(row, factor) in &self.terms[var.index()] {
            rise += self.rows[row].add(factor * (value - old));
        }
        for &base in &self.buckets[var.index()] {
            rise += self.rows[(base + old) as usize].add(-1) + self.rows[(base + value) as usize].add(1);
        }
        rise
    }

    pub fn set_value(&mut self, var: IntVar, value: Value) {
        let old = self.values[var.index()];
        self.try_value(var, value);
        for place in 0..self.terms[var.index()].len() {
            self.review(self.terms[var.index()][place].0);
        }
        for (place, value) in (0..self.buckets[var.index()].len()).cartesian_product([old, value]) {
            let bucket = (self.buckets[var.index()][place] + value) as usize;
            self.rows[bucket].members ^= var.index();
            self.review(bucket);
        }
    }

    /// The variable that alone has the bucket which `var` would take in its first all-different constraint, and the
    /// value that would give it `var`'s bucket in return.
    #[inline]
    pub fn exchange(&self, var: IntVar, value: Value) -> Option<(IntVar, Value)> {
        let base = *self.buckets[var.index()].first()?;
        let bucket = &self.rows[(base + value) as usize];
        (bucket.excess == 0 && bucket.members != var.index()).then(|| {
            (IntVar::from_index(bucket.members), self.values[bucket.members] + self.values[var.index()] - value)
        })
    }

    /// Whether no other variable has the bucket which `var` would take in its first all-different constraint.
    pub fn is_vacant(&self, var: IntVar, value: Value) -> bool {
        let others = |base| self.rows[(base + value) as usize].excess + Value::from(value != self.values[var.index()]);
        self.buckets[var.index()].first().is_none_or(|base| others(base) == 0)
    }

    /// Allows the cost's terms to add up to this much.
    pub fn limit_cost(&mut self, most: Value) {
        self.rows[0].excess += std::mem::replace(&mut self.most_cost, most) - most;
        self.review(0);
    }

    /// Makes every broken row matter more.
    pub fn bump_weights(&mut self) {
        self.broken.iter().for_each(|&row| self.rows[row].weight += self.rows[row].unit);
    }

    /// Puts a row in the list of broken ones or takes it out.
    fn review(&mut self, row: usize) {
        match (self.rows[row].place, self.rows[row].violation() > 0) {
            (None, true) => {
                self.rows[row].place = Some(self.broken.len());
                self.broken.push(row);
            }
            (Some(place), false) => {
                self.rows[self.broken[self.broken.len() - 1]].place = Some(place);
                self.broken.swap_remove(place);
                self.rows[row].place = None;
            }
            _ => {}
        }
    }
}
