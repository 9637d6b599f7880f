//! One thread's depth-first walk, which can be paused and can give subtrees away.

use super::counter::Counter;
use super::job::{Job, Pool};
use super::{Brancher, Context, Goal, VarOrder};
use crate::backend::backtrack::state::{Interruption, State};
use crate::model::propagation::Narrowed;
use crate::model::{Lit, Role, Value};
use crate::search::{Ending, Flow, Stat};

/// Why a walk returned. Of two threads' reasons, the greater counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Halt {
    Exhausted,
    /// Its allowance is spent, and it can go on later.
    Paused,
    Stopped,
    Enough,
}

impl Halt {
    /// How the search ended, if it has.
    pub fn ending(self) -> Option<Ending> {
        match self {
            Self::Exhausted => Some(Ending::Exhausted),
            Self::Paused => None,
            Self::Stopped => Some(Ending::Stopped),
            Self::Enough => Some(Ending::Enough),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// A first branch, whose opposite is still to be searched.
    Open,
    /// A first branch whose opposite went to another thread.
    Given,
    /// The opposite of a branch that has been searched. It has no level of its own.
    Second,
    /// One value of a free variable, which stands for all of them.
    Free,
}

#[derive(Clone, Copy)]
struct Step {
    lit: Lit,
    kind: Kind,
    /// The brancher's mark before the step.
    settled: usize,
    /// The estimated part of the whole tree that lies beyond the step, and beyond its opposite.
    shares: (f64, f64),
}

#[derive(Clone)]
// Neighbours in a list run on different cores, and must not share a cache line.
#[repr(align(128))]
pub struct Dfs<'a> {
    pub state: State<'a>,
    pub brancher: Brancher,
    /// No cost above this is wanted, whatever the best so far.
    pub cost_cap: Value,
    /// The way to the subtree being walked.
    path: Vec<Lit>,
    steps: Vec<Step>,
    factors: Vec<u64>,
    share: f64,
    /// How entering the current node went. `None` when there is no subtree to walk.
    node: Option<Result<(), Interruption>>,
    /// The estimated part of the whole tree that has been searched since this was last taken.
    pub covered: f64,
    /// The solutions met, each of which may stand for many.
    pub leaves: u64,
    pub counter: Counter,
    pub conflicts: u64,
    nodes: u64,
    answer: Vec<Value>,
}

impl<'a> Dfs<'a> {
    pub fn new(state: State<'a>) -> Self {
        Self {
            brancher: Brancher::new(&state),
            state,
            cost_cap: Value::MAX,
            path: Vec::new(),
            steps: Vec::new(),
            factors: Vec::new(),
            share: 0.0,
            node: None,
            covered: 0.0,
            leaves: 0,
            counter: Counter::default(),
            conflicts: 0,
            nodes: 0,
            answer: Vec::new(),
        }
    }

    pub fn set_order(&mut self, order: VarOrder) {
        self.brancher.order = order;
        self.state.is_relaxing = order == VarOrder::Relaxed;
        // Weights pay where dead ends are hard to foresee, and so does strong propagation.
        self.state.runs_optional = order == VarOrder::DomWdeg;
    }

    /// Gives up the subtree and goes back to the root.
    pub fn abandon(&mut self) {
        self.state.pop_all();
        self.steps.clear();
        self.brancher.settled = 0;
        self.node = None;
    }

    /// Starts on the whole tree.
    pub fn restart(&mut self, context: &Context) {
        self.start(Job::ROOT, context);
    }

    pub(super) fn start(&mut self, job: Job, context: &Context) {
        self.abandon();
        self.state.push_level();
        let entered =
            self.limit_cost(context).and_then(|()| job.path.iter().try_for_each(|&lit| self.state.store.enforce(lit)));
        self.node = Some(entered.map_err(Interruption::from).and_then(|()| self.state.propagate(context.control)));
        (self.path, self.factors, self.share) = (job.path, job.factors, job.share);
    }

    /// Deals with a solution that was found some other way, once the propagators have agreed to it.
    pub fn adopt(&mut self, values: &[Value], context: &Context) -> Flow {
        let path = self.state.problem.model.vars().zip(values).map(|(var, &value)| var.is(value)).collect();
        self.cost_cap = Value::MAX;
        self.start(Job { path, ..Job::ROOT }, context);
        let flow = if self.node == Some(Ok(())) { self.report(context) } else { Flow::Continue(()) };
        self.abandon();
        flow
    }

    /// Walks on for about this much work, or this many dead ends. It gives subtrees to a pool that wants them.
    pub fn walk(&mut self, context: &Context, work: u64, conflicts: u64, pool: Option<&Pool>) -> Halt {
        let before = self.conflicts;
        let last_work = self.state.work.saturating_add(work);
        let last_conflict = before.saturating_add(conflicts.min(context.effort_left()).max(1));
        self.state.pause_at = last_work;
        let halt = loop {
            match self.node {
                None => break Halt::Exhausted,
                Some(Err(Interruption::Stopped)) => break Halt::Stopped,
                Some(Err(Interruption::Paused)) => self.node = Some(self.state.propagate(context.control)),
                Some(Err(Interruption::Conflict)) => {
                    self.conflicts += 1;
                    self.brancher.bump_weights(&mut self.state);
                    self.backtrack(context);
                }
                Some(Ok(())) => {
                    if self.descend(context).is_break() {
                        break Halt::Enough;
                    }
                }
            }
            let is_spent = self.state.work >= last_work || self.conflicts >= last_conflict;
            if self.node.is_some() && (is_spent || pool.is_some_and(Pool::is_closed)) {
                break Halt::Paused;
            }
            if let Some(pool) = pool.filter(|pool| pool.is_hungry()) {
                self.give_away(pool);
            }
        };
        self.state.pause_at = u64::MAX;
        context.spend_effort(self.conflicts - before);
        context.control.monitor().add(Stat::Conflicts, self.conflicts - before);
        context.control.monitor().add(Stat::Nodes, std::mem::take(&mut self.nodes));
        if halt == Halt::Paused && context.effort_left() == 0 { Halt::Stopped } else { halt }
    }

    /// Takes the first branch below the current node, or deals with the solution that it is.
    #[inline]
    fn descend(&mut self, context: &Context) -> Flow {
        let Some((lit, ways)) = self.brancher.pick(&mut self.state) else {
            self.report(context)?;
            // One witness is enough, so the other values of hidden variables are not tried.
            while self.steps.last().is_some_and(|step| self.is_hidden(step)) {
                self.retract();
            }
            self.backtrack(context);
            return Flow::Continue(());
        };
        let var = lit.var;
        let is_counted = matches!(context.goal, Goal::Count) && self.state.problem.model.role(var) != Role::Hidden;
        let (lit, kind, share) = if is_counted && self.state.is_free(var) {
            self.factors.push(self.state.store.size(var));
            (var.is(self.state.store.min(var)), Kind::Free, self.share)
        } else {
            (lit, Kind::Open, self.share / ways as f64)
        };
        self.steps.push(Step { lit, kind, settled: self.brancher.settled, shares: (share, self.share - share) });
        self.share = share;
        self.state.push_level();
        self.enter(lit, context);
        Flow::Continue(())
    }

    /// Leaves a finished node for the deepest branch that is still open.
    #[inline]
    fn backtrack(&mut self, context: &Context) {
        self.covered += self.share;
        while let Some(step) = self.retract() {
            if step.kind == Kind::Open {
                self.steps.push(Step { lit: !step.lit, kind: Kind::Second, ..step });
                (self.brancher.settled, self.share) = (step.settled, step.shares.1);
                return match self.limit_cost(context) {
                    Ok(()) => self.enter(!step.lit, context),
                    Err(conflict) => self.node = Some(Err(conflict.into())),
                };
            }
        }
        self.abandon();
    }

    #[inline]
    fn enter(&mut self, lit: Lit, context: &Context) {
        self.nodes += 1;
        self.node = Some(self.state.assume(lit, context.control));
    }

    #[inline]
    fn retract(&mut self) -> Option<Step> {
        let step = self.steps.pop()?;
        if step.kind != Kind::Second {
            self.state.pop_level();
        }
        if step.kind == Kind::Free {
            self.factors.pop();
        }
        Some(step)
    }

    #[inline]
    pub(super) fn limit_cost(&mut self, context: &Context) -> Narrowed {
        context.best_cost().map_or(Ok(()), |best| self.state.limit_cost(self.cost_cap.min(best - 1)))
    }

    fn is_hidden(&self, step: &Step) -> bool {
        self.state.problem.model.role(step.lit.var) == Role::Hidden
    }

    #[inline]
    fn report(&mut self, context: &Context) -> Flow {
        self.leaves += 1;
        match context.goal {
            Goal::Count => {
                self.counter.add_product(&self.factors);
                Flow::Continue(())
            }
            Goal::List(sink) => sink(self.answer()),
            Goal::Improve(incumbent) => {
                *context.guide() = self.state.problem.model.vars().map(|var| self.state.store.min(var)).collect();
                let score = incumbent.sense().cost(self.state.least_cost());
                incumbent.offer(self.answer(), score)
            }
        }
    }

    fn answer(&mut self) -> &[Value] {
        self.answer.clear();
        self.answer.extend(self.state.problem.model.answer_vars().iter().map(|&var| self.state.store.min(var)));
        self.state.work += self.answer.len() as u64;
        &self.answer
    }

    /// Gives away the open branch nearest the root, which is likely the largest. Says whether there was one.
    fn give_away(&mut self, pool: &Pool) -> bool {
        let open = self.steps.iter().position(|step| step.kind == Kind::Open);
        let Some(depth) = open.filter(|&depth| !self.is_hidden(&self.steps[depth])) else { return false };
        self.steps[depth].kind = Kind::Given;
        let mut job = self.job_at(depth, self.steps[depth].shares.1);
        job.path.push(!self.steps[depth].lit);
        pool.give(job);
        true
    }

    /// Leaves all that is left of the subtree to the others.
    pub(super) fn hand_over(&mut self, pool: &Pool) {
        while self.give_away(pool) {}
        if self.node.is_some() {
            pool.give(self.job_at(self.steps.iter().take_while(|step| !self.is_hidden(step)).count(), self.share));
        }
        self.abandon();
    }

    /// The subtree below the first `depth` steps.
    fn job_at(&self, depth: usize, share: f64) -> Job {
        let path = self.path.iter().copied().chain(self.steps[..depth].iter().map(|step| step.lit)).collect();
        let deeper = self.steps[depth..].iter().filter(|step| step.kind == Kind::Free).count();
        Job { path, factors: self.factors[..self.factors.len() - deeper].to_vec(), share }
    }
}
