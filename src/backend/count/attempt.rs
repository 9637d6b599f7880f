//! Counting one part, by tactics that take turns. The better a tactic's prospects, the more of the work it gets.

use std::sync::Arc;

use num_bigint::BigUint;

use super::components::Components;
use super::cover::cover;
use super::parity::Parity;
use super::part::{Condition, Part};
use super::sweep::{Plan, Sweep};
use super::tactic::{Progress, Tactic};
use crate::search::Control;

/// The shortest turn. Later ones are a share of all the work so far.
const SHORTEST_TURN: u64 = 1 << 20;
const TURN_SHARE: u64 = 8;
/// Totals of about 0.1 s, 20 s and an hour, and the weights of the tactics that are forecast to take no longer.
const PROSPECTS: [(f64, f64); 3] = [(5e7, 256.0), (1e10, 8.0), (2e12, 0.25)];
const HOPELESS: f64 = 1.0 / 64.0;
/// The work of setting a tactic up, for each variable of each rule.
const SETTING_UP: u64 = 512;

type Make<'a> = fn(&Arc<Part<'a>>, &Control) -> Option<Box<dyn Tactic + 'a>>;

pub(super) struct Attempt<'a> {
    part: Arc<Part<'a>>,
    entries: Vec<Entry<'a>>,
    spent: u64,
}

struct Entry<'a> {
    make: Make<'a>,
    tactic: Option<Box<dyn Tactic + 'a>>,
    /// Its weight while it has no forecast.
    weight: f64,
    /// How many times too short its forecasts may be, if it makes any.
    caution: Option<f64>,
}

impl Entry<'_> {
    fn forecast(&self) -> Option<f64> {
        self.tactic.as_ref()?.forecast()
    }

    fn spent(&self) -> u64 {
        self.tactic.as_ref().map_or(0, |tactic| tactic.spent())
    }

    /// Its whole work at worst, if it is forecast to finish soon.
    fn promise(&self) -> Option<f64> {
        let left = self.forecast().filter(|&left| left <= PROSPECTS[1].0)?;
        Some(self.caution? * (self.spent() as f64 + left))
    }

    /// The entry with the least is next. `best` is the least promise of all.
    fn due(&self, setting_up: u64, best: Option<f64>) -> f64 {
        let prospect = |left: f64| PROSPECTS.iter().find(|&&(most, _)| self.spent() as f64 + left <= most);
        let weight = self.forecast().map_or(self.weight, |left| prospect(left).map_or(HOPELESS, |&(_, weight)| weight));
        let is_outbid = self.caution.is_some() && best.is_some() && self.promise() != best;
        (self.spent() + setting_up) as f64 / if is_outbid { weight.min(1.0) } else { weight }
    }
}

impl<'a> Attempt<'a> {
    pub fn new(part: Arc<Part<'a>>) -> Self {
        // An encoding hides the shape of other constraints, so that its components are seldom the best way.
        let is_clausal = part.rules.iter().all(|rule| matches!(rule.condition, Condition::Clause(_)));
        let (sweep, components) = if is_clausal { (9.0, 8.0) } else { (16.0, 0.125) };
        let entry = |make: Make<'a>, weight, caution| Entry { make, tactic: None, weight, caution };
        let entries = vec![
            entry(by_parity, f64::MAX, None),
            entry(|part, control| Some(Box::new(Sweep::new(part.clone(), control))), sweep, Some(8.0)),
            entry(|part, _| cover(part), 4.0, Some(1.0)),
            entry(|part, control| Components::boxed(part, control), components, None),
        ];
        Self { part, entries, spent: 0 }
    }

    /// The plan of the tactic that finished, if it has one.
    pub fn winner(&self) -> Option<Arc<Plan>> {
        self.entries.first()?.tactic.as_ref()?.plan()
    }
}

fn by_parity<'a>(part: &Arc<Part<'a>>, control: &Control) -> Option<Box<dyn Tactic + 'a>> {
    let parity = Parity::of_whole(part, control)?;
    Some(Box::new(BigUint::from(parity.is_solvable) << parity.dimension()))
}

impl Tactic for Attempt<'_> {
    fn advance(&mut self, until: u64, control: &Control) -> Progress {
        let setting_up = SHORTEST_TURN + SETTING_UP * self.part.size();
        while self.spent < until && !control.stopped() {
            let best = self.entries.iter().filter_map(Entry::promise).reduce(f64::min);
            self.entries.sort_by(|a, b| a.due(setting_up, best).total_cmp(&b.due(setting_up, best)));
            let Some(entry) = self.entries.first_mut() else { return Progress::GaveUp };
            let before = entry.spent();
            entry.tactic = entry.tactic.take().or_else(|| (entry.make)(&self.part, control));
            let turn = SHORTEST_TURN.max(self.spent / TURN_SHARE).min(until - self.spent);
            let progress = entry.tactic.as_mut().map_or(Progress::GaveUp, |tactic| {
                let progress = tactic.advance(tactic.spent() + turn, control);
                self.spent += tactic.spent() - before;
                progress
            });
            match progress {
                Progress::Counted(_) => return progress,
                Progress::GaveUp => drop(self.entries.remove(0)),
                Progress::Paused => {}
            }
        }
        Progress::Paused
    }

    fn spent(&self) -> u64 {
        self.spent
    }

    fn forecast(&self) -> Option<f64> {
        let best = self.entries.iter().filter_map(Entry::forecast).reduce(f64::min)?;
        // One tactic's long forecast says nothing of another that has none and is favoured.
        let is_rivalled = self.entries.iter().any(|entry| entry.weight > 1.0 && entry.forecast().is_none());
        (best <= PROSPECTS[1].0 || !is_rivalled).then_some(best)
    }
}
