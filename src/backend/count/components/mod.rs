//! Counting clauses by search: after each branch the formula is cut into components, whose counts are multiplied and
//! cached (Bacchus, Dalmao and Pitassi, 2003), and each conflict teaches a clause (Sang and others, 2004).

mod formula;
mod solver;
mod splitter;

use indexmap::IndexMap;
use num_bigint::BigUint;
use num_traits::{One, Zero};
use rustc_hash::FxBuildHasher;

use self::formula::Formula;
use self::solver::{Literal, Solver};
use self::splitter::{Component, Splitter};
use super::part::Part;
use super::tactic::{Progress, Tactic};
use crate::search::{Control, Stat};

/// The work between two looks at the control and the memory.
const BATCH: u64 = 1 << 20;
/// What an entry of the cache takes besides its key and digits.
const ENTRY_BYTES: usize = 96;
/// The cache is emptied at this size, if memory has not run short before.
const MOST_CACHE_BYTES: usize = 4 << 30;

pub(super) struct Components {
    solver: Solver,
    splitter: Splitter,
    /// The branch of the whole formula, which assumes nothing.
    root: Branch,
    stack: Vec<Frame>,
    cache: IndexMap<Box<[u8]>, BigUint, FxBuildHasher>,
    cache_bytes: usize,
    key: Vec<u8>,
}

/// A component that is being counted, as the sum over the two values of one variable.
struct Frame {
    component: Component,
    key: Box<[u8]>,
    /// The literal of the second branch, until that is taken.
    alternative: Option<Literal>,
    finished: BigUint,
    branch: Branch,
}

#[derive(Default)]
struct Branch {
    /// The product of the counts so far.
    product: BigUint,
    pending: Vec<Component>,
    /// The size of the cache when it began.
    cached: usize,
}

impl Components {
    pub fn boxed(part: &Part, control: &Control) -> Option<Box<dyn Tactic>> {
        let formula = Formula::new(part, control)?;
        let Some(solver) = Solver::new(formula.is_shown.len(), &formula.clauses) else {
            return Some(Box::new(BigUint::ZERO));
        };
        let mut splitter = Splitter::new(formula, control);
        let (root, cache) = (Branch::of(&splitter.whole(), &mut splitter, &solver, 0), IndexMap::default());
        Some(Box::new(Self { solver, splitter, root, stack: Vec::new(), cache, cache_bytes: 0, key: Vec::new() }))
    }

    /// The branch that is being counted.
    fn branch(&mut self) -> &mut Branch {
        self.stack.last_mut().map_or(&mut self.root, |frame| &mut frame.branch)
    }

    /// Starts on a component or ends a branch. Returns false once the whole formula is counted.
    fn step(&mut self) -> bool {
        if let Some(component) = self.branch().pending.pop().filter(|_| !self.branch().product.is_zero()) {
            self.open(component);
        } else if let Some(frame) = self.stack.pop() {
            self.end_branch(frame);
        } else {
            return false;
        }
        true
    }

    fn open(&mut self, component: Component) {
        self.key.clear();
        component.write_key(&mut self.key);
        if let Some(count) = self.cache.get(&self.key[..]) {
            return self.stack.last_mut().map_or(&mut self.root, |frame| &mut frame.branch).product *= count;
        }
        let (key, literal) = (self.key[..].into(), 2 * component.pivot);
        let branch = self.descend(&component, literal ^ 1);
        self.stack.push(Frame { component, key, alternative: Some(literal), finished: BigUint::ZERO, branch });
    }

    fn descend(&mut self, component: &Component, literal: Literal) -> Branch {
        let cached = self.cache.len();
        match self.solver.assume(literal) {
            true => Branch::of(component, &mut self.splitter, &self.solver, cached),
            false => Branch { cached, ..Branch::default() },
        }
    }

    fn end_branch(&mut self, mut frame: Frame) {
        self.solver.retract();
        if frame.branch.product.is_zero() {
            // Where one component has no solution, learnt clauses may have cut solutions from the others.
            let doubtful = self.cache.drain(frame.branch.cached..);
            self.cache_bytes -= doubtful.map(|(key, count)| entry_bytes(&key, &count)).sum::<usize>();
        }
        frame.finished += &frame.branch.product;
        // With no shown variable, a component counts once however many solutions it has.
        let is_settled = !self.splitter.is_shown[frame.component.pivot as usize] && frame.finished.is_one();
        if let Some(literal) = frame.alternative.take().filter(|_| !is_settled) {
            frame.branch = self.descend(&frame.component, literal);
            return self.stack.push(frame);
        }
        self.branch().product *= &frame.finished;
        self.cache_bytes += entry_bytes(&frame.key, &frame.finished);
        self.cache.insert(frame.key, frame.finished);
    }

    /// Empties the cache if it is too large, and returns whether there is then room to go on.
    fn make_room(&mut self, control: &Control) -> bool {
        let stack_bytes = self.stack.iter().map(|frame| 2 * frame.component.bytes()).sum::<usize>();
        if self.cache_bytes > MOST_CACHE_BYTES || !control.affords(self.cache_bytes + stack_bytes) {
            (self.cache, self.cache_bytes) = (IndexMap::default(), 0);
            self.stack.iter_mut().for_each(|frame| frame.branch.cached = 0);
            return control.affords(stack_bytes);
        }
        true
    }
}

impl Branch {
    fn of(component: &Component, splitter: &mut Splitter, solver: &Solver, cached: usize) -> Self {
        let (pending, free) = splitter.split(component, solver);
        Self { product: BigUint::one() << free, pending, cached }
    }
}

fn entry_bytes(key: &[u8], count: &BigUint) -> usize {
    ENTRY_BYTES + key.len() + count.bits() as usize / 8
}

impl Tactic for Components {
    fn advance(&mut self, until: u64, control: &Control) -> Progress {
        while self.spent() < until && !control.stopped() {
            let (pause, mut steps, mut is_open) = (until.min(self.spent() + BATCH), 0, true);
            while is_open && self.spent() < pause {
                is_open = self.step();
                steps += 1;
            }
            control.monitor().add(Stat::Nodes, steps);
            if !is_open {
                return Progress::Counted(self.root.product.clone());
            }
            if !self.make_room(control) {
                return Progress::GaveUp;
            }
        }
        Progress::Paused
    }

    fn spent(&self) -> u64 {
        self.splitter.work + self.solver.work
    }

    fn forecast(&self) -> Option<f64> {
        None
    }
}
