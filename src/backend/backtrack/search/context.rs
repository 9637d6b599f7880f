//! What all the threads on one problem have in common.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};

use crate::backend::backtrack::pace::{Outlook, Pace};
use crate::model::Value;
use crate::search::{Control, Incumbent, Sink, lock};

/// Creeping bounds meet no dead end, so this much work on them counts as one.
const WORK_PER_CREEPING_CONFLICT: u64 = 1 << 14;

/// What to do with solutions.
#[derive(Clone, Copy)]
pub enum Goal<'a> {
    List(Sink<'a>),
    Count,
    Improve(&'a Incumbent<'a>),
}

#[derive(Clone)]
pub struct Context<'a> {
    pub goal: Goal<'a>,
    pub control: &'a Control,
    pace: Pace<'a>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    /// The dead ends that threads have reported.
    conflicts: AtomicU64,
    /// The work that one thread could have done since the start.
    elapsed: AtomicU64,
    /// Every variable's value in the best solution that a thread has found.
    guide: Mutex<Vec<Value>>,
}

impl<'a> Context<'a> {
    pub fn new(goal: Goal<'a>, control: &'a Control, pace: Pace<'a>) -> Self {
        Self { goal, control, pace, shared: Arc::default() }
    }

    /// The same context, with the same effort to spend, under another control.
    pub fn under(&self, control: &'a Control) -> Self {
        Self { control, ..self.clone() }
    }

    /// The dead ends that may still be met.
    pub fn effort_left(&self) -> u64 {
        self.control.effort().map_or(u64::MAX, |effort| effort.saturating_sub(self.shared.conflicts.load(Relaxed)))
    }

    pub fn spend_effort(&self, conflicts: u64) {
        self.shared.conflicts.fetch_add(conflicts, Relaxed);
    }

    /// Records that each thread has done this much more work.
    pub fn pass_time(&self, work: u64) {
        self.shared.elapsed.fetch_add(work, Relaxed);
    }

    /// Tells whoever sets the pace how the search stands, and returns the threads to go on with.
    pub fn ask_for_threads(&self, expected: Option<u64>, solutions: u64) -> usize {
        (self.pace)(Outlook { elapsed: self.shared.elapsed.load(Relaxed), expected, solutions }).max(1)
    }

    /// Records this much work on a propagation that has not ended, and says whether there is effort left to go on.
    pub fn creep(&self, work: u64) -> bool {
        self.pass_time(work);
        self.spend_effort(work / WORK_PER_CREEPING_CONFLICT);
        self.ask_for_threads(None, 0);
        self.effort_left() > 0
    }

    /// The cost of the best answer so far.
    #[inline]
    pub fn best_cost(&self) -> Option<Value> {
        let Goal::Improve(incumbent) = self.goal else { return None };
        incumbent.best().map(|best| incumbent.sense().cost(best))
    }

    pub fn guide(&self) -> MutexGuard<'_, Vec<Value>> {
        lock(&self.shared.guide)
    }
}
