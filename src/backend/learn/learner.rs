//! One thread's work on a task, which can be done in slices.

use super::descent::Descent;
use super::solver::{Allowance, Solver, Verdict};
use crate::backend::objective_of;
use crate::model::Model;
use crate::search::{Control, Ending, Failure, Task};

/// The work between looks at what other searches have found.
const SLICE: u64 = 1 << 20;

pub struct Learner<'a> {
    solver: Solver<'a>,
    task: Task<'a>,
    descent: Descent,
}

impl<'a> Learner<'a> {
    /// The model must be valid. It declines to count.
    pub fn new(model: &'a Model, task: Task<'a>, control: &Control) -> Result<Self, Failure> {
        let objective = match task {
            Task::Optimize(_) => Some(objective_of(model)?),
            Task::Solve(_) | Task::List(..) => None,
            Task::Count(..) => return Err(Failure::Declined),
        };
        Ok(Self { solver: Solver::new(model, objective, control.seed()), task, descent: Descent::default() })
    }

    /// Searches until the task is done, the control stops or its effort is spent.
    pub fn finish(&mut self, control: &Control) -> Ending {
        self.advance(u64::MAX, control).unwrap_or(Ending::Stopped)
    }

    /// Searches on for about this much work. `None` if there is more to do, and the control allows it.
    pub fn advance(&mut self, work: u64, control: &Control) -> Option<Ending> {
        let (whole, last_work) = (Allowance::of(control), self.solver.work().saturating_add(work));
        while self.solver.work() < last_work {
            if control.stopped() || self.solver.conflicts >= whole.conflicts || self.solver.work() >= whole.work {
                return Some(Ending::Stopped);
            }
            let work = SLICE.min(last_work - self.solver.work());
            if let Some(ending) =
                self.step(Allowance { work, conflicts: whole.conflicts - self.solver.conflicts }, control)
            {
                return Some(ending);
            }
        }
        None
    }

    fn step(&mut self, allowance: Allowance, control: &Control) -> Option<Ending> {
        let sink = match self.task {
            Task::Optimize(incumbent) => return self.descent.advance(&mut self.solver, incumbent, allowance, control),
            Task::Solve(sink) | Task::List(_, sink) => sink,
            Task::Count(..) => unreachable!("it declines to count"),
        };
        match self.solver.search(allowance, control) {
            Verdict::Solved => {
                if sink(&self.solver.answer()).is_break() {
                    return Some(Ending::Enough);
                }
                self.solver.add_clause(&self.solver.other_than_last());
                None
            }
            Verdict::Refuted => Some(Ending::Exhausted),
            Verdict::Stopped => None,
        }
    }
}
