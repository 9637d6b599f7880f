//! One thread's domains, and the loop that propagates them to a fixed point.

use std::collections::VecDeque;

use super::clauses::Clauses;
use super::network::Network;
use super::propagators::Status;
use super::relaxation::Relaxation;
use super::store::{ANY, Conflict, Events, FIXED, MAX, MIN, Narrowed, Store};
use crate::model::{IntVar, Lit, Value};
use crate::search::Control;

/// The work between looks at the clock: well under a millisecond.
const WORK_PER_POLL: u64 = 1 << 16;
/// Propagators that cost more than this wait until the cheaper ones are done.
const CHEAP: u32 = 8;

/// The interest of a propagator that is queued.
const QUEUED: Events = 0;
/// The interest of an entailed one: an event that never happens.
const ENTAILED: Events = 1 << 7;
const EVERYTHING: Events = MIN | MAX | FIXED | ANY;

/// Why propagation did not reach a fixed point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setback {
    Conflict,
    Stopped,
}

impl From<Conflict> for Setback {
    fn from(_: Conflict) -> Self {
        Self::Conflict
    }
}

#[derive(Clone)]
pub struct State<'a> {
    pub network: &'a Network<'a>,
    pub store: Store,
    /// Steps taken so far, a measure of time that is the same on every run.
    pub work: u64,
    pub relaxation: Option<Relaxation>,
    /// Whether the relaxation is solved at each node.
    pub is_relaxing: bool,
    next_poll: u64,
    clauses: Clauses,
    /// The events that would wake each propagator now.
    interests: Vec<Events>,
    /// The cheap propagators that wait to run, and the others.
    queues: [VecDeque<u32>; 2],
    entailed: Vec<u32>,
    /// The marks of `clauses` and `entailed` at the start of each level.
    levels: Vec<(usize, usize)>,
    /// The propagator that failed last.
    failed: Option<u32>,
}

impl<'a> State<'a> {
    /// The root of the search, propagated.
    pub fn new(network: &'a Network<'a>, store: Store, control: &Control) -> Result<Self, Setback> {
        let mut state = Self {
            network,
            clauses: Clauses::new(network.model, &store)?,
            store,
            work: 0,
            relaxation: None,
            is_relaxing: false,
            next_poll: WORK_PER_POLL,
            interests: vec![EVERYTHING; network.members.len()],
            queues: Default::default(),
            entailed: Vec::new(),
            levels: Vec::new(),
            failed: None,
        };
        (0..network.members.len() as u32).for_each(|member| state.wake(member));
        state.propagate(control)?;
        state.relaxation =
            network.cost.as_ref().and_then(|cost| Relaxation::new(network.model, &cost.terms, &state.store));
        Ok(state)
    }

    #[inline]
    fn wake(&mut self, member: u32) {
        if std::mem::replace(&mut self.interests[member as usize], QUEUED) != QUEUED {
            self.queues[usize::from(self.network.members[member as usize].cost > CHEAP)].push_back(member);
        }
    }

    /// Tells the clauses and the propagators what has changed.
    #[inline]
    fn announce(&mut self) -> Narrowed {
        while let Some((var, events)) = self.store.next_change() {
            let listeners = &self.network.listeners[var.index()];
            self.work += 2 + listeners.len() as u64 / 2;
            for &(member, wanted) in listeners {
                if events & wanted != 0 && events & self.interests[member as usize] != 0 {
                    self.wake(member);
                }
            }
            if !self.clauses.is_empty() {
                self.clauses.notice(&self.store, var)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn run(&mut self, number: u32) -> Narrowed {
        let member = &self.network.members[number as usize];
        self.work += 4 + u64::from(member.cost);
        let status = member.propagator.propagate(&mut self.store);
        // While it counts as queued, its own changes do not wake it.
        let announced = if matches!(status, Err(Conflict) | Ok(Status::Unsettled)) { Ok(()) } else { self.announce() };
        self.interests[number as usize] = match status {
            Ok(Status::Entailed) => {
                self.entailed.push(number);
                ENTAILED
            }
            Ok(Status::Awaiting(events)) => events,
            _ => EVERYTHING,
        };
        status.inspect_err(|_| self.failed = Some(number)).and(announced)
    }

    /// Runs clauses and propagators until none has anything to remove. After a setback, the level must be left.
    pub fn propagate(&mut self, control: &Control) -> Result<(), Setback> {
        self.settle(control)?;
        if self.is_relaxing
            && let (Some(relaxation), Some(cost)) = (&mut self.relaxation, &self.network.cost)
        {
            let most = self.store.cell(cost.limit_cell) as Value;
            relaxation.propagate(&mut self.store, most, &mut self.work)?;
            self.settle(control)?;
        }
        Ok(())
    }

    fn settle(&mut self, control: &Control) -> Result<(), Setback> {
        loop {
            if self.work >= self.next_poll {
                self.next_poll = self.work + WORK_PER_POLL;
                if control.stopped() {
                    return Err(Setback::Stopped);
                }
            }
            self.announce()?;
            if !self.clauses.is_settled() {
                self.clauses.propagate(&mut self.store, &mut self.work)?;
            } else if let Some(member) = self.queues[0].pop_front().or_else(|| self.queues[1].pop_front()) {
                self.run(member)?;
            } else {
                return Ok(());
            }
        }
    }

    /// Makes a literal true and propagates.
    #[inline]
    pub fn assume(&mut self, lit: Lit, control: &Control) -> Result<(), Setback> {
        self.work += 16;
        self.store.enforce(lit)?;
        self.propagate(control)
    }

    /// Allows no cost above `most` in the next propagation.
    #[inline]
    pub fn limit_cost(&mut self, most: Value) {
        if let Some(cost) = &self.network.cost {
            self.store.cells_mut()[cost.limit_cell] = most.saturating_sub(cost.constant) as u64;
            self.wake(cost.ceiling);
        }
    }

    /// The least cost that the domains allow, which is the cost itself once they are fixed.
    pub fn least_cost(&self) -> Value {
        let least = |&(factor, var): &(Value, IntVar)| (factor * self.store.min(var)).min(factor * self.store.max(var));
        self.network.cost.as_ref().map_or(0, |cost| cost.constant + cost.terms.iter().map(least).sum::<Value>())
    }

    /// Calls `blame` with each variable of the constraint that has just failed.
    #[inline]
    pub fn take_blame(&mut self, mut blame: impl FnMut(IntVar)) {
        match self.failed.take() {
            Some(member) => self.network.members[member as usize].scope.iter().for_each(|&var| blame(var)),
            None => self.clauses.take_blame().for_each(blame),
        }
    }

    pub fn is_entailed(&self, member: usize) -> bool {
        self.interests[member] == ENTAILED
    }

    pub fn is_satisfied(&self, clause: &[Lit]) -> bool {
        clause.iter().any(|&lit| self.store.truth(lit) == Some(true))
    }

    /// Whether no constraint cares any longer which of its values the variable takes.
    #[inline]
    pub fn is_free(&self, var: IntVar) -> bool {
        self.network.listeners[var.index()].iter().all(|&(member, _)| self.is_entailed(member as usize))
            && self.network.occurrences[var.index()].iter().all(|clause| self.is_satisfied(clause))
    }

    #[inline]
    pub fn push_level(&mut self) {
        self.store.push_level();
        self.levels.push((self.clauses.mark(), self.entailed.len()));
    }

    #[inline]
    pub fn pop_level(&mut self) {
        self.store.pop_level();
        let (clauses, entailed) = self.levels.pop().expect("a level was pushed");
        self.clauses.undo(clauses);
        for queue in &mut self.queues {
            while let Some(member) = queue.pop_back() {
                self.interests[member as usize] = EVERYTHING;
            }
        }
        for member in self.entailed.drain(entailed..) {
            self.interests[member as usize] = EVERYTHING;
        }
    }

    /// Goes back to the root.
    pub fn pop_all(&mut self) {
        while self.store.level() > 0 {
            self.pop_level();
        }
    }
}
