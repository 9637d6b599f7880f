//! Which variable to branch on, and which of its values to try first.

use crate::backend::backtrack::state::State;
use crate::model::propagation::Store;
use crate::model::{IntVar, Lit, Role, Value};

/// Each conflict counts this much more than the one before, so that old ones fade.
const GROWTH: f32 = 1.001;
/// One descent looks at about this many variables in all, which matters only in huge models.
const LOOKS_PER_DESCENT: usize = 1 << 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VarOrder {
    /// The fewest values for the weight of the conflicts that it has been in.
    DomWdeg,
    /// The answer variable with the fewest values.
    FirstFail,
    /// The answer variables in the order that they were made.
    InputOrder,
    /// As `FirstFail`, unless a value that is needed has as few places.
    Scarcest,
    /// A variable that is not whole in the linear relaxation, which is solved at each node.
    Relaxed,
}

impl VarOrder {
    /// The orders that make sense for a problem.
    pub fn all(state: &State) -> impl Iterator<Item = Self> + use<> {
        let scarcest = (!state.problem.covers.is_empty()).then_some(Self::Scarcest);
        let relaxed = state.relaxation.is_some().then_some(Self::Relaxed);
        [Self::DomWdeg, Self::FirstFail, Self::InputOrder].into_iter().chain(scarcest).chain(relaxed)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueOrder {
    /// The least, or the greatest if that lowers the cost.
    Greedy,
    /// Any.
    Random,
    /// Mostly the value in the best answer so far.
    Guided,
}

#[derive(Clone)]
pub struct Brancher {
    pub order: VarOrder,
    pub values: ValueOrder,
    /// The variables to fix, with the hidden ones last. Those before `settled` are fixed.
    vars: Vec<IntVar>,
    visible: usize,
    pub settled: usize,
    /// Whether each variable of the model is among the first `visible`.
    is_visible: Vec<bool>,
    weights: Vec<f32>,
    increment: f32,
    prefers_high: Vec<bool>,
    /// Every variable's value in the best answer so far.
    guide: Vec<Value>,
    random: fastrand::Rng,
}

impl Brancher {
    /// A brancher over every variable.
    pub fn new(state: &State) -> Self {
        let problem = state.problem;
        let mut weights =
            Vec::from_iter(state.store.vars().map(|var| problem.occurrences[var.index()].len() as f32 + 0.01));
        problem.members.iter().flat_map(|member| &member.scope).for_each(|var| weights[var.index()] += 1.0);
        let mut prefers_high = vec![false; problem.model.vars().len()];
        for &(coefficient, var) in problem.cost.iter().flat_map(|cost| &cost.terms) {
            prefers_high[var.index()] = coefficient < 0;
        }
        let mut brancher = Self {
            order: VarOrder::DomWdeg,
            values: ValueOrder::Greedy,
            vars: Vec::new(),
            visible: 0,
            settled: 0,
            is_visible: vec![false; prefers_high.len()],
            weights,
            increment: 1.0,
            prefers_high,
            guide: Vec::new(),
            random: fastrand::Rng::with_seed(0),
        };
        brancher.focus(state, problem.model.vars());
        brancher
    }

    /// Branches on just these variables from now on.
    pub fn focus(&mut self, state: &State, vars: impl Iterator<Item = IntVar>) {
        let is_hidden = |var: &IntVar| state.problem.model.role(*var) == Role::Hidden;
        self.vars.drain(..).for_each(|var| self.is_visible[var.index()] = false);
        self.vars.extend(vars.filter(|&var| !state.store.is_fixed(var)));
        self.vars.sort_by_key(is_hidden);
        self.visible = self.vars.partition_point(|var| !is_hidden(var));
        self.vars[..self.visible].iter().for_each(|var| self.is_visible[var.index()] = true);
        self.settled = 0;
    }

    pub fn reseed(&mut self, seed: u64) {
        self.random.seed(seed);
    }

    /// Prefers the values of this assignment from now on.
    pub fn follow(&mut self, guide: &[Value]) {
        guide.clone_into(&mut self.guide);
        self.values = ValueOrder::Guided;
    }

    /// Adds weight to the variables of the constraint that has just failed.
    #[inline]
    pub fn bump_weights(&mut self, state: &mut State) {
        if self.order != VarOrder::DomWdeg {
            return;
        }
        state.take_conflict(|var| self.weights[var.index()] += self.increment);
        self.increment *= GROWTH;
        if self.increment > 1e12 {
            self.weights.iter_mut().for_each(|weight| *weight = (*weight / self.increment).max(1e-12));
            self.increment = 1.0;
        }
    }

    /// The branch to take first and the number of ways that it is one of, or `None` if every variable is fixed.
    /// It is on a hidden variable only if all the others are fixed.
    #[inline]
    pub fn pick(&mut self, state: &mut State) -> Option<(Lit, u64)> {
        if let (VarOrder::Relaxed, Some(relaxation)) = (self.order, &state.relaxation)
            && let Some(lit) = relaxation.branch(&state.store, |var| self.is_visible[var.index()])
        {
            let is_against = match self.values {
                ValueOrder::Greedy => false,
                ValueOrder::Random => self.random.usize(..self.visible) < 4,
                ValueOrder::Guided => !self.guide.is_empty() && !lit.holds(&self.guide) && self.random.u8(..) < 64,
            };
            return Some((if is_against { !lit } else { lit }, 2));
        }
        let var = self.best_before(self.visible, state).or_else(|| self.best_before(self.vars.len(), state))?;
        let ways = if state.store.has_bitset(var) { state.store.size(var) } else { 2 };
        let mut best = (self.pick_branch(&state.store, var), ways);
        if self.order == VarOrder::Scarcest {
            for member in state.problem.covers.iter().map(|&member| &state.problem.members[member]) {
                state.work += u64::from(member.cost);
                if let Some((lit, places)) = member.propagator.scarcest_place(&state.store)
                    && places <= best.1
                    && self.is_visible[lit.var.index()]
                {
                    best = (lit, places);
                }
            }
        }
        Some(best)
    }

    #[inline]
    fn best_before(&mut self, end: usize, state: &mut State) -> Option<IntVar> {
        let (store, model) = (&state.store, state.problem.model);
        let mut looks = (LOOKS_PER_DESCENT / self.vars.len().max(1)).max(8);
        let mut best = (f32::INFINITY, None);
        state.work += end.saturating_sub(self.settled).min(looks) as u64;
        for place in self.settled..end {
            let var = self.vars[place];
            if store.is_fixed(var) {
                self.vars.swap(place, self.settled);
                self.settled += 1;
                continue;
            }
            let score = match self.order {
                VarOrder::DomWdeg => store.size(var) as f32 / self.weights[var.index()],
                _ if model.role(var) != Role::Answer => 1e20 * (store.size(var) as f32).min(1e9),
                VarOrder::FirstFail | VarOrder::Scarcest | VarOrder::Relaxed => store.size(var) as f32,
                VarOrder::InputOrder => 0.0,
            };
            if (score, Some(var)) < best {
                best = (score, Some(var));
            }
            looks -= 1;
            if looks == 0 {
                break;
            }
        }
        best.1
    }

    /// The branch to take first: one value, or half of a domain that has no bitset.
    #[inline]
    fn pick_branch(&mut self, store: &Store, var: IntVar) -> Lit {
        let (min, max) = store.bounds(var);
        let greedy = if self.prefers_high[var.index()] { max } else { min };
        let value = match (self.values, self.guide.get(var.index())) {
            (ValueOrder::Guided, Some(&value)) if store.contains(var, value) && self.random.u8(..) >= 16 => value,
            (ValueOrder::Greedy | ValueOrder::Guided, _) => greedy,
            (ValueOrder::Random, _) => store.next_value(var, self.random.i64(min..=max)),
        };
        if store.has_bitset(var) {
            return var.is(value);
        }
        let lower = var.at_most(min + (max - min) / 2);
        if lower.admits(value) { lower } else { !lower }
    }
}
