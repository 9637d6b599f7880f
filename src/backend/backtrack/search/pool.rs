//! The subtrees that wait for a thread.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::model::Lit;
use crate::search::lock;

/// A subtree.
pub struct Job {
    /// The branches that lead to it.
    pub path: Vec<Lit>,
    /// The numbers of values of the free variables on the way, by which its count is multiplied.
    pub factors: Vec<u64>,
    /// Its estimated part of the whole tree.
    pub share: f64,
}

impl Job {
    /// The whole tree.
    pub const ROOT: Self = Self { path: Vec::new(), factors: Vec::new(), share: 1.0 };
}

#[derive(Default)]
struct Queue {
    jobs: Vec<Job>,
    /// The threads that are not waiting for a job.
    busy: usize,
    waiting: usize,
    closed: bool,
}

/// Where busy threads leave subtrees for idle ones.
#[derive(Default)]
pub struct Pool {
    queue: Mutex<Queue>,
    changed: Condvar,
    hungry: AtomicBool,
    closed: AtomicBool,
}

impl Pool {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        lock(&self.queue)
    }

    /// Starts a spell of work by this many threads. Jobs left from the last one are kept.
    pub fn open(&self, threads: usize) {
        let mut queue = self.queue();
        (queue.busy, queue.waiting, queue.closed) = (threads, 0, false);
        self.hungry.store(false, Relaxed);
        self.closed.store(false, Relaxed);
    }

    /// Ends the spell for every thread.
    pub fn close(&self) {
        self.queue().closed = true;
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

    pub fn give(&self, job: Job) {
        let mut queue = self.queue();
        queue.jobs.push(job);
        self.hungry.store(queue.waiting > queue.jobs.len(), Relaxed);
        self.changed.notify_one();
    }

    /// Waits for a job. `None` when the pool is closed, or nobody is left who could give one.
    pub fn take(&self) -> Option<Job> {
        let mut queue = self.queue();
        (queue.busy, queue.waiting) = (queue.busy - 1, queue.waiting + 1);
        while !queue.closed {
            if let Some(job) = queue.jobs.pop() {
                (queue.busy, queue.waiting) = (queue.busy + 1, queue.waiting - 1);
                self.hungry.store(queue.waiting > queue.jobs.len(), Relaxed);
                return Some(job);
            }
            if queue.busy == 0 {
                self.changed.notify_all();
                break;
            }
            self.hungry.store(true, Relaxed);
            queue = self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }
}
