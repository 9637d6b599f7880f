//! Bounding the objective by the linear relaxation.
//!
//! The simplex method only suggests how much of each row to take. The rows are then added up in exact integers, and
//! their sum is propagated like any other inequality, so a rounding error can cost time but never an answer.

mod rows;
mod simplex;

use std::sync::Arc;

use itertools::Itertools;
use num_integer::Integer;

use self::simplex::{Simplex, Verdict};
use crate::model::constraints::linear::propagate::at_most;
use crate::model::propagation::{Narrowed, Plain, Store};
use crate::model::{Expr, IntVar, Linear, Lit, MAX_MAGNITUDE, Model, Relation, Value, le};

/// The most entries of the dense tableau.
const MOST_ENTRIES: usize = 1 << 17;
/// The most variables. Each may take a pivot, so solving takes time in proportion to the square of their number.
const MOST_COLUMNS: usize = 4096;
/// Values this near to an integer count as whole.
const NEARLY_WHOLE: f64 = 1e-6;

struct Row {
    /// Columns and their coefficients.
    terms: Vec<(usize, Value)>,
    limit: Value,
    is_equality: bool,
    /// What the row was multiplied by for the simplex method, to make its largest coefficient 1.
    scale: f64,
    /// The sizes of the terms and the limit together stay below this.
    magnitude: f64,
}

impl Row {
    fn new(linear: &Linear, vars: &[IntVar], store: &Store) -> Self {
        let (terms, limit) = (linear.sum.terms(), -linear.sum.constant());
        let reach = |var| store.min(var).abs().max(store.max(var).abs()).max(1) as f64;
        Self {
            terms: terms.iter().map(|&(factor, var)| (vars.partition_point(|&other| other < var), factor)).collect(),
            limit,
            is_equality: linear.relation == Relation::Equal,
            scale: 1.0 / terms.iter().map(|term| term.0.abs()).fold(1, Value::max) as f64,
            magnitude: terms.iter().fold(limit.abs() as f64, |sum, term| sum + term.0.abs() as f64 * reach(term.1)),
        }
    }
}

/// One thread's relaxation of a model.
#[derive(Clone)]
pub struct Relaxation {
    /// The least that the cost's terms can add up to.
    pub root_bound: Value,
    /// The cost is last.
    rows: Arc<Vec<Row>>,
    simplex: Simplex,
    weights: Vec<f64>,
    /// The weighted sum of the rows, with a term for each column.
    sum: Vec<(Value, IntVar)>,
    /// How much each column weighs in the rows.
    sizes: Arc<Vec<f64>>,
}

impl Relaxation {
    /// `None` if the model is too large for a dense tableau, or they do not bound the cost above `to_beat`.
    pub fn new(model: &Model, cost: &[(Value, IntVar)], to_beat: Value, store: &Store) -> Option<Self> {
        let mut rows = rows::rows(model, store).take(MOST_ENTRIES.isqrt() * 4).collect_vec();
        let cost = le(cost.iter().map(|&(factor, var)| factor * var).sum::<Expr>(), 0);
        let mut relaxation = Self::of(&rows, &cost, store)?;
        let plain = relaxation.bound(store);
        // These cuts would blur the reduced costs by which the search fixes variables, so only the root has them.
        let cuts = rows.iter().filter_map(|row| rows::most_items(row, store)).unique().collect_vec();
        let tighter = (!cuts.is_empty()).then(|| {
            rows.extend(cuts);
            Self::of(&rows, &cost, store)?.bound(store)
        });
        relaxation.root_bound = plain.max(tighter.flatten()).filter(|&bound| bound > to_beat)?;
        Some(relaxation)
    }

    fn of(rows: &[Linear], cost: &Linear, store: &Store) -> Option<Self> {
        let all = rows.iter().chain([cost]);
        let vars = all.clone().flat_map(|row| row.sum.terms()).map(|term| term.1).sorted().dedup().collect_vec();
        if vars.len() > MOST_COLUMNS || !(1..=MOST_ENTRIES).contains(&(rows.len() * vars.len())) {
            return None;
        }
        let rows = all.map(|row| Row::new(row, &vars, store)).collect_vec();
        let (mut matrix, mut bounds) = (vec![0.0; rows.len() * vars.len()], vec![(0.0, 0.0); vars.len()]);
        let mut sizes = vec![0.0; vars.len()];
        for (row, entries) in rows.iter().zip(matrix.chunks_mut(vars.len())) {
            for &(column, factor) in &row.terms {
                entries[column] = factor as f64 * row.scale;
                sizes[column] += entries[column].abs();
            }
            let low = if row.is_equality { row.limit as f64 } else { -row.magnitude - 1.0 };
            bounds.push((low * row.scale, row.limit as f64 * row.scale));
        }
        bounds.pop();
        Some(Self {
            root_bound: Value::MIN,
            simplex: Simplex::new(matrix, bounds, vars.len()),
            weights: vec![0.0; rows.len()],
            sum: vars.into_iter().map(|var| (0, var)).collect(),
            rows: Arc::new(rows),
            sizes: Arc::new(sizes),
        })
    }

    /// Solves the relaxation and adds up its rows as that suggests. Returns `(weight, limit)`, for which
    /// `sum <= limit + weight * cost` holds in every solution.
    fn combine(&mut self, store: &Store, most: Value, work: &mut u64) -> Option<(Value, Value)> {
        for (bounds, &(_, var)) in self.simplex.bounds.iter_mut().zip(&self.sum) {
            *bounds = (store.min(var) as f64, store.max(var) as f64);
        }
        let cost = self.rows.len() - 1;
        let verdict = self.simplex.solve((most as f64 + 0.01) * self.rows[cost].scale, work);
        self.simplex.multipliers(verdict, &mut self.weights);
        self.weights[cost] = f64::from(matches!(verdict, Verdict::Bounded));
        let weighted = self.rows.iter().zip(&self.weights).map(|(row, weight)| (row, weight * row.scale));
        // The limit on the cost may add as much again, and rounding errors far less than that.
        let unit = (MAX_MAGNITUDE / 4) as f64
            / weighted.clone().map(|(row, weight)| weight.abs() * row.magnitude).sum::<f64>();
        unit.is_normal().then_some(())?;
        self.sum.iter_mut().for_each(|term| term.0 = 0);
        let (mut last_weight, mut limit) = (0, 0);
        for (row, weight) in weighted {
            last_weight = (weight * unit) as Value;
            if last_weight > 0 || last_weight < 0 && row.is_equality {
                row.terms.iter().for_each(|&(column, factor)| self.sum[column].0 += last_weight * factor);
                limit += last_weight * row.limit;
                *work += row.terms.len() as u64 / 2;
            }
        }
        Some((last_weight, limit))
    }

    /// The least that the cost's terms can add up to.
    fn bound(&mut self, store: &Store) -> Option<Value> {
        let (weight, limit) = self.combine(store, Value::MAX, &mut 0).filter(|&(weight, _)| weight > 0)?;
        let least: Value =
            self.sum.iter().map(|&(factor, var)| (factor * store.min(var)).min(factor * store.max(var))).sum();
        Some(Integer::div_ceil(&(least - limit), &weight))
    }

    /// Removes values with which the rows and a cost of at most `most` cannot all hold. Adds its steps to `work`.
    pub fn propagate(&mut self, store: &mut Plain, most: Value, work: &mut u64) -> Narrowed {
        let Some((weight, limit)) = self.combine(store, most, work) else { return Ok(()) };
        if weight > 0 && most.unsigned_abs() as f64 > self.rows[self.rows.len() - 1].magnitude {
            return Ok(());
        }
        *work += 3 * self.sum.len() as u64;
        at_most(&self.sum, store, limit + weight * most).map(drop)
    }

    /// A branch on a variable that `allowed` admits, towards the last solution and if it can between its values.
    pub fn branch(&self, store: &Store, allowed: impl Fn(IntVar) -> bool) -> Option<Lit> {
        let (mut best, mut best_score) = (None, -1.0);
        for ((&(_, var), &value), size) in self.sum.iter().zip(&self.simplex.values).zip(self.sizes.iter()) {
            let (min, max) = store.bounds(var);
            if min < max && allowed(var) {
                let cut = min.saturating_add((value - min as f64) as Value).clamp(min, max - 1);
                let fraction = (value - cut as f64).clamp(0.0, 1.0);
                let score = (fraction.min(1.0 - fraction) + NEARLY_WHOLE) * size;
                if score > best_score {
                    (best, best_score) =
                        (Some(if fraction < 0.5 { var.at_most(cut) } else { !var.at_most(cut) }), score);
                }
            }
        }
        best
    }
}
