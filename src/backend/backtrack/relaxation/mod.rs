//! Bounding the objective by the linear relaxation.
//!
//! The simplex method only suggests how much of each row to take. The rows are then added up in exact integers, and
//! their sum is propagated like any other inequality, so a rounding error can cost time but never an answer.

mod rows;
mod simplex;

use std::sync::Arc;

use itertools::Itertools;

use self::simplex::{Simplex, Verdict};
use super::propagators::at_most;
use super::store::{Narrowed, Store};
use crate::model::{Expr, IntVar, Linear, Lit, MAX_MAGNITUDE, Model, Relation, Value, le};

/// The most entries of the dense tableau.
const MOST_ENTRIES: usize = 1 << 17;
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
    /// `None` if the model has no rows, or too many for a dense tableau.
    pub fn new(model: &Model, cost: &[(Value, IntVar)], store: &Store) -> Option<Self> {
        let mut rows = rows::rows(model, store).take(MOST_ENTRIES.isqrt() * 4).collect_vec();
        let cost = le(cost.iter().map(|&(factor, var)| factor * var).sum::<Expr>(), 0);
        let mut plain = Self::of(&rows, &cost, store)?;
        plain.solve(store, Value::MAX, &mut 0);
        let value = |var| plain.simplex.values[plain.sum.partition_point(|term| term.1 < var)];
        let is_broken = |cut: &Linear| {
            cut.sum.terms().iter().map(|term| value(term.1)).sum::<f64>() + cut.sum.constant() as f64 > NEARLY_WHOLE
        };
        let cuts = rows.iter().filter_map(|row| rows::most_items(row, store)).filter(is_broken).unique().collect_vec();
        if cuts.is_empty() {
            return Some(plain);
        }
        rows.extend(cuts);
        Self::of(&rows, &cost, store).or(Some(plain))
    }

    fn of(rows: &[Linear], cost: &Linear, store: &Store) -> Option<Self> {
        let all = rows.iter().chain([cost]);
        let vars = all.clone().flat_map(|row| row.sum.terms()).map(|term| term.1).sorted().dedup().collect_vec();
        if !(1..=MOST_ENTRIES).contains(&(rows.len() * vars.len())) {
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
            simplex: Simplex::new(matrix, bounds, vars.len()),
            weights: vec![0.0; rows.len()],
            sum: vars.into_iter().map(|var| (0, var)).collect(),
            rows: Arc::new(rows),
            sizes: Arc::new(sizes),
        })
    }

    fn solve(&mut self, store: &Store, most: Value, work: &mut u64) -> Verdict {
        for (bounds, &(_, var)) in self.simplex.bounds.iter_mut().zip(&self.sum) {
            *bounds = (store.min(var) as f64, store.max(var) as f64);
        }
        self.simplex.solve((most as f64 + 0.01) * self.rows[self.rows.len() - 1].scale, work)
    }

    /// Removes values with which the rows and a cost of at most `most` cannot all hold. Adds its steps to `work`.
    pub fn propagate(&mut self, store: &mut Store, most: Value, work: &mut u64) -> Narrowed {
        let verdict = self.solve(store, most, work);
        self.simplex.multipliers(verdict, &mut self.weights);
        let cost = self.rows.len() - 1;
        if let Verdict::Bounded = verdict {
            if most.unsigned_abs() as f64 > self.rows[cost].magnitude {
                return Ok(());
            }
            self.weights[cost] = 1.0;
        }
        // The cost's limit is as large again as its magnitude at most, and rounding is covered by another half.
        let magnitude: f64 =
            self.rows.iter().zip(&self.weights).map(|(row, w)| w.abs() * row.scale * row.magnitude).sum();
        let unit = (MAX_MAGNITUDE / 4) as f64 / magnitude;
        if !unit.is_normal() {
            return Ok(());
        }
        self.sum.iter_mut().for_each(|term| term.0 = 0);
        let mut limit = 0;
        for (number, (row, weight)) in self.rows.iter().zip(&self.weights).enumerate() {
            let weight = (weight * row.scale * unit) as Value;
            if weight > 0 || weight < 0 && row.is_equality {
                row.terms.iter().for_each(|&(column, factor)| self.sum[column].0 += weight * factor);
                limit += weight * if number == cost { most } else { row.limit };
                *work += row.terms.len() as u64 / 2;
            }
        }
        *work += 3 * self.sum.len() as u64;
        at_most(&self.sum, store, limit).map(drop)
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
