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

use super::Backend;
use crate::model::{Model, Objective};
use crate::search::{Control, Ending, Failure, Incumbent, Sink, Tally};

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

impl Backend for Paced<'_> {
    fn name(&self) -> &'static str {
        Backtrack.name()
    }

    fn enumerate(&self, model: &Model, control: &Control, sink: Sink) -> Result<Ending, Failure> {
        let task = Task::new(Goal::List(sink), control, self.0);
        let list = |root: State| {
            let mut team = Team::new(Worker::new(root));
            team.restart(&task);
            team.finish(&task)
        };
        from_root(model, None, control, |work| task.creep(work), list).or_else(Ok)
    }

    fn solve(&self, model: &Model, control: &Control, sink: Sink) -> Result<Ending, Failure> {
        let task = Task::new(Goal::List(sink), control, self.0);
        from_root(model, None, control, |work| task.creep(work), |root| restarts::take_turns(root, &task)).or_else(Ok)
    }

    fn count(&self, model: &Model, control: &Control) -> Result<Tally, Failure> {
        let task = Task::new(Goal::Count, control, self.0);
        let tally = from_root(model, None, control, |work| task.creep(work), |root| count::count(root, &task));
        Ok(tally.unwrap_or_else(|ending| Tally { count: 0u8.into(), ending }))
    }

    fn optimize(&self, model: &Model, control: &Control, incumbent: &Incumbent) -> Result<Ending, Failure> {
        let objective = model.objective().ok_or_else(|| Failure::Refused("the model has no objective".into()))?;
        let task = Task::new(Goal::Improve(incumbent), control, self.0);
        let improve = |root: State| {
            incumbent.prove(objective.sense.cost(root.cost_bound()));
            restarts::take_turns(root, &task)
        };
        from_root(model, Some(objective), control, |work| task.creep(work), improve).or_else(Ok)
    }
}

impl Backend for Backtrack {
    fn name(&self) -> &'static str {
        "backtrack"
    }

    fn enumerate(&self, model: &Model, control: &Control, sink: Sink) -> Result<Ending, Failure> {
        Paced(&|_| control.threads()).enumerate(model, control, sink)
    }

    fn solve(&self, model: &Model, control: &Control, sink: Sink) -> Result<Ending, Failure> {
        Paced(&|_| control.threads()).solve(model, control, sink)
    }

    fn count(&self, model: &Model, control: &Control) -> Result<Tally, Failure> {
        Paced(&|_| control.threads()).count(model, control)
    }

    fn optimize(&self, model: &Model, control: &Control, incumbent: &Incumbent) -> Result<Ending, Failure> {
        Paced(&|_| control.threads()).optimize(model, control, incumbent)
    }
}
