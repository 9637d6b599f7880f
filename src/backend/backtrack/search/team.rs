//! Threads that search one tree between them.

use std::sync::{Mutex, PoisonError};

use num_bigint::BigUint;

use super::pool::Pool;
use super::{Halt, Task, Worker};
use crate::search::{Ending, on_each_thread};

/// The work that one thread does alone, about half a millisecond, before others are started.
const TINY: u64 = 1 << 18;
/// The most work that a thread does between reports of progress.
const SPELL: u64 = 1 << 24;
/// The steps of the progress bar.
const PROGRESS_STEPS: u64 = 1_000_000;

/// Closes the pool if its thread panics, so that the others do not wait for ever.
struct Closer<'a>(&'a Pool);

impl Drop for Closer<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.close();
        }
    }
}

pub struct Team<'a> {
    workers: Vec<Worker<'a>>,
    pool: Pool,
    /// The estimated part of the tree that has been searched.
    covered: f64,
    /// The work done on the tree.
    work: u64,
}

impl<'a> Team<'a> {
    pub fn new(leader: Worker<'a>) -> Self {
        Self { workers: vec![leader], pool: Pool::default(), covered: 0.0, work: 0 }
    }

    /// The first worker, at the root. The others are dismissed, and will be copies of it.
    pub fn leader(&mut self) -> &mut Worker<'a> {
        self.workers.truncate(1);
        self.workers[0].abandon();
        &mut self.workers[0]
    }

    /// Starts the search from the root.
    pub fn restart(&mut self, task: &Task) {
        let leader = self.leader();
        (leader.solutions, leader.multiplied, leader.covered) = (0, BigUint::ZERO, 0.0);
        leader.restart(task);
        (self.pool, self.covered, self.work) = (Pool::default(), 0.0, 0);
        task.control.monitor().begin(PROGRESS_STEPS);
    }

    /// The solutions found since the start.
    pub fn count(&self) -> BigUint {
        self.workers.iter().map(|worker| &worker.multiplied + worker.solutions).sum()
    }

    /// Searches to the end.
    pub fn finish(&mut self, task: &Task) -> Ending {
        self.advance(task, u64::MAX).ending().unwrap_or(Ending::Stopped)
    }

    /// Searches on, for about this much work by each thread.
    pub fn advance(&mut self, task: &Task, mut work: u64) -> Halt {
        loop {
            let spell = work.min(if self.work < TINY { TINY } else { SPELL });
            if self.work >= TINY {
                self.recruit(task.control.threads());
            }
            let halt = self.spell(task, spell);
            (self.work, work) = (self.work + spell, work - spell);
            let steps = |covered: f64| (covered.min(1.0) * PROGRESS_STEPS as f64) as u64;
            let before = steps(self.covered);
            self.covered += self.workers.iter_mut().map(|worker| std::mem::take(&mut worker.covered)).sum::<f64>();
            task.control.monitor().advance(steps(self.covered) - before);
            if halt != Halt::Paused || work == 0 {
                return halt;
            }
        }
    }

    fn recruit(&mut self, threads: usize) {
        while self.workers.len() < threads {
            let mut recruit = self.workers[0].clone();
            recruit.abandon();
            (recruit.solutions, recruit.multiplied) = (0, BigUint::ZERO);
            self.workers.push(recruit);
        }
    }

    /// Runs all the workers until the tree is searched or one of them has done this much work.
    fn spell(&mut self, task: &Task, work: u64) -> Halt {
        let pool = &self.pool;
        pool.open(self.workers.len());
        in_parallel(&mut self.workers, |worker| {
            let (_closer, last_work) = (Closer(pool), worker.state.work + work);
            loop {
                let halt = worker.walk_sharing(task, last_work.saturating_sub(worker.state.work), u64::MAX, Some(pool));
                if halt != Halt::Exhausted {
                    pool.close();
                    return halt;
                }
                let Some(job) = pool.take() else { return halt };
                worker.start(job, task);
            }
        })
    }
}

/// Gives each worker a thread, and returns the greatest of their reasons to halt.
pub fn in_parallel<'a>(workers: &mut [Worker<'a>], run: impl Fn(&mut Worker<'a>) -> Halt + Sync) -> Halt {
    let workers: Vec<_> = workers.iter_mut().map(Mutex::new).collect();
    let run = |index: usize| run(&mut workers[index].lock().unwrap_or_else(PoisonError::into_inner));
    on_each_thread(workers.len(), run).into_iter().fold(Halt::Exhausted, Halt::max)
}
