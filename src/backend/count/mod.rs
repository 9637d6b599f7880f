//! Counting the answers of any model without visiting them, and drawing one uniformly.
//!
//! A model is cut into [parts](part) that share no variable. Each is counted by whichever tactic finishes first: a
//! [sweep], elimination [modulo 2](parity), a search for exact [covers](cover), or a search of [components].

mod attempt;
mod components;
mod cover;
mod draw;
mod elimination;
mod parity;
mod part;
mod sweep;
mod tactic;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::Zero;

use self::attempt::Attempt;
use self::cover::is_tiling;
use self::parity::Parity;
pub(crate) use self::parity::settle_parity;
use self::part::{Part, Parts};
pub(crate) use self::tactic::Progress;
use self::tactic::Tactic;
use crate::model::{Domains, Model};
use crate::search::{Control, Ending, Failure, Method, Scope, Tally, Task, TaskKind};

/// The work that stands for one conflict of a control's effort.
const WORK_PER_CONFLICT: u64 = 1 << 13;
/// The work between two reports of progress, which is about 50 ms.
const SPELL: u64 = 1 << 25;
/// The steps of the progress bar, which are the backtracker's too, since the two take turns.
const BAR: u64 = 1_000_000;
/// The work that each of several parts gets before it is left to a race.
const GLANCE: u64 = 1 << 21;
/// A tiling gets several seconds, since the counter searches the same tree as the others would, far faster.
const TILING_LEAD: u64 = 1 << 32;
/// What cutting a model into parts takes, for each variable and each condition.
const BYTES_EACH: usize = 128;

/// The counter. It derives a dynamic program from the constraints, and so does not visit the solutions one by one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counter;

impl Method<Model> for Counter {
    fn scope(&self) -> Scope {
        Scope::new(
            "counter",
            "counting by merged states and components, without visiting solutions",
            &[TaskKind::Count],
        )
    }

    fn run(&self, model: &Model, task: Task, control: &Control) -> Result<Ending, Failure> {
        let Task::Count(_, census) = task else { return Err(Failure::Declined) };
        model.validate()?;
        match Counting::new(model, control).finish(control) {
            Progress::Counted(count) => census.record(Tally::exact(count)),
            Progress::Paused => Ok(Ending::Stopped),
            Progress::GaveUp => Err(Failure::Refused("the counter's states would not fit in memory".into())),
        }
    }
}

impl Counter {
    /// For a valid model that comes apart or suits the counter best: the product of the quick counts, and the rest.
    pub(crate) fn separate(model: &Model, control: &Control) -> Option<(BigUint, Vec<Model>)> {
        let Counting { waiting, mut factors, .. } = Counting::new(model, control);
        let mut hard = Vec::new();
        let is_worth_it = |parts: &Vec<Arc<Part>>| {
            parts.len() != 1 || is_tiling(&parts[0]) || Parity::of_whole(&parts[0], control).is_some()
        };
        for part in waiting.filter(is_worth_it)?.into_iter().rev() {
            let work = if is_tiling(&part) { TILING_LEAD } else { GLANCE };
            match Attempt::new(part.clone()).advance(work.min(allowance(control)), control) {
                Progress::Counted(count) if count.is_zero() => return Some((count, Vec::new())),
                Progress::Counted(count) => factors.push(count),
                // Each part's model has every variable.
                _ if control.stopped() || !control.affords(BYTES_EACH * model.vars().len() * hard.len()) => {
                    return None;
                }
                Progress::Paused | Progress::GaveUp => hard.push(part),
            }
        }
        Some((product(factors), hard.iter().map(|part| part.to_model()).collect()))
    }

    /// The effort in which a count that took this much work is sure to finish again.
    pub(crate) fn effort_of(work: u64) -> u64 {
        2 * (work + GLANCE) / WORK_PER_CONFLICT
    }
}

/// Multiplying as a tree keeps a million factors from taking quadratic time.
fn product(factors: Vec<BigUint>) -> BigUint {
    factors.into_iter().tree_reduce(|a, b| a * b).unwrap_or(1_u8.into())
}

/// A count of a valid model that is under way. Work is in the backtracker's steps.
pub(crate) struct Counting<'a> {
    /// The parts not yet begun, the smallest last, or `None` if the model could not be cut up.
    waiting: Option<Vec<Arc<Part<'a>>>>,
    current: Option<Attempt<'a>>,
    factors: Vec<BigUint>,
    /// The work on the parts that are done.
    earlier: u64,
}

/// The parts of a model. The error is `Exhausted` if it plainly has no solution.
fn parts_of<'a>(model: &'a Model, control: &Control) -> Result<Parts<'a>, Ending> {
    if !control.affords(BYTES_EACH * (model.vars().len() + model.clauses().len() + model.constraints().len())) {
        return Err(Ending::Stopped);
    }
    Parts::new(model, Domains::new(model, 1), control)
}

/// The work that a control allows.
fn allowance(control: &Control) -> u64 {
    control.effort().map_or(u64::MAX, |conflicts| conflicts.saturating_mul(WORK_PER_CONFLICT))
}

impl<'a> Counting<'a> {
    pub fn new(model: &'a Model, control: &Control) -> Self {
        let (waiting, factors) = match parts_of(model, control) {
            Ok(Parts { domains, free, parts }) => {
                let sizes = free.into_iter().map(|var| domains[var.index()].size()).dedup_with_count();
                let factors = sizes.map(|(times, size)| BigUint::from(size).pow(times as u32)).collect();
                (Some(parts.into_iter().rev().collect()), factors)
            }
            Err(ending) => ((ending == Ending::Exhausted).then(Vec::new), vec![BigUint::ZERO]),
        };
        Self { waiting, current: None, factors, earlier: 0 }
    }

    /// Goes on until [`Counting::spent`] is about this much.
    pub fn advance(&mut self, until: u64, control: &Control) -> Progress {
        let Some(waiting) = &mut self.waiting else {
            return if control.stopped() { Progress::Paused } else { Progress::GaveUp };
        };
        while let Some(mut attempt) = self.current.take().or_else(|| waiting.pop().map(Attempt::new)) {
            match attempt.advance(until.saturating_sub(self.earlier), control) {
                Progress::Counted(count) if count.is_zero() => return Progress::Counted(count),
                Progress::Counted(count) => self.factors.push(count),
                unfinished => {
                    self.current = Some(attempt);
                    return unfinished;
                }
            }
            self.earlier += attempt.spent();
        }
        Progress::Counted(product(self.factors.clone()))
    }

    /// Goes on for as long as the control allows.
    fn finish(&mut self, control: &Control) -> Progress {
        loop {
            match self.advance(allowance(control).min(self.spent() + SPELL), control) {
                Progress::Paused if self.spent() < allowance(control) && !control.stopped() => self.report(control),
                ended => return ended,
            }
        }
    }

    pub fn spent(&self) -> u64 {
        self.earlier + self.current.as_ref().map_or(0, Attempt::spent)
    }

    /// The work that is left, if it can be guessed. The parts that wait are taken to be like the current one.
    pub fn forecast(&self) -> Option<f64> {
        let (current, waiting) = (self.current.as_ref()?, self.waiting.as_ref()?.len() as f64);
        current.forecast().map(|left| left + waiting * (left + current.spent() as f64))
    }

    /// Sets the progress bar by the forecast.
    pub fn report(&self, control: &Control) {
        if let Some(left) = self.forecast() {
            control.monitor().begin(BAR);
            control.monitor().advance((BAR as f64 * self.spent() as f64 / (self.spent() as f64 + left + 1.0)) as u64);
        }
    }
}
