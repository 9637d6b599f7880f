//! One thread's domains, and the loop that propagates them to a fixed point.

use super::clauses::Clauses;
use super::pace::SLICE;
use super::problem::Problem;
use super::relaxation::Relaxation;
use crate::backend::network::Queue;
use crate::model::propagation::{Conflict, Narrowed, Plain, Status, Store};
use crate::model::{IntVar, Lit, Value};
use crate::search::Control;

/// The work between looks at the clock: well under a millisecond.
const WORK_PER_POLL: u64 = 1 << 16;

/// Why propagation did not reach a fixed point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interruption {
    Conflict,
    Stopped,
    /// It has come to [`State::pause_at`], and can be taken up again.
    Paused,
}

impl From<Conflict> for Interruption {
    fn from(_: Conflict) -> Self {
        Self::Conflict
    }
}

#[derive(Clone)]
pub struct State<'a> {
    pub problem: &'a Problem<'a>,
    pub store: Plain,
    /// Steps taken so far, a measure of time that is the same on every run.
    pub work: u64,
    /// The work at which to break off a propagation, since bounds can creep for longer than a whole search.
    pub pause_at: u64,
    pub relaxation: Option<Relaxation>,
    /// Whether the relaxation is solved at each node.
    pub is_relaxing: bool,
    /// Whether the optional propagators run.
    pub runs_optional: bool,
    next_poll: u64,
    /// How far the store may grow before the control is asked for more memory.
    granted: usize,
    clauses: Clauses,
    queue: Queue,
    /// The marks of `clauses` and `queue` at the start of each level.
    levels: Vec<(usize, usize)>,
    /// The propagator that failed last.
    failed: Option<usize>,
}

impl<'a> State<'a> {
    /// The root of the search, propagated. `go_on` is told of each slice of work on that, and may give up.
    pub fn new(
        problem: &'a Problem<'a>,
        mut store: Store,
        control: &Control,
        go_on: impl Fn(u64) -> bool,
    ) -> Result<Self, Interruption> {
        let mut state = Self {
            problem,
            clauses: Clauses::new(problem.model, &mut store)?,
            store: Plain(store),
            work: 0,
            pause_at: u64::MAX,
            relaxation: None,
            is_relaxing: false,
            runs_optional: true,
            next_poll: WORK_PER_POLL,
            granted: 0,
            queue: problem.queue(),
            levels: Vec::new(),
            failed: None,
        };
        loop {
            state.pause_at = state.work + SLICE;
            match state.propagate(control) {
                Err(Interruption::Paused) if go_on(SLICE) => {}
                result => break result?,
            }
        }
        state.pause_at = u64::MAX;
        if let Some(cost) = problem.cost.as_ref().filter(|_| problem.has_every_variable) {
            let to_beat = state.least_cost() - cost.constant;
            state.relaxation = Relaxation::new(problem.model, &cost.terms, to_beat, &state.store);
        }
        Ok(state)
    }

    /// Tells the clauses and the propagators what has changed.
    #[inline]
    fn announce(&mut self) -> Narrowed {
        while let Some((var, events)) = self.store.next_change() {
            let listeners = &self.problem.listeners[var.index()];
            self.work += 2 + listeners.len() as u64;
            self.queue.notify(listeners, events);
            if !self.clauses.is_empty() {
                self.clauses.notice(&mut self.store, var)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn run(&mut self, number: usize) -> Narrowed {
        let member = &self.problem.members[number];
        self.work += 4 + u64::from(member.cost);
        let status = member.propagator.run(&mut self.store).inspect_err(|_| self.failed = Some(number))?;
        // Its own changes are announced while it is still due, so that they do not wake it, unless it needs them to.
        if status != Status::Unsettled {
            self.announce()?;
        }
        self.queue.dismiss(number, status != Status::AwaitingBounds);
        if status == Status::Entailed {
            self.queue.entail(number);
        }
        Ok(())
    }

    /// Runs clauses and propagators until none has anything to remove. After an interruption, the level must be left.
    pub fn propagate(&mut self, control: &Control) -> Result<(), Interruption> {
        self.settle(control)?;
        if self.is_relaxing
            && let (Some(relaxation), Some(cost)) = (&mut self.relaxation, &self.problem.cost)
        {
            let most = cost.range(|var| self.store.bounds(var)).1 - cost.constant;
            relaxation.propagate(&mut self.store, most, &mut self.work)?;
            self.settle(control)?;
        }
        Ok(())
    }

    fn settle(&mut self, control: &Control) -> Result<(), Interruption> {
        loop {
            if self.work >= self.next_poll {
                self.next_poll = self.work + WORK_PER_POLL;
                if control.stopped() {
                    return Err(Interruption::Stopped);
                }
                if self.store.bytes() > self.granted {
                    self.granted = 2 * self.store.bytes();
                    // A list that doubles is held twice for a moment.
                    if !control.affords(2 * self.granted) {
                        control.monitor().note("backtrack stopped, since its trail would not fit in memory");
                        return Err(Interruption::Stopped);
                    }
                }
                if self.work >= self.pause_at {
                    return Err(Interruption::Paused);
                }
            }
            self.announce()?;
            if !self.clauses.is_settled() {
                self.clauses.propagate(&mut self.store, &mut self.work)?;
            } else if let Some(member) = self.queue.next(self.runs_optional) {
                self.run(member)?;
            } else {
                return Ok(());
            }
        }
    }

    /// Makes a literal true and propagates.
    #[inline]
    pub fn assume(&mut self, lit: Lit, control: &Control) -> Result<(), Interruption> {
        self.work += 16;
        self.store.enforce(lit)?;
        self.propagate(control)
    }

    /// Allows no cost above `most` in the next propagation.
    #[inline]
    pub fn limit_cost(&mut self, most: Value) -> Narrowed {
        self.problem.cost.as_ref().map_or(Ok(()), |cost| self.store.enforce(cost.at_most(most)))
    }

    /// The least cost that the domains allow, which is the cost itself once they are fixed.
    pub fn least_cost(&self) -> Value {
        let least = |&(factor, var): &(Value, IntVar)| (factor * self.store.min(var)).min(factor * self.store.max(var));
        self.problem.cost.as_ref().map_or(0, |cost| cost.constant + cost.terms.iter().map(least).sum::<Value>())
    }

    /// The cost that no solution is below, as far as the root shows. This must be the root.
    pub fn cost_bound(&self) -> Value {
        let relaxed = self.relaxation.as_ref().zip(self.problem.cost.as_ref());
        relaxed.map_or(self.least_cost(), |(relaxation, cost)| relaxation.root_bound + cost.constant)
    }

    /// Calls `visit` with each variable of the constraint that has just failed.
    #[inline]
    pub fn take_conflict(&mut self, mut visit: impl FnMut(IntVar)) {
        match self.failed.take() {
            Some(member) => self.problem.members[member].scope.iter().for_each(|&var| visit(var)),
            None => self.clauses.take_conflict().for_each(visit),
        }
    }

    /// About how much memory a copy takes.
    pub fn bytes(&self) -> usize {
        self.store.bytes() + self.clauses.bytes()
    }

    pub fn is_satisfied(&self, clause: &[Lit]) -> bool {
        clause.iter().any(|&lit| self.store.truth(lit) == Some(true))
    }

    /// Whether no constraint cares any longer which of its values the variable takes.
    #[inline]
    pub fn is_free(&self, var: IntVar) -> bool {
        self.queue.are_entailed(&self.problem.listeners[var.index()])
            && self.problem.occurrences[var.index()].iter().all(|clause| self.is_satisfied(clause))
    }

    #[inline]
    pub fn push_level(&mut self) {
        self.store.push_level();
        self.levels.push((self.clauses.mark(), self.queue.mark()));
    }

    #[inline]
    pub fn pop_level(&mut self) {
        self.store.pop_level();
        let (clauses, queue) = self.levels.pop().expect("a level was pushed");
        self.clauses.undo(clauses);
        self.queue.undo(queue);
    }

    /// Goes back to the root.
    pub fn pop_all(&mut self) {
        while self.store.level() > 0 {
            self.pop_level();
        }
    }
}
