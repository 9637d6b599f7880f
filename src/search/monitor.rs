//! What a running search tells the outside: progress, statistics, notes and who did the work.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use super::lock;

/// A figure that solvers add to as they work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stat {
    /// Variables handed to a SAT or integer-programming solver.
    Variables,
    /// Clauses, or rows of an integer program.
    Clauses,
    /// Microseconds spent encoding.
    EncodingMicros,
    /// A SAT solver's conflicts, or a backtracker's dead ends.
    Conflicts,
    /// Branches taken, or moves tried.
    Nodes,
}

/// Who produced a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Credit {
    /// The back end, or `auto` for a method that is no back end.
    pub backend: &'static str,
    /// The method's name.
    pub method: &'static str,
}

impl Credit {
    /// The credit of a back end.
    pub fn backend(name: &'static str) -> Self {
        Self { backend: name, method: name }
    }

    /// The credit of a family's own algorithm.
    pub fn algorithm(method: &'static str) -> Self {
        Self { backend: "auto", method }
    }
}

/// Shared by all threads of a run. Report in batches: each call may take a lock.
#[derive(Debug, Default)]
pub struct Monitor {
    parts_done: AtomicU64,
    parts: AtomicU64,
    log: Mutex<Log>,
}

#[derive(Debug, Default)]
struct Log {
    stats: BTreeMap<Stat, u64>,
    notes: Vec<String>,
    credit: Option<Credit>,
    is_unverified: bool,
}

impl Monitor {
    fn log(&self) -> MutexGuard<'_, Log> {
        lock(&self.log)
    }

    /// Starts a stage of work that has this many steps.
    pub fn begin(&self, steps: u64) {
        self.parts_done.store(0, Relaxed);
        self.parts.store(steps, Relaxed);
    }

    /// Marks steps of the current stage as done.
    pub fn advance(&self, steps: u64) {
        self.parts_done.fetch_add(steps, Relaxed);
    }

    /// The steps done and the steps in all, which are 0 when the solver cannot tell.
    pub fn progress(&self) -> (u64, u64) {
        (self.parts_done.load(Relaxed), self.parts.load(Relaxed))
    }

    /// Adds to a statistic.
    pub fn add(&self, stat: Stat, amount: u64) {
        *self.log().stats.entry(stat).or_default() += amount;
    }

    /// The statistics that some solver added to.
    pub fn stats(&self) -> BTreeMap<Stat, u64> {
        self.log().stats.clone()
    }

    /// Tells the user something, once however often it is said.
    pub fn note(&self, note: impl Into<String>) {
        let (note, mut log) = (note.into(), self.log());
        if !log.notes.contains(&note) {
            log.notes.push(note);
        }
    }

    /// The notes so far.
    pub fn notes(&self) -> Vec<String> {
        self.log().notes.clone()
    }

    /// Records that the result rests on someone's claim, which nothing here has checked.
    pub fn take_on_trust(&self, claim: &str) {
        self.note(format!("unverified: {claim}"));
        self.log().is_unverified = true;
    }

    /// Whether the result rests on such a claim.
    pub fn is_unverified(&self) -> bool {
        self.log().is_unverified
    }

    /// Records who produced the result. The last call stands.
    pub fn credit(&self, credit: Credit) {
        self.log().credit = Some(credit);
    }

    /// Who produced the result, if anyone has said.
    pub fn credited(&self) -> Option<Credit> {
        self.log().credit
    }
}
