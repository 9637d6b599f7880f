//! A sweep that keeps every layer: an AND/OR decision diagram (Dechter and Mateescu, 2007).
//!
//! Where the unread variables come apart, each piece is counted once for each state of its own rules. Where variables
//! are hidden, a state is the set of keys that their values could have led to, so that each answer takes one path.

use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::Zero;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::gauge::Gauge;
use super::plan::Plan;
use crate::backend::count::draw::below;
use crate::backend::count::tactic::{Progress, Tactic};
use crate::model::{IntVar, Role, Value};
use crate::search::{Control, Stat};

/// The work of making an arc and of counting along it.
const ARC: u64 = 40;
/// The work between two looks at the control and the memory.
const BATCH: u64 = 1 << 19;
/// No arc or state takes more bytes than this for each step of its work.
const BYTES_PER_STEP: u64 = 1;

/// Keys end to end, in order.
type Keys = SmallVec<[u64; 2]>;

pub(in crate::backend::count) struct Diagram {
    plan: Arc<Plan>,
    /// Whether only the values of answer variables tell paths apart.
    is_projected: bool,
    levels: Vec<Level>,
    /// The levels before this have all their arcs.
    built: usize,
    /// The levels from this on have their counts.
    counted: usize,
    gauge: Gauge,
}

/// The nodes of one step.
#[derive(Default)]
struct Level {
    states: IndexSet<Keys, FxBuildHasher>,
    /// Where the arcs of each node end.
    ends: Vec<usize>,
    values: Vec<Value>,
    /// For each arc, a node for each child of the step.
    targets: Vec<u32>,
    /// The completions of each node.
    counts: Vec<BigUint>,
}

impl Diagram {
    pub fn new(plan: Arc<Plan>) -> Self {
        let mut levels = plan.steps.iter().map(|_| Level::default()).collect_vec();
        levels[0].states.insert(SmallVec::from_elem(0, plan.words));
        let is_projected = plan.steps.iter().any(|step| step.role == Role::Hidden);
        debug_assert!(!is_projected || !plan.has_forks(), "a set of keys is no product of its pieces");
        Self { counted: levels.len(), plan, is_projected, levels, built: 0, gauge: Gauge::default() }
    }

    /// Makes the arcs of the next node, or ends the level.
    fn build(&mut self) -> Option<()> {
        let (step, words) = (&self.plan.steps[self.built], self.plan.words);
        let (level, later) = self.levels[self.built..].split_first_mut()?;
        let Some(keys) = level.states.get_index(level.ends.len()) else {
            level.states = IndexSet::default();
            self.built += 1;
            later.first().inspect(|next| self.gauge.observe(&self.plan, self.built, next.states.len()));
            return Some(());
        };
        let is_told_apart = !self.is_projected || step.role == Role::Answer;
        let mut moves = Vec::<(Value, Keys)>::new();
        for key in keys.chunks(words) {
            self.gauge.spent += step.moves(key, &mut Keys::from_elem(0, words), |value, next| {
                let touched = step.touched.iter().chain(std::iter::repeat(&0));
                let whole = key.iter().zip(touched).zip(next).map(|((old, touched), new)| old & !touched | *new);
                moves.push((if is_told_apart { value } else { 0 }, whole.collect()));
            })?;
        }
        self.gauge.spent += ARC * (1 + moves.len() as u64);
        self.gauge.states += 1;
        if self.is_projected {
            moves.sort_unstable();
            moves.dedup();
        }
        for arc in moves.chunk_by(|a, b| a.0 == b.0) {
            level.values.push(arc[0].0);
            for &child in &step.children {
                let own = || self.plan.steps[child].entering.iter().chain(std::iter::repeat(&0));
                let keys = arc.iter().flat_map(|(_, key)| key.iter().zip(own()).map(|(word, own)| word & own));
                level.targets.push(later[child - self.built - 1].states.insert_full(keys.collect()).0 as u32);
            }
        }
        level.ends.push(level.values.len());
        Some(())
    }

    /// Counts the next node, from the last level back.
    fn count(&mut self) {
        let step = self.counted - 1;
        let node = self.levels[step].counts.len();
        if node == self.levels[step].ends.len() {
            return self.counted = step;
        }
        let mut count = BigUint::ZERO;
        for arc in self.arcs(step, node) {
            match self.targets(step, arc).exactly_one() {
                Ok((child, target)) => count += &self.levels[child].counts[target],
                Err(_) => count += self.weight(step, arc),
            }
        }
        self.gauge.spent += (1 + self.arcs(step, node).len() as u64) * (1 + count.bits() / 8);
        self.levels[step].counts.push(count);
    }

    fn arcs(&self, step: usize, node: usize) -> std::ops::Range<usize> {
        let ends = &self.levels[step].ends;
        node.checked_sub(1).map_or(0, |previous| ends[previous])..ends[node]
    }

    /// The step and the node of each piece that an arc leaves.
    fn targets(&self, step: usize, arc: usize) -> impl Iterator<Item = (usize, usize)> {
        let children = &self.plan.steps[step].children;
        let targets = &self.levels[step].targets[arc * children.len()..];
        children.iter().zip(targets).map(|(&child, &target)| (child, target as usize))
    }

    fn weight(&self, step: usize, arc: usize) -> BigUint {
        self.targets(step, arc).map(|(child, target)| &self.levels[child].counts[target]).product()
    }

    /// Gives each answer variable its value in a solution drawn uniformly. The count must be done, and not 0.
    pub fn draw(&self, random: &mut fastrand::Rng, mut set: impl FnMut(IntVar, Value)) {
        let mut pending = vec![(0, 0)];
        while let Some((step, node)) = pending.pop() {
            let mut ticket = below(&self.levels[step].counts[node], random);
            for arc in self.arcs(step, node) {
                let weight = self.weight(step, arc);
                if ticket < weight {
                    set(self.plan.steps[step].var, self.levels[step].values[arc]);
                    pending.extend(self.targets(step, arc));
                    break;
                }
                ticket -= weight;
            }
        }
    }

    /// The values that each variable has in some solution, where paths tell them apart. The count must be done.
    pub fn supports(&self) -> Vec<(IntVar, Vec<Value>)> {
        let mut is_used = self.levels.iter().map(|level| vec![false; level.counts.len()]).collect_vec();
        is_used[0][0] = true;
        let mut supports = Vec::new();
        for (step, level) in self.levels.iter().enumerate() {
            let mut values = rustc_hash::FxHashSet::default();
            let nodes = std::mem::take(&mut is_used[step]).into_iter().positions(|is_used| is_used);
            for arc in nodes.flat_map(|node| self.arcs(step, node)) {
                if self.targets(step, arc).all(|(child, target)| !self.levels[child].counts[target].is_zero()) {
                    values.insert(level.values[arc]);
                    self.targets(step, arc).for_each(|(child, target)| is_used[child][target] = true);
                }
            }
            if !self.is_projected || self.plan.steps[step].role == Role::Answer {
                supports.push((self.plan.steps[step].var, values.into_iter().collect()));
            }
        }
        supports
    }
}

impl Tactic for Diagram {
    fn advance(&mut self, until: u64, control: &Control) -> Progress {
        while self.gauge.spent < until && !control.stopped() {
            if !control.affords((self.gauge.spent * BYTES_PER_STEP) as usize) {
                return Progress::GaveUp;
            }
            let (pause, before) = (until.min(self.gauge.spent + BATCH), self.gauge.states);
            while self.gauge.spent < pause && self.counted > 0 {
                if self.built == self.levels.len() {
                    self.count();
                } else if self.build().is_none() {
                    return Progress::GaveUp;
                }
            }
            control.monitor().add(Stat::Nodes, self.gauge.states - before);
            if self.counted == 0 {
                return Progress::Counted(self.levels[0].counts[0].clone());
            }
        }
        Progress::Paused
    }

    fn spent(&self) -> u64 {
        self.gauge.spent
    }

    fn forecast(&self) -> Option<f64> {
        Some(self.gauge.forecast(&self.plan, self.built))
    }

    fn plan(&self) -> Option<Arc<Plan>> {
        Some(self.plan.clone())
    }
}
