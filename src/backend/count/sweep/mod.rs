//! The frontier method: read the variables in an order that few rules cross, and count together all the partial
//! solutions that leave those rules in the same states.
//!
//! No formula tells which order is best, since the rules' states depend on each other. So several are started, and
//! judged by the states that they meet.

mod diagram;
mod field;
mod frontier;
mod gauge;
mod layer;
mod order;
mod plan;
mod symmetry;

use std::sync::Arc;

pub(super) use self::diagram::Diagram;
use self::order::Ties;
pub(super) use self::plan::Plan;
use self::plan::{Readers, Shape};
use super::elimination::Elimination;
use super::part::Part;
use super::tactic::{Progress, Tactic};
use crate::search::Control;

/// The work of making a plan, for each variable of each rule.
const PLANNING: u64 = 200;
/// The declared order is given as long as it would take to plan this many others.
const HEAD_START: u64 = 4;
/// The most orders that are started.
const MOST_RACERS: usize = 8;
/// About this many variables of rules are looked at in all in the search for orders.
const ORDER_EFFORT: u64 = 1 << 17;
/// The race is decided once a round costs this share of the winner's forecast, and thinned out well before.
const DECIDING_SHARE: f64 = 1.0 / 32.0;
const THINNING_SHARE: f64 = DECIDING_SHARE / 32.0;
/// A tree is looked for once the best path promises to take this many times as long as a plan.
const TREE_THRESHOLD: f64 = 32.0;

/// A race of orders.
pub(super) struct Sweep<'a> {
    part: Arc<Part<'a>>,
    ties: Ties,
    readers: Readers,
    /// The likeliest winner is first.
    racers: Vec<Box<dyn Tactic>>,
    /// The work that each racer is to have done by the end of the round.
    round: u64,
    stage: Stage,
    spent: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Declared,
    Paths,
    Trees,
}

impl<'a> Sweep<'a> {
    pub fn new(part: Arc<Part<'a>>, control: &Control) -> Self {
        let (ties, round) = (Ties::new(&part), HEAD_START * PLANNING * part.size());
        let mut sweep = Self {
            part,
            ties,
            readers: Readers::default(),
            racers: Vec::new(),
            round,
            stage: Stage::Declared,
            spent: 0,
        };
        sweep.enter(&sweep.ties.declared(), Shape::Path, control);
        sweep
    }

    /// Every plan that it would try, without a race.
    #[cfg(test)]
    pub fn all_racers(part: Arc<Part<'a>>, control: &Control) -> Vec<Box<dyn Tactic>> {
        let mut sweep = Self::new(part, control);
        sweep.enter_paths(control);
        sweep.enter_tree(control);
        sweep.racers
    }

    /// The forecast of the likeliest winner.
    fn best(&self) -> f64 {
        self.racers.first().and_then(|racer| racer.forecast()).unwrap_or(f64::MAX)
    }

    fn enter(&mut self, order: &[u32], shape: Shape, control: &Control) {
        self.spent += PLANNING * self.part.size();
        let Some(plan) = Plan::new(&self.part, order, shape, &mut self.readers, control).map(Arc::new) else { return };
        let keeps_layers = plan.has_forks() || self.part.has_hidden();
        self.racers.push(if keeps_layers { Box::new(Diagram::new(plan)) } else { frontier::sweep(plan) });
    }

    fn enter_paths(&mut self, control: &Control) {
        let effort = ORDER_EFFORT.min((self.best() / PLANNING as f64) as u64 / 16) / self.part.size();
        let variety = if self.part.size() > ORDER_EFFORT { 0 } else { effort.clamp(3, 24) as usize };
        let declared = self.ties.declared();
        let orders = self.ties.candidates(variety).into_iter().filter(|order| *order != declared);
        orders.take((2 + 2 * variety).min(MOST_RACERS - 1)).for_each(|order| self.enter(&order, Shape::Path, control));
    }

    fn enter_tree(&mut self, control: &Control) {
        let scopes = self.part.rules.iter().map(|rule| &rule.scope);
        let fits = !self.part.has_hidden() && self.part.size() <= ORDER_EFFORT;
        let Some(found) = fits.then(|| Elimination::new(self.part.vars.len(), scopes, control)).flatten() else {
            return;
        };
        self.spent += found.work;
        let order = found.core.iter().chain(found.bags.iter().rev().map(|(var, _)| var));
        self.enter(&Vec::from_iter(order.copied()), Shape::Tree, control);
    }

    /// Lets each racer work up to `until`, and returns the count if one finishes.
    fn run(&mut self, until: u64, control: &Control) -> Option<Progress> {
        let mut number = 0;
        while let Some(racer) = self.racers.get_mut(number) {
            let before = racer.spent();
            let progress = racer.advance(until, control);
            self.spent += racer.spent() - before;
            match progress {
                Progress::Counted(_) => {
                    self.racers.swap(0, number);
                    return Some(progress);
                }
                Progress::GaveUp => drop(self.racers.remove(number)),
                Progress::Paused => number += 1,
            }
        }
        let forecast = |racer: &dyn Tactic| racer.forecast().unwrap_or(f64::MAX) as u128;
        self.racers.sort_by_cached_key(|racer| forecast(&**racer));
        None
    }

    /// After a round, brings in more racers or drops some.
    fn judge(&mut self, control: &Control) {
        let (best, planning) = (self.best(), PLANNING * self.part.size());
        let share = (self.round * self.racers.len() as u64) as f64 / best;
        match self.stage {
            Stage::Declared if best <= (MOST_RACERS as u64 * planning) as f64 => self.round *= 2,
            Stage::Declared => {
                self.enter_paths(control);
                (self.stage, self.round) = (Stage::Paths, planning);
            }
            Stage::Paths if best > TREE_THRESHOLD * planning as f64 => {
                self.enter_tree(control);
                self.stage = Stage::Trees;
            }
            Stage::Paths | Stage::Trees => {
                let keep = if share >= THINNING_SHARE { self.racers.len().div_ceil(2) } else { self.racers.len() };
                self.racers.truncate(if share >= DECIDING_SHARE { 1 } else { keep });
                self.round = self.round.saturating_mul(2);
            }
        }
    }
}

impl Tactic for Sweep<'_> {
    fn advance(&mut self, until: u64, control: &Control) -> Progress {
        while self.spent < until && !control.stopped() {
            let least = self.racers.iter().map(|racer| racer.spent()).min();
            match least {
                None if self.stage == Stage::Trees => return Progress::GaveUp,
                Some(least) if least < self.round => {
                    let slice = (until - self.spent).div_ceil(self.racers.len() as u64);
                    if let Some(counted) = self.run(self.round.min(least.saturating_add(slice)), control) {
                        return counted;
                    }
                }
                _ => self.judge(control),
            }
        }
        Progress::Paused
    }

    fn spent(&self) -> u64 {
        self.spent
    }

    fn forecast(&self) -> Option<f64> {
        (self.stage != Stage::Declared && self.racers.iter().all(|racer| racer.spent() > 0)).then(|| self.best())
    }

    fn plan(&self) -> Option<Arc<Plan>> {
        self.racers.first()?.plan()
    }
}
