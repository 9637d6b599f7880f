//! The jobs that wait for a thread.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread::{self, Builder};

use super::threads::spread;
use super::{Control, Ending, lock};

/// More threads than this to a core gain nothing, and each has a state that takes memory.
const MOST_THREADS_PER_CORE: usize = 4;

/// A stack of jobs. Threads take from it, and a busy one may give it part of its own job when another is idle.
pub(crate) struct Pool<J> {
    queue: Mutex<Queue<J>>,
    changed: Condvar,
    hungry: AtomicBool,
    closed: AtomicBool,
}

struct Queue<J> {
    jobs: Vec<J>,
    /// The threads that may yet give a job.
    busy: usize,
    waiting: usize,
}

impl<J: Send> Pool<J> {
    /// The last job is the first to be taken.
    pub fn new(jobs: Vec<J>) -> Self {
        let queue = Mutex::new(Queue { jobs, busy: 0, waiting: 0 });
        Self { queue, changed: Condvar::new(), hungry: false.into(), closed: false.into() }
    }

    /// Gives each worker a thread, in which it must [`take`](Self::take) jobs until it gets none or closes the pool.
    ///
    /// Jobs left from an earlier run are kept. A panic closes the pool and cancels `control`.
    pub fn run<W: Send, T: Send>(
        &self,
        control: &Control,
        workers: impl IntoIterator<Item = W, IntoIter: ExactSizeIterator>,
        work: impl Fn(W) -> T + Sync,
    ) -> Vec<T> {
        self.run_on(Builder::new, control, workers.into_iter(), work)
    }

    fn run_on<W: Send, T: Send>(
        &self,
        builder: impl Fn() -> Builder,
        control: &Control,
        workers: impl ExactSizeIterator<Item = W>,
        work: impl Fn(W) -> T + Sync,
    ) -> Vec<T> {
        lock(&self.queue).busy = workers.len();
        self.hungry.store(false, Relaxed);
        self.closed.store(false, Relaxed);
        // Nobody may wait for a worker that has no thread, so it is busy only once its turn comes.
        let work = |worker, was_refused| {
            lock(&self.queue).busy += usize::from(was_refused);
            work(worker)
        };
        let on_panic = || {
            control.cancel();
            self.close();
        };
        spread(builder, workers, work, || lock(&self.queue).busy -= 1, on_panic)
    }

    /// Ends the run for every thread.
    pub fn close(&self) {
        // Under the lock, no thread is between its look at the flag and its wait.
        let _queue = lock(&self.queue);
        self.closed.store(true, Relaxed);
        self.changed.notify_all();
    }

    #[inline]
    pub fn is_closed(&self) -> bool {
        self.closed.load(Relaxed)
    }

    /// Whether a thread waits for a job.
    #[inline]
    pub fn is_hungry(&self) -> bool {
        self.hungry.load(Relaxed)
    }

    pub fn give(&self, job: J) {
        let mut queue = lock(&self.queue);
        queue.jobs.push(job);
        self.hungry.store(queue.waiting > queue.jobs.len(), Relaxed);
        self.changed.notify_one();
    }

    /// Waits for a worker's next job. `None` when the pool is closed, or nobody is left who could give one.
    pub fn take(&self) -> Option<J> {
        let mut queue = lock(&self.queue);
        queue.busy -= 1;
        queue.waiting += 1;
        while queue.jobs.is_empty() && queue.busy > 0 && !self.is_closed() {
            self.hungry.store(true, Relaxed);
            queue = self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
        queue.waiting -= 1;
        let job = if self.is_closed() { None } else { queue.jobs.pop() };
        match job {
            Some(_) => queue.busy += 1,
            None => self.changed.notify_all(),
        }
        self.hungry.store(queue.waiting > queue.jobs.len(), Relaxed);
        job
    }

    /// Takes a job if there is one, for a thread that is no worker of a run because it has other things to do.
    pub fn borrow(&self) -> Option<J> {
        let mut queue = lock(&self.queue);
        let job = queue.jobs.pop()?;
        queue.busy += 1;
        Some(job)
    }

    /// Hands back what is left of a borrowed job, and says whether all jobs are now done.
    pub fn give_back(&self, jobs: Vec<J>) -> bool {
        let mut queue = lock(&self.queue);
        queue.jobs.extend(jobs);
        queue.busy -= 1;
        queue.jobs.is_empty() && queue.busy == 0
    }
}

/// Searches those of the parts that belong to the control's shard, in order, on all its threads.
///
/// Each thread keeps one state from `new_state`, and the states are returned. A part that ends other
/// than exhausted cancels the control that `search` is given. Shards agree only if the parts and
/// their order depend on nothing but the instance and the number of shards.
pub fn for_each_part<S: Send>(
    control: &Control,
    parts: usize,
    new_state: impl Fn() -> S + Sync,
    search: impl Fn(&mut S, usize, &Control) -> Ending + Sync,
) -> (Vec<S>, Ending) {
    let own: Vec<_> = (0..parts).rev().filter(|&part| control.shard().owns(part)).collect();
    control.monitor().begin(own.len() as u64);
    let mut threads = control.threads().min(own.len());
    if threads > MOST_THREADS_PER_CORE {
        threads = threads.min(MOST_THREADS_PER_CORE * thread::available_parallelism().map_or(threads, usize::from));
    }
    let (pool, team) = (Pool::new(own), control.child());
    let results = pool.run(&team, 0..threads, |_| {
        let mut state = new_state();
        while let Some(part) = pool.take() {
            let ending = if team.stopped() { Ending::Stopped } else { search(&mut state, part, &team) };
            if ending != Ending::Exhausted {
                team.cancel();
                pool.close();
                return (state, ending);
            }
            control.monitor().advance(1);
        }
        (state, Ending::Exhausted)
    });
    let (states, endings): (Vec<_>, Vec<_>) = results.into_iter().unzip();
    (states, endings.into_iter().fold(Ending::Exhausted, Ending::max))
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use super::*;

    #[test]
    fn every_job_is_done_whether_or_not_threads_start() {
        // No system has room for the larger stack.
        for stack in [1 << 20, usize::MAX / 4] {
            let (pool, builder) = (Pool::new(vec![10]), || Builder::new().stack_size(stack));
            let leaves = pool.run_on(builder, &Control::default(), 0..4, |_| {
                let mut leaves = 0;
                while let Some(height) = pool.take() {
                    match height {
                        0 => leaves += 1,
                        _ => (0..2).for_each(|_| pool.give(height - 1)),
                    }
                }
                leaves
            });
            assert_eq!((leaves.len(), leaves.iter().sum()), (4, 1 << 10));
        }
    }

    #[test]
    fn a_panic_in_any_thread_ends_those_that_search_and_those_that_wait() {
        for culprit in 0..3 {
            let (pool, control) = (Pool::<()>::new(Vec::new()), Control::default());
            let work = |worker: usize| match (worker + 3 - culprit) % 3 {
                0 => panic!("planted"),
                1 => assert_eq!(pool.take(), None),
                _ => while !control.stopped() {},
            };
            let panic = catch_unwind(AssertUnwindSafe(|| pool.run(&control, 0..3, work))).unwrap_err();
            assert_eq!(panic.downcast_ref(), Some(&"planted"));
        }
    }
}
