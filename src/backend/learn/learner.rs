//! One thread's work on a task, which can be done in slices.

use super::cores::Cores;
use super::descent::Descent;
use super::exchange::Exchange;
use super::restarts::{Mode, Restarts};
use super::solver::{Allowance, Solver, Verdict};
use crate::backend::objective_of;
use crate::model::{Model, Value};
use crate::search::{Control, Ending, Failure, Flow, Incumbent, Tally, Task};

/// The work between looks at the best answer of other searches.
const SLICE: u64 = 1 << 20;
/// The work between trades of clauses, each of which takes a restart.
const WORK_PER_TRADE: u64 = 1 << 23;
/// The least work of a turn, since descent and core-guided search each unsettle the other's order of branching.
const TURN: u64 = 1 << 22;
/// Cores keep their turn until they have gone this long without a gain: alone, and beside a learner that descends.
const PATIENCE: [u64; 2] = [1 << 23, 1 << 25];
/// Descent then has this many times as long as they went without one.
const DESCENT_SHARE: u64 = 6;

pub struct Learner<'a> {
    solver: Solver<'a>,
    task: Task<'a>,
    solutions: u64,
    descent: Descent,
    /// Core-guided search, once it has been set up, if it suits the cost.
    cores: Option<Option<Cores>>,
    turn: Turn,
    /// Where it trades clauses, its number there, and its work at the next trade.
    exchange: Option<(&'a Exchange, usize, u64)>,
}

/// Whose turn it is at optimising.
struct Turn {
    is_for_cores: bool,
    ends_at: u64,
    patience: u64,
    /// The bound when cores last gained enough to keep their turn.
    least: Value,
}

impl<'a> Learner<'a> {
    /// For a valid model. Learners with different numbers search in different ways.
    pub fn new(model: &'a Model, task: Task<'a>, number: usize, control: &Control) -> Result<Self, Failure> {
        let objective = matches!(task, Task::Optimize(_)).then(|| objective_of(model)).transpose()?;
        let seed = control.seed().wrapping_add((number as u64 / 2) << 32);
        let mut solver = Solver::new(model, objective, seed);
        if number % 2 == 1 {
            solver.restarts = Restarts::new(vec![Mode::Focused, Mode::Stable]);
        }
        let (is_odd, patience) = (number % 2 == 1, PATIENCE[number % 2]);
        let turn =
            Turn { is_for_cores: is_odd, ends_at: if is_odd { patience } else { TURN }, patience, least: Value::MIN };
        Ok(Self { solver, task, solutions: 0, descent: Descent::default(), cores: None, turn, exchange: None })
    }

    /// Trades short clauses from now on, unless it lists or counts.
    pub fn join(&mut self, exchange: &'a Exchange, number: usize) {
        if matches!(self.task, Task::Solve(_) | Task::Optimize(_)) {
            self.solver.outbox = Some(Vec::new());
            // Cores are left to the learners with odd numbers.
            if number.is_multiple_of(2) {
                self.cores = Some(None);
            }
            self.exchange = Some((exchange, number, self.work() + WORK_PER_TRADE));
        }
    }

    /// The steps taken so far, in the backtracker's unit.
    pub fn work(&self) -> u64 {
        self.solver.work()
    }

    pub fn conflicts(&self) -> u64 {
        self.solver.conflicts
    }

    /// The solutions listed or counted so far.
    pub fn solutions(&self) -> u64 {
        self.solutions
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let state = &self.solver.state;
        3 * state.trail.bytes()
            + 200 * (state.trail.atoms().len() + state.network.members.len())
            + 12 * state.clauses.size()
    }

    /// Searches until the task is done, the control stops or its effort is spent.
    pub fn finish(&mut self, control: &Control) -> Result<Ending, Failure> {
        self.advance(u64::MAX, control).unwrap_or(Ok(Ending::Stopped))
    }

    /// Searches on for about this much work. `None` if there is more to do, and the control allows it.
    pub fn advance(&mut self, work: u64, control: &Control) -> Option<Result<Ending, Failure>> {
        let (whole, last_work) = (Allowance::of(control), self.work().saturating_add(work));
        let ending = loop {
            if self.work() >= last_work {
                return None;
            }
            if control.stopped() || self.solver.conflicts >= whole.conflicts || self.work() >= whole.work {
                break Ending::Stopped;
            }
            let work = SLICE.min(last_work - self.work());
            match self.step(Allowance { work, conflicts: whole.conflicts - self.solver.conflicts }, control) {
                Verdict::Solved if self.report().is_break() => break Ending::Enough,
                Verdict::Refuted => break Ending::Exhausted,
                Verdict::Solved | Verdict::Stopped => {}
            }
        };
        Some(match self.task {
            Task::Count(_, census) => census.record(Tally { count: self.solutions.into(), ending }),
            _ => Ok(ending),
        })
    }

    fn step(&mut self, allowance: Allowance, control: &Control) -> Verdict {
        if let Task::Optimize(incumbent) = self.task {
            self.descent.catch_up(&mut self.solver, incumbent, control);
        }
        if let Some((exchange, number, due)) = self.exchange.as_mut().filter(|trade| self.solver.work() >= trade.2) {
            let own = self.solver.outbox.replace(Vec::new()).unwrap_or_default();
            exchange.trade(*number, &own).iter().for_each(|(lits, glue)| self.solver.add_with_glue(lits, *glue));
            *due = self.solver.work() + WORK_PER_TRADE;
        }
        match self.task {
            _ if self.solver.is_refuted() => Verdict::Refuted,
            Task::Optimize(incumbent) => self.optimize(incumbent, allowance, control),
            _ => self.solver.search(allowance, control),
        }
    }

    fn optimize(&mut self, incumbent: &Incumbent, allowance: Allowance, control: &Control) -> Verdict {
        let (best, cores) = (self.descent.best, self.cores.as_ref().and_then(Option::as_ref));
        let least = cores.map_or(Value::MIN, |cores| cores.bound).max(self.solver.least_cost());
        // That bound holds of all that beat some answer, and so of every answer unless it has passed the best.
        let sense = incumbent.sense();
        incumbent.prove(sense.cost(incumbent.best().map_or(least, |best| sense.cost(best).min(least))));
        self.turn.update(best, least, self.solver.work());
        if self.turn.is_for_cores
            && let Some(cores) = self.cores.get_or_insert_with(|| Cores::new(&mut self.solver))
        {
            return cores.advance(&mut self.solver, best, allowance, control);
        }
        self.descent.advance(&mut self.solver, allowance, control)
    }

    /// Passes on the solution that has been found, and rules it out.
    fn report(&mut self) -> Flow {
        self.solutions += 1;
        match self.task {
            Task::Optimize(incumbent) => {
                self.descent.offer(&mut self.solver, incumbent)?;
                if let Some(Some(cores)) = self.cores.as_mut().filter(|_| self.turn.is_for_cores) {
                    cores.widen(&mut self.solver);
                }
                return Flow::Continue(());
            }
            Task::Solve(sink) | Task::List(_, sink) => sink(&self.solver.answer())?,
            Task::Count(..) => {}
        }
        self.solver.state.work += 16 * self.solver.model.answer_vars().len() as u64;
        self.solver.add_clause(&self.solver.other_than_last());
        Flow::Continue(())
    }
}

impl Turn {
    /// Passes the turn on if it is over, given the best cost and the bound.
    fn update(&mut self, best: Option<Value>, least: Value, work: u64) {
        // A gain counts if a few dozen more like it would close the gap.
        let gain = least.saturating_sub(self.least);
        if self.is_for_cores && gain > best.map_or(0, |best| (best - least) / 64) {
            (self.least, self.ends_at) = (least, work + self.patience);
        } else if work >= self.ends_at {
            self.is_for_cores = !self.is_for_cores;
            self.patience += if self.is_for_cores { self.patience / 2 } else { 0 };
            self.ends_at = work + self.patience * if self.is_for_cores { 1 } else { DESCENT_SHARE };
        }
    }
}
