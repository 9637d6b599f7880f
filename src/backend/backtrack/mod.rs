//! Our own constraint solver: propagation and depth-first search, on every core.

mod agenda;
mod bits;
mod clauses;
mod count;
mod cubes;
mod lists;
mod narrowed;
mod network;
mod pace;
mod presolve;
mod propagators;
mod relaxation;
mod repair;
mod restarts;
mod search;
mod state;
mod store;
#[cfg(test)]
mod tests;

pub(crate) use cubes::cubes;
pub(crate) use narrowed::narrowed;
use network::Network;
use pace::Pace;
pub(crate) use pace::{Outlook, stake};
use search::{Goal, Task, Team, Worker};
use state::{Setback, State};

use super::objective_of;
use crate::model::{Model, Objective};
use crate::search::{Control, Ending, Failure, Method, Scope, Tally, TaskKind};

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
    let (network, store) = Network::new(model, objective).map_err(|_| Ending::Exhausted)?;
    State::new(&network, store, control, go_on).map(search).map_err(|setback| match setback {
        Setback::Conflict => Ending::Exhausted,
        Setback::Stopped | Setback::Paused => Ending::Stopped,
    })
}

impl Method<Model> for Paced<'_> {
    fn scope(&self) -> Scope {
        Backtrack.scope()
    }

    fn run(&self, model: &Model, task: crate::search::Task, control: &Control) -> Result<Ending, Failure> {
        use crate::search::Task::{Count, List, Optimize, Solve};
        model.validate()?;
        let (goal, objective) = match task {
            Solve(sink) | List(_, sink) => (Goal::List(sink), None),
            Count(..) => (Goal::Count, None),
            Optimize(incumbent) => (Goal::Improve(incumbent), Some(objective_of(model)?)),
        };
        let shared = Task::new(goal, control, self.0);
        let search = |root: State| match task {
            Solve(_) => Ok(restarts::take_turns(root, &shared)),
            List(..) => {
                let mut team = Team::new(Worker::new(root));
                team.restart(&shared);
                Ok(team.finish(&shared))
            }
            Count(_, census) => census.record(count::count(root, &shared)),
            Optimize(incumbent) => {
                incumbent.prove(incumbent.sense().cost(root.cost_bound()));
                Ok(restarts::take_turns(root, &shared))
            }
        };
        from_root(model, objective, control, |work| shared.creep(work), search).unwrap_or_else(|ending| match task {
            Count(_, census) => census.record(Tally { count: 0u8.into(), ending }),
            _ => Ok(ending),
        })
    }
}

impl Method<Model> for Backtrack {
    fn scope(&self) -> Scope {
        Scope::new("backtrack", "our own propagation and backtracking, on all cores", TaskKind::ALL)
    }

    fn run(&self, model: &Model, task: crate::search::Task, control: &Control) -> Result<Ending, Failure> {
        Paced(&|_| control.threads()).run(model, task, control)
    }
}
