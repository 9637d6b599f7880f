//! Threads that search one tree between them.

use num_bigint::BigUint;

use super::counter::Counter;
use super::estimator::Estimator;
use super::job::Pool;
use super::{Context, Dfs, Goal, Halt, VarOrder};
use crate::backend::backtrack::pace::SLICE;
use crate::search::Ending;

/// The work that one thread does alone, about half a millisecond, before others are started.
const TINY: u64 = 1 << 18;
/// The work before ways of branching are first compared. They are compared again each time the work has doubled.
const FIRST_ESTIMATE: u64 = 1 << 20;
/// The search does this much work for each unit that goes on comparing.
const WORK_PER_ESTIMATE: u64 = 24;
/// A search starts again in a better order if it has done less than one part in this many.
const BARELY_BEGUN: u64 = 16;
/// A thread has a state for its walk, one for its restarts and rows for local search, and each state has a trail.
const COPIES_PER_THREAD: usize = 8;
/// The steps of the progress bar.
const PROGRESS_STEPS: u64 = 1_000_000;

pub struct ParallelDfs<'a> {
    threads: Vec<Dfs<'a>>,
    /// How many of the threads are in use.
    size: usize,
    pool: Pool,
    /// The estimated part of the tree that has been searched.
    covered: f64,
    /// The work done on the tree, by all the threads together.
    work: u64,
    estimator: Estimator,
    /// The work after which to estimate the tree again.
    next_estimate: u64,
}

impl<'a> ParallelDfs<'a> {
    pub fn new(mut main: Dfs<'a>) -> Self {
        if main.state.relaxation.is_some() {
            main.set_order(VarOrder::Relaxed);
        }
        let estimator = Estimator::new(VarOrder::all(&main.state));
        Self {
            threads: vec![main],
            size: 1,
            pool: Pool::new(Vec::new()),
            covered: 0.0,
            work: 0,
            estimator,
            next_estimate: 0,
        }
    }

    /// The first thread, at the root. The others are dismissed, and will be copies of it.
    pub fn main(&mut self) -> &mut Dfs<'a> {
        self.threads.truncate(1);
        self.size = 1;
        self.threads[0].abandon();
        &mut self.threads[0]
    }

    /// A new thread at the root, which knows what the first has learnt.
    pub fn fork(&self) -> Dfs<'a> {
        let mut copy = self.threads[0].clone();
        copy.abandon();
        (copy.leaves, copy.counter) = (0, Counter::default());
        copy
    }

    /// The threads of the last slice.
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn order(&self) -> VarOrder {
        self.threads[0].brancher.order
    }

    /// The work of the whole tree, if there is an estimate to trust.
    pub fn expected(&self) -> Option<u64> {
        self.estimator.expected()
    }

    /// Starts the search of a new tree.
    pub fn restart(&mut self, context: &Context) {
        (self.work, self.next_estimate) = (0, FIRST_ESTIMATE);
        self.estimator = Estimator::new(VarOrder::all(&self.threads[0].state));
        self.rewind(context);
    }

    fn rewind(&mut self, context: &Context) {
        let main = self.main();
        (main.leaves, main.counter, main.covered) = (0, Counter::default(), 0.0);
        main.restart(context);
        (self.pool, self.covered) = (Pool::new(Vec::new()), 0.0);
        context.control.monitor().begin(PROGRESS_STEPS);
    }

    /// The solutions counted since the start.
    pub fn count(&self) -> BigUint {
        self.threads.iter().map(|thread| thread.counter.total()).sum()
    }

    fn leaves(&self) -> u64 {
        self.threads.iter().map(|thread| thread.leaves).sum()
    }

    /// Searches to the end.
    pub fn finish(&mut self, context: &Context) -> Ending {
        self.advance(context, u64::MAX).ending().unwrap_or(Ending::Stopped)
    }

    /// Searches on, for about this much work by each thread.
    pub fn advance(&mut self, context: &Context, mut work: u64) -> Halt {
        loop {
            if self.work >= self.next_estimate
                && let Err(halt) = self.choose_order(context)
            {
                return halt;
            }
            if self.work >= TINY {
                self.resize(context.ask_for_threads(self.expected(), self.leaves()), context);
            }
            let slice = work.min((self.work / self.size as u64).clamp(TINY, SLICE));
            let halt = self.slice(context, slice);
            self.record(context, slice);
            work -= slice;
            if halt != Halt::Paused || work == 0 {
                return halt;
            }
        }
    }

    /// Takes note of a slice's work, and reports progress.
    fn record(&mut self, context: &Context, slice: u64) {
        context.pass_time(slice);
        self.work += slice * self.size as u64;
        self.estimator.charge(self.order(), slice * self.size as u64);
        let steps = |covered: f64| (covered.min(1.0) * PROGRESS_STEPS as f64) as u64;
        let before = steps(self.covered);
        self.covered += self.threads.iter_mut().map(|thread| std::mem::take(&mut thread.covered)).sum::<f64>();
        context.control.monitor().advance(steps(self.covered) - before);
    }

    /// Compares the ways of branching, and has the threads go on in the best.
    fn choose_order(&mut self, context: &Context) -> Result<(), Halt> {
        let work = self.work / WORK_PER_ESTIMATE / self.size as u64;
        self.estimator.extend(&mut self.fork(), context, work.clamp(FIRST_ESTIMATE / 2, 8 * SLICE))?;
        self.next_estimate = 2 * self.work;
        let order = self.estimator.best_order().unwrap_or(self.order());
        if order != self.order() {
            self.threads.iter_mut().for_each(|thread| thread.set_order(order));
            let has_listed = matches!(context.goal, Goal::List(_)) && self.leaves() > 0;
            let is_early =
                self.work <= 8 * SLICE && self.expected().is_none_or(|expected| expected > BARELY_BEGUN * self.work);
            if is_early && !has_listed {
                self.rewind(context);
            }
        }
        Ok(())
    }

    fn resize(&mut self, mut size: usize, context: &Context) {
        let each = COPIES_PER_THREAD * self.threads[0].state.bytes();
        while size > self.threads.len() && !context.control.affords(each.saturating_mul(size)) {
            size = self.threads.len().max(size / 2);
        }
        while self.threads.len() < size {
            self.threads.push(self.fork());
        }
        self.threads[size..].iter_mut().for_each(|thread| thread.hand_over(&self.pool));
        self.size = size;
    }

    /// Runs the threads until the tree is searched or one of them has done this much work.
    fn slice(&mut self, context: &Context, work: u64) -> Halt {
        let pool = &self.pool;
        let halts = pool.run(context.control, &mut self.threads[..self.size], |thread| {
            let last_work = thread.state.work + work;
            loop {
                let halt = thread.walk(context, last_work.saturating_sub(thread.state.work), u64::MAX, Some(pool));
                if halt != Halt::Exhausted {
                    pool.close();
                    return halt;
                }
                let Some(job) = pool.take() else { return halt };
                thread.start(job, context);
            }
        });
        halts.into_iter().fold(Halt::Exhausted, Halt::max)
    }
}
