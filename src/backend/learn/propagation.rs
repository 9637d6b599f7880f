//! Clauses and propagators run to a fixed point, and asked for their reasons.

use super::clauses::{Clauses, Falsified};
use super::replay::Replay;
use super::trail::{Before, Cause, Fact, Inference, Trail};
use crate::backend::network::{Boxed, Network, Queue};
use crate::model::Lit;
use crate::model::propagation::{Narrowed, Plain, Propagator, Recorded, Status, Store};

/// A propagator that keeps its reasons.
pub trait Explaining: Send + Sync {
    fn run(&self, trail: &mut Trail) -> Narrowed<Status>;

    /// See [`Propagator::explain`].
    fn reason(&self, lit: Option<Lit>, tag: u32, past: &Before, why: &mut Vec<Lit>);

    /// Runs it without reasons, to check one.
    fn replay(&self, store: &mut Plain) -> Narrowed<Status>;
}

impl<P: Propagator> Explaining for P {
    fn run(&self, trail: &mut Trail) -> Narrowed<Status> {
        self.propagate(trail)
    }

    fn reason(&self, lit: Option<Lit>, tag: u32, past: &Before, why: &mut Vec<Lit>) {
        self.explain(lit, tag, past, why);
    }

    fn replay(&self, store: &mut Plain) -> Narrowed<Status> {
        self.propagate(store)
    }
}

impl Boxed for dyn Explaining {
    const LEARNS: bool = true;

    fn boxed(propagator: impl Propagator + 'static) -> Box<Self> {
        Box::new(propagator)
    }
}

/// Why propagation did not reach a fixed point.
pub enum Interruption {
    /// Facts that cannot all hold are in [`Propagation::conflict`], unless this is the root.
    Conflict,
    /// The work is spent. It can be taken up again.
    Paused,
}

pub struct Propagation {
    pub network: Network<dyn Explaining>,
    pub trail: Trail,
    pub clauses: Clauses,
    pub conflict: Vec<Fact>,
    /// Steps taken so far, each of about two nanoseconds, and the same on every run.
    pub work: u64,
    queue: Queue,
    /// The queue's mark at the start of each level.
    marks: Vec<usize>,
    why: Vec<Lit>,
    /// In debug builds, what checks each reason.
    replay: Option<Replay>,
}

impl Propagation {
    pub fn new(network: Network<dyn Explaining>, store: Store) -> Self {
        let mut is_read = vec![false; store.vars().len()];
        network.members.iter().flat_map(|member| &member.scope).for_each(|var| is_read[var.index()] = true);
        Self {
            trail: Trail::new(store, |var| is_read[var.index()]),
            clauses: Clauses::default(),
            conflict: Vec::new(),
            work: 0,
            queue: network.queue(),
            marks: Vec::new(),
            why: Vec::new(),
            replay: cfg!(debug_assertions).then(|| Replay::new(&network)),
            network,
        }
    }

    pub fn push_level(&mut self) {
        self.trail.push_level();
        self.marks.push(self.queue.mark());
    }

    /// See [`Trail::backtrack`].
    #[inline]
    pub fn backtrack(&mut self, level: usize, reopened: impl FnMut(super::code::Code)) {
        self.trail.backtrack(level, reopened);
        self.queue.undo(self.marks[level]);
        self.marks.truncate(level);
    }

    /// Runs clauses and propagators until none has anything to infer, or `work` has come to `pause_at`.
    pub fn propagate(&mut self, pause_at: u64) -> Result<(), Interruption> {
        self.clauses.grow(self.trail.atoms().len());
        loop {
            if self.trail.has_pending()
                && let Err(falsified) = self.clauses.propagate(&mut self.trail, &mut self.work)
            {
                let codes = match &falsified {
                    Falsified::Binary(codes) => codes,
                    Falsified::Long(clause) => self.clauses.codes(*clause),
                };
                self.conflict.clear();
                self.conflict.extend(codes.iter().map(|&code| self.trail.fact(!code)));
                return Err(Interruption::Conflict);
            }
            self.announce();
            let Some(number) = self.queue.next(true) else { return Ok(()) };
            if self.work >= pause_at {
                return Err(Interruption::Paused);
            }
            self.run(number).map_err(|_| self.explain_failure())?;
        }
    }

    /// Tells the propagators what has changed.
    #[inline]
    fn announce(&mut self) {
        while let Some((var, events)) = self.trail.next_change() {
            let listeners = &self.network.listeners[var.index()];
            self.work += 8 + listeners.len() as u64;
            self.queue.notify(listeners, events);
        }
    }

    #[inline]
    fn run(&mut self, number: usize) -> Narrowed {
        let (member, start) = (&self.network.members[number], self.trail.events().len() as u32);
        self.work += 6 + u64::from(member.cost);
        self.trail.member = number as u32;
        let status = member.propagator.run(&mut self.trail)?;
        if cfg!(debug_assertions) {
            self.check_from(start);
        }
        // Its own changes are announced while it is still due, so that they do not wake it, unless it needs them to.
        if status != Status::Unsettled {
            self.announce();
        }
        self.queue.dismiss(number, status != Status::AwaitingBounds);
        if status == Status::Entailed {
            self.queue.entail(number);
        }
        Ok(())
    }

    /// A small search has few conflicts, so its first reasons are checked whether they are needed or not.
    fn check_from(&mut self, start: u32) {
        let work = self.work;
        for position in start..self.trail.events().len() as u32 {
            if self.replay.as_ref().is_some_and(Replay::is_young) {
                self.causes(self.trail.whole_fact(position), &mut Vec::new());
            }
        }
        self.work = work;
    }

    fn explain_failure(&mut self) -> Interruption {
        if self.trail.level() > 0 {
            let mut facts = std::mem::take(&mut self.conflict);
            facts.clear();
            let failure = self.trail.take_failure(&mut facts);
            self.explain(failure, u32::MAX, &mut facts);
            self.conflict = facts;
        }
        Interruption::Conflict
    }

    /// Appends earlier facts that imply this one, which is no decision. Some may be the root's.
    #[inline]
    pub fn causes(&mut self, fact: Fact, facts: &mut Vec<Fact>) {
        let start = facts.len();
        match self.trail.events()[fact.position as usize].cause {
            Cause::Literal(code) => facts.push(self.trail.fact(code)),
            Cause::Clause(clause) => {
                facts.extend(self.clauses.codes(clause)[1..].iter().map(|&code| self.trail.fact(!code)))
            }
            Cause::Inference(number) => {
                let inference = self.trail.inference_for(number, fact, facts);
                self.explain(inference, fact.position, facts);
            }
            Cause::Passed(_) | Cause::Holes | Cause::Fixed => self.trail.own_causes(fact, facts),
            Cause::Decision => unreachable!("a decision has no cause"),
        }
        debug_assert!(facts[start..].iter().all(|cause| cause.position < fact.position), "a cause comes first");
    }

    fn explain(&mut self, Inference { lit, member, reason }: Inference, position: u32, facts: &mut Vec<Fact>) {
        self.why.clear();
        match reason {
            Recorded::Listed { start, end } => self.why.extend_from_slice(self.trail.listed(start, end)),
            Recorded::Lazy { tag } => {
                let member = &self.network.members[member as usize];
                member.propagator.reason(lit, tag, &self.trail.before(position), &mut self.why);
                self.work += 8 + 2 * u64::from(member.cost);
            }
        }
        if let Some(replay) = self.replay.as_mut().filter(|_| cfg!(debug_assertions)) {
            replay.check(&self.network, member as usize, &self.why, lit, &mut self.trail.root);
        }
        self.why.iter().for_each(|&lit| self.trail.locate(lit, facts));
    }
}
