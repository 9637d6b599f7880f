//! The limits and resources of a search.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::{Monitor, Shard, Vectors, memory};

/// Less than this fits in the margin of the memory budget, so it is granted without a look.
const SMALL_BYTES: usize = 8 << 20;
/// What is taken to be free where the system does not say.
const ASSUMED_FREE: u64 = 2 << 30;

/// Tells a search when to stop and what it may use. Clones share one cancellation switch.
#[derive(Clone, Debug)]
pub struct Control {
    switch: Arc<Switch>,
    deadline: Option<Instant>,
    effort: Option<u64>,
    threads: usize,
    most_bytes: usize,
    seed: u64,
    shard: Shard,
    vectors: Vectors,
    monitor: Arc<Monitor>,
}

#[derive(Debug, Default)]
struct Switch {
    off: AtomicBool,
    parent: Option<Arc<Switch>>,
}

impl Switch {
    fn is_off(&self) -> bool {
        self.off.load(Relaxed) || self.parent.as_ref().is_some_and(|parent| parent.is_off())
    }
}

impl Default for Control {
    /// No limit, every core, seed 0.
    fn default() -> Self {
        Self {
            switch: Arc::default(),
            deadline: None,
            effort: None,
            threads: std::thread::available_parallelism().map_or(1, NonZero::get).min(memory::most_threads()),
            most_bytes: usize::MAX,
            seed: 0,
            shard: Shard::WHOLE,
            // The command line refuses a wrong choice. Here it can cost only speed.
            vectors: Vectors::chosen().unwrap_or_else(|_| Vectors::available()[0]),
            monitor: Arc::default(),
        }
    }
}

impl Control {
    /// Whether the search must return now. It reads the clock, so ask about once a millisecond.
    pub fn stopped(&self) -> bool {
        self.switch.is_off() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Stops every search under this control and its children.
    pub fn cancel(&self) {
        self.switch.off.store(true, Relaxed);
    }

    /// A control that stops with this one, and can also be cancelled alone.
    pub fn child(&self) -> Self {
        let switch = Switch { off: AtomicBool::new(false), parent: Some(self.switch.clone()) };
        Self { switch: Arc::new(switch), ..self.clone() }
    }

    /// Stops after `limit` from now, if nothing stops it sooner.
    pub fn within(&self, limit: Duration) -> Self {
        let deadline = self.deadline.into_iter().chain(Instant::now().checked_add(limit)).min();
        Self { deadline, ..self.clone() }
    }

    /// Makes a back end give up after about this many conflicts. Unlike a time limit, it repeats exactly.
    pub fn with_effort(&self, conflicts: u64) -> Self {
        Self { effort: Some(conflicts), ..self.clone() }
    }

    /// Uses this many threads: at least one, and no more than a limited address space has room for.
    pub fn with_threads(&self, threads: usize) -> Self {
        Self { threads: threads.clamp(1, memory::most_threads()), ..self.clone() }
    }

    /// Grants no request for more than this many bytes, however many the system has.
    pub fn with_memory(&self, bytes: usize) -> Self {
        Self { most_bytes: bytes.min(self.most_bytes), ..self.clone() }
    }

    /// Uses this random seed.
    pub fn with_seed(&self, seed: u64) -> Self {
        Self { seed, ..self.clone() }
    }

    /// Searches only this shard.
    pub fn with_shard(&self, shard: Shard) -> Self {
        Self { shard, ..self.clone() }
    }

    /// Runs the vector kernels on this instruction set.
    #[cfg(test)]
    pub(crate) fn with_vectors(&self, vectors: Vectors) -> Self {
        Self { vectors, ..self.clone() }
    }

    /// Reports to a new monitor, so that a side search leaves no trace in this one's.
    pub fn with_own_monitor(&self) -> Self {
        Self { monitor: Arc::default(), ..self.clone() }
    }

    /// The time until the limit, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// The bytes that may still be taken, by the address-space limit, the control group and physical memory.
    /// It asks the system, which takes about 0.1 ms.
    pub fn memory_left(&self) -> usize {
        usize::try_from(memory::left().unwrap_or(ASSUMED_FREE)).unwrap_or(usize::MAX).min(self.most_bytes)
    }

    /// Whether this many more bytes may be taken. Ask before a table is made or doubled; a small request is free.
    pub fn affords(&self, bytes: usize) -> bool {
        bytes <= SMALL_BYTES.min(self.most_bytes) || bytes <= self.memory_left()
    }

    /// The conflicts that a back end may spend, if they are limited.
    pub fn effort(&self) -> Option<u64> {
        self.effort
    }

    /// The threads to use.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The seed of all random choices.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The share of the search to do.
    pub fn shard(&self) -> Shard {
        self.shard
    }

    /// The instruction set of the vector kernels.
    pub(crate) fn vectors(&self) -> Vectors {
        self.vectors
    }

    /// Where progress, statistics and notes go.
    pub fn monitor(&self) -> &Monitor {
        &self.monitor
    }
}

#[test]
fn a_child_stops_with_its_parent_but_not_the_reverse() {
    let parent = Control::default();
    let (first, second) = (parent.child(), parent.child());
    first.cancel();
    assert!(first.stopped() && !second.stopped() && !parent.stopped());
    parent.cancel();
    assert!(second.stopped());
}

#[test]
fn memory_past_the_budget_is_not_granted() {
    let control = Control::default();
    assert!(control.affords(1 << 20) && !control.affords(usize::MAX));
    assert!(control.with_memory(1000).affords(1000) && !control.with_memory(1000).child().affords(1001));
}
