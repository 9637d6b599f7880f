//! Local search: give every variable a value, then keep mending a broken constraint by the best of some small moves.
//!
//! It proves nothing, but where solutions are plentiful and sums must come out exactly, it finds one long before
//! propagation does. A constraint that stays broken gains weight (Morris's breakout method, 1993).

mod faults;

use self::faults::{Faults, Source};
use super::state::State;
use super::store::Store;
use crate::model::{IntVar, Value};

/// The moves that are compared in one step.
const CANDIDATES: usize = 64;
/// A variable that has moved rests for up to this many steps.
const REST: u64 = 4;
/// The values that are tried for each variable at the start, in search of one that no other has.
const FIRST_TRIES: u64 = 1 << 12;

/// A variable and its new value, and perhaps another that makes room.
type Move = ((IntVar, Value), Option<(IntVar, Value)>);

#[derive(Clone)]
pub struct Repair<'a> {
    domains: &'a Store,
    faults: Faults<'a>,
    /// The step from which each variable may move again.
    resting: Vec<u64>,
    steps: u64,
    constant_cost: Value,
    random: fastrand::Rng,
    /// Steps taken so far, in the unit of [`State::work`].
    pub work: u64,
}

impl<'a> Repair<'a> {
    /// `None` if the model has a kind of constraint that it cannot mend.
    pub fn new(root: &'a State, seed: u64) -> Option<Self> {
        let (model, domains) = (root.network.model, &root.store);
        root.network.has_every_variable.then_some(())?;
        let faults = Faults::new(model, root.network.cost.as_ref().map_or(&[], |cost| &cost.terms), domains)?;
        let (resting, random) = (vec![0; model.vars().len()], fastrand::Rng::with_seed(seed));
        let mut repair = Self {
            domains,
            faults,
            resting,
            steps: 0,
            constant_cost: root.network.cost.as_ref().map_or(0, |cost| cost.constant),
            random,
            work: 0,
        };
        // All start at their least value, which is therefore vacant only for the last.
        for var in model.vars() {
            let (first, (min, max)) = (repair.any_value(var), domains.bounds(var));
            let next = |&value: &Value| Some(if value == max { min } else { domains.next_value(var, value + 1) });
            let mut values = std::iter::successors(Some(first), next).take(domains.size(var).min(FIRST_TRIES) as usize);
            let value = values.find(|&value| repair.faults.is_vacant(var, value));
            repair.faults.set_value(var, value.unwrap_or(first));
        }
        Some(repair)
    }

    /// Looks for a cost below `best`, starting from these values if there are any.
    pub fn aim_below(&mut self, best: Value, values: &[Value]) {
        values.iter().enumerate().for_each(|(var, &value)| self.faults.set_value(IntVar::from_index(var), value));
        self.faults.limit_cost(best - 1 - self.constant_cost);
    }

    /// Searches for about this much work, or until it has a solution.
    pub fn run(&mut self, work: u64) -> Option<&[Value]> {
        let last_work = self.work + work;
        while let Some(&row) = self.random.choice(&self.faults.broken) {
            if self.work >= last_work {
                return None;
            }
            self.step(row);
        }
        // Whoever gets a solution checks it, which takes a pass over the model.
        self.work += 32 * (self.faults.values.len() + self.faults.rows.len()) as u64;
        Some(&self.faults.values)
    }

    fn step(&mut self, row: usize) {
        let (source, excess) = (self.faults.rows[row].source, self.faults.rows[row].excess);
        let culprit = self.culprit(source);
        let (mut best, mut least_rise) = (None, f64::INFINITY);
        self.steps += 1;
        // One variable has only so many moves.
        let candidates = culprit.map_or(CANDIDATES, |(_, var)| self.domains.size(var).min(CANDIDATES as u64) as usize);
        for number in 0..candidates {
            let Some((factor, var)) = culprit.or_else(|| self.any_term(source)) else { break };
            // The first moves aim to mend the row outright.
            let aims = factor != 0 && number < CANDIDATES / 4;
            let value = if aims { self.mending_value(var, factor, excess) } else { self.other_value(var) };
            self.work += 8;
            if let Some(candidate) = self.allowed_move(var, value) {
                let rise = self.rise(candidate);
                if rise < least_rise {
                    (best, least_rise) = (Some(candidate), rise);
                }
            }
        }
        if least_rise >= 0.0 {
            self.faults.insist();
        }
        self.work += 16 + self.faults.broken.len() as u64;
        if let Some((first, second)) = best.filter(|_| least_rise <= 0.0) {
            for (var, value) in [first].into_iter().chain(second) {
                self.faults.set_value(var, value);
                self.resting[var.index()] = self.steps + self.random.u64(1..=REST);
            }
        }
    }

    /// One of the variables on a seat, with the factor 0.
    fn culprit(&mut self, source: Source) -> Option<(Value, IntVar)> {
        let Source::Seat(items, value) = source else { return None };
        let (before, after) = items.split_at(self.random.usize(..items.len()));
        self.work += items.len() as u64 / 2;
        let mut vars =
            after.iter().chain(before).filter(|item| self.faults.values[item.var.index()] + item.offset == value);
        vars.find(|item| !self.domains.is_fixed(item.var)).map(|item| (0, item.var))
    }

    fn any_term(&mut self, source: Source) -> Option<(Value, IntVar)> {
        let Source::Sum(terms) = source else { return None };
        self.random.choice(terms).copied()
    }

    fn any_value(&mut self, var: IntVar) -> Value {
        let (min, max) = self.domains.bounds(var);
        self.domains.next_value(var, self.random.i64(min..=max))
    }

    fn other_value(&mut self, var: IntVar) -> Value {
        let (min, max) = self.domains.bounds(var);
        if max - min == 1 { min + max - self.faults.values[var.index()] } else { self.any_value(var) }
    }

    /// The value that takes as much as it can of `excess` from a sum.
    fn mending_value(&self, var: IntVar, factor: Value, excess: Value) -> Value {
        let distance = excess.unsigned_abs().div_ceil(factor.unsigned_abs()) as Value;
        let (min, max) = self.domains.bounds(var);
        let ideal = self.faults.values[var.index()].saturating_sub(distance * excess.signum() * factor.signum());
        self.domains.next_value(var, ideal.clamp(min, max))
    }

    fn allowed_move(&self, var: IntVar, value: Value) -> Option<Move> {
        let is_resting = |var: IntVar| self.resting[var.index()] > self.steps;
        let other = self.faults.exchange(var, value).filter(|&(other, value)| self.domains.contains(other, value));
        let is_barred = value == self.faults.values[var.index()]
            || is_resting(var)
            || other.is_some_and(|other| is_resting(other.0));
        (!is_barred).then_some(((var, value), other))
    }

    /// How much a move would add to the weighted faults.
    fn rise(&mut self, ((var, value), other): Move) -> f64 {
        let old = self.faults.values[var.index()];
        let mut rise = self.faults.try_value(var, value);
        self.work += 3 * self.faults.degree(var) as u64;
        if let Some((var, value)) = other {
            let old = self.faults.values[var.index()];
            rise += self.faults.try_value(var, value);
            self.faults.try_value(var, old);
            self.work += 3 * self.faults.degree(var) as u64;
        }
        self.faults.try_value(var, old);
        rise
    }
}
