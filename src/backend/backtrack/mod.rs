//! Our own constraint solver: propagation and depth-first search, on every core.

mod clauses;
mod cubes;
mod narrowed;
mod pace;
mod primal;
mod problem;
mod relaxation;
mod search;
mod state;
#[cfg(test)]
mod tests;

pub(crate) use cubes::cubes;
pub(crate) use narrowed::narrowed;
use pace::Pace;
pub(crate) use pace::{Outlook, side_budget};
use problem::Problem;
use search::{Context, Dfs, Goal, ParallelDfs};
use state::{Interruption, State};

use super::objective_of;
use crate::model::{Model, Objective};
use crate::search::{Control, Ending, Failure, Method, Scope, Tally, Task, TaskKind};

/// The backtracker. It reads every constraint as it stands, so no model is too large to encode.
#[derive(Clone, Copy, Debug, Default)]
pub struct Backtrack;

/// The backtracker, on as many threads as someone else allows from moment to moment.
pub(crate) struct Paced<'a>(pub Pace<'a>);

/// Runs a search from the propagated root, or says how it ended before it began. See [`State::new`] for `go_on`.
fn from_root<T>(
    model: &Model,
    objective: Option<&Objective>,
    control: &Control,
    go_on: impl Fn(u64) -> bool,
    search: impl FnOnce(State) -> T,
) -> Result<T, Ending> {
    if control.stopped() {
        return Err(Ending::Stopped);
    }
    let (problem, store) = Problem::new(model, objective).map_err(|_| Ending::Exhausted)?;
    State::new(&problem, store, control, go_on).map(search).map_err(|interruption| match interruption {
        Interruption::Conflict => Ending::Exhausted,
        Interruption::Stopped | Interruption::Paused => Ending::Stopped,
    })
}

impl Method<Model> for Paced<'_> {
    fn scope(&self) -> Scope {
        Backtrack.scope()
    }

    fn run(&self, model: &Model, task: Task, control: &Control) -> Result<Ending, Failure> {
        model.validate()?;
        let (goal, objective) = match task {
            Task::Solve(sink) | Task::List(_, sink) => (Goal::List(sink), None),
            Task::Count(..) => (Goal::Count, None),
            Task::Optimize(incumbent) => (Goal::Improve(incumbent), Some(objective_of(model)?)),
        };
        let context = Context::new(goal, control, self.0);
        let search = |root: State| match task {
            Task::Solve(_) => Ok(primal::take_turns(root, &context)),
            Task::List(..) | Task::Count(..) => {
                let mut dfs = ParallelDfs::new(Dfs::new(root));
                dfs.restart(&context);
                match (dfs.finish(&context), task) {
                    (ending, Task::Count(_, census)) => census.record(Tally { count: dfs.count(), ending }),
                    (ending, _) => Ok(ending),
                }
            }
            Task::Optimize(incumbent) => {
                incumbent.prove(incumbent.sense().cost(root.cost_bound()));
                Ok(primal::take_turns(root, &context))
            }
        };
        from_root(model, objective, control, |work| context.creep(work), search).unwrap_or_else(|ending| match task {
            Task::Count(_, census) => census.record(Tally { count: 0u8.into(), ending }),
            _ => Ok(ending),
        })
    }
}

impl Method<Model> for Backtrack {
    fn scope(&self) -> Scope {
        Scope::new("backtrack", "our own propagation and backtracking, on all cores", TaskKind::ALL)
    }

    fn run(&self, model: &Model, task: Task, control: &Control) -> Result<Ending, Failure> {
        Paced(&|_| control.threads()).run(model, task, control)
    }
}
