//! Local search: give every variable a value, then keep repairing a broken constraint by the best of some small moves.
//!
//! It proves nothing, but where solutions are plentiful and sums must come out exactly, it finds one long before
//! propagation does. A constraint that stays broken gains weight (Morris's breakout method, 1993).

use itertools::Itertools;

use super::violations::{Source, Violations};
use crate::backend::backtrack::search::{Context, Halt};
use crate::backend::backtrack::state::State;
use crate::model::propagation::Store;
use crate::model::{IntVar, Value};
use crate::search::Flow;

/// The moves that are compared in one step.
const CANDIDATES: usize = 64;
/// A variable that has moved is tabu for up to this many steps.
const TABU_TENURE: u64 = 4;
/// The values that are tried at the start, for all variables together, in search of ones that no other has.
const FIRST_TRIES: u64 = 1 << 26;

/// The work between looks at the control.
const WORK_PER_POLL: u64 = 1 << 17;

/// A variable and its new value, and perhaps another that makes room.
type Move = ((IntVar, Value), Option<(IntVar, Value)>);

#[derive(Clone)]
pub struct LocalSearch<'a> {
    domains: &'a Store,
    violations: Violations<'a>,
    /// The step from which each variable may move again.
    tabu_until: Vec<u64>,
    steps: u64,
    constant_cost: Value,
    /// The cost that it is trying to beat.
    to_beat: Option<Value>,
    random: fastrand::Rng,
    /// Steps taken so far, in the unit of [`State::work`].
    pub work: u64,
}

impl<'a> LocalSearch<'a> {
    /// `None` if the model has a kind of constraint that it cannot repair.
    pub fn new(root: &'a State, seed: u64) -> Option<Self> {
        let (model, domains) = (root.problem.model, &root.store);
        root.problem.has_every_variable.then_some(())?;
        let violations = Violations::new(model, root.problem.cost.as_ref().map_or(&[], |cost| &cost.terms), domains)?;
        let (tabu_until, random) = (vec![0; model.vars().len()], fastrand::Rng::with_seed(seed));
        let mut search = Self {
            domains,
            violations,
            tabu_until,
            steps: 0,
            constant_cost: root.problem.cost.as_ref().map_or(0, |cost| cost.constant),
            to_beat: None,
            random,
            work: 0,
        };
        // All start at their least value, which is therefore vacant only for the last.
        let mut tries = FIRST_TRIES as usize;
        for var in model.vars() {
            let (first, (min, max)) = (search.any_value(var), domains.bounds(var));
            let next = |&value: &Value| Some(if value == max { min } else { domains.next_value(var, value + 1) });
            let values = std::iter::successors(Some(first), next).take(tries.min(domains.size(var) as usize));
            let (tried, value) = values
                .enumerate()
                .find_or_last(|&(_, value)| search.violations.is_vacant(var, value))
                .unwrap_or((0, first));
            tries -= tried;
            search.violations.set_value(var, value);
        }
        Some(search)
    }

    /// Goes on for about this much work, and gives each solution to `found`.
    pub fn run(&mut self, context: &Context, work: u64, mut found: impl FnMut(&[Value]) -> Flow) -> Halt {
        let last_work = self.work + work;
        while self.work < last_work {
            if context.control.stopped() {
                return Halt::Stopped;
            }
            if let Some(best) = context.best_cost().filter(|&best| Some(best) != self.to_beat) {
                for (var, &value) in context.guide().iter().enumerate() {
                    self.violations.set_value(IntVar::from_index(var), value);
                }
                self.violations.limit_cost(best - 1 - self.constant_cost);
                self.to_beat = Some(best);
            }
            let next_poll = last_work.min(self.work + WORK_PER_POLL);
            while self.work < next_poll
                && let Some(&row) = self.random.choice(&self.violations.broken)
            {
                self.step(row);
            }
            if self.violations.broken.is_empty() {
                // Whoever gets a solution checks it, which takes a pass over the model.
                self.work += 32 * (self.violations.values.len() + self.violations.rows.len()) as u64;
                if found(&self.violations.values).is_break() {
                    return Halt::Enough;
                }
            }
        }
        Halt::Paused
    }

    fn step(&mut self, row: usize) {
        let (source, excess) = (self.violations.rows[row].source, self.violations.rows[row].excess);
        let culprit = self.culprit(source);
        let (mut best, mut least_rise) = (None, f64::INFINITY);
        self.steps += 1;
        // One variable has only so many moves.
        let candidates = culprit.map_or(CANDIDATES, |(_, var)| self.domains.size(var).min(CANDIDATES as u64) as usize);
        for number in 0..candidates {
            let Some((factor, var)) = culprit.or_else(|| self.any_term(source)) else { break };
            // The first moves aim to repair the row outright.
            let aims = factor != 0 && number < CANDIDATES / 4;
            let value = if aims { self.repairing_value(var, factor, excess) } else { self.other_value(var) };
            self.work += 8;
            if let Some(candidate) = self.allowed_move(var, value) {
                let rise = self.rise(candidate);
                if rise < least_rise {
                    (best, least_rise) = (Some(candidate), rise);
                }
            }
        }
        if least_rise >= 0.0 {
            self.violations.bump_weights();
        }
        self.work += 16 + self.violations.broken.len() as u64;
        if let Some((first, second)) = best.filter(|_| least_rise <= 0.0) {
            for (var, value) in [first].into_iter().chain(second) {
                self.violations.set_value(var, value);
                self.tabu_until[var.index()] = self.steps + self.random.u64(1..=TABU_TENURE);
            }
        }
    }

    /// One of the variables in a bucket, with the factor 0.
    fn culprit(&mut self, source: Source) -> Option<(Value, IntVar)> {
        let Source::Bucket(items, value) = source else { return None };
        let (before, after) = items.split_at(self.random.usize(..items.len()));
        self.work += items.len() as u64 / 2;
        let mut vars =
            after.iter().chain(before).filter(|item| self.violations.values[item.var.index()] + item.offset == value);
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
        if max - min == 1 { min + max - self.violations.values[var.index()] } else { self.any_value(var) }
    }

    /// The value that takes as much as it can of `excess` from a sum.
    fn repairing_value(&self, var: IntVar, factor: Value, excess: Value) -> Value {
        let distance = excess.unsigned_abs().div_ceil(factor.unsigned_abs()) as Value;
        let (min, max) = self.domains.bounds(var);
        let ideal = self.violations.values[var.index()].saturating_sub(distance * excess.signum() * factor.signum());
        self.domains.next_value(var, ideal.clamp(min, max))
    }

    fn allowed_move(&self, var: IntVar, value: Value) -> Option<Move> {
        let is_tabu = |var: IntVar| self.tabu_until[var.index()] > self.steps;
        let other = self.violations.exchange(var, value).filter(|&(other, value)| self.domains.contains(other, value));
        let is_barred =
            value == self.violations.values[var.index()] || is_tabu(var) || other.is_some_and(|other| is_tabu(other.0));
        (!is_barred).then_some(((var, value), other))
    }

    /// How much a move would add to the weighted violations.
    fn rise(&mut self, ((var, value), other): Move) -> f64 {
        let old = self.violations.values[var.index()];
        let mut rise = self.violations.try_value(var, value);
        self.work += 3 * self.violations.degree(var) as u64;
        if let Some((var, value)) = other {
            let old = self.violations.values[var.index()];
            rise += self.violations.try_value(var, value);
            self.violations.try_value(var, old);
            self.work += 3 * self.violations.degree(var) as u64;
        }
        self.violations.try_value(var, old);
        rise
    }
}
