//! The solvers that take any model.

mod backtrack;
mod command;
mod count;
mod ilp;
mod learn;
mod loose;
mod network;
mod process;
mod sat;
#[cfg(test)]
mod tests;
mod worker;

pub use backtrack::Backtrack;
pub(crate) use backtrack::{Outlook, Paced, cubes, narrowed, side_budget};
pub use command::{Language, SolverCommand};
pub use count::Counter;
pub(crate) use count::{Counting, Progress, settle_parity};
pub use ilp::{Ilp, Milp};
pub use learn::Learn;
pub(crate) use learn::{Exchange, Learner, Solver, Verdict};
pub(crate) use process::Process;
pub use sat::{Sat, SatSolver};

use crate::model::{Model, Objective};
use crate::search::{Census, Control, Ending, Failure, Incumbent, Method, Sink, Solutions, Tally, Task};

/// A [`Method`] for any [`Model`], with a call for each task.
///
/// Each back end first refuses a model that fails [`Model::validate`]. Only `optimize` reads the objective. None
/// reads the shard: the engine cuts the model first.
pub trait Backend: Method<Model> {
    /// The name that `--backend` knows it by.
    fn name(&self) -> &'static str {
        self.scope().name
    }

    /// See [`Task::Solve`].
    fn solve(&self, model: &Model, control: &Control, sink: Sink) -> Result<Ending, Failure> {
        self.run(model, Task::Solve(sink), control)
    }

    /// See [`Task::List`].
    fn enumerate(&self, model: &Model, control: &Control, sink: Sink) -> Result<Ending, Failure> {
        self.run(model, Task::List(Solutions::All, sink), control)
    }

    /// Counts the answers.
    fn count(&self, model: &Model, control: &Control) -> Result<Tally, Failure> {
        Census::take(|census| self.run(model, Task::Count(Solutions::All, census), control))
    }

    /// See [`Task::Optimize`].
    fn optimize(&self, model: &Model, control: &Control, incumbent: &Incumbent) -> Result<Ending, Failure> {
        self.run(model, Task::Optimize(incumbent), control)
    }
}

impl<M: Method<Model> + ?Sized> Backend for M {}

/// The objective of a model that is to be optimised.
fn objective_of(model: &Model) -> Result<&Objective, Failure> {
    model.objective().ok_or_else(|| Failure::Refused("the model has no objective".into()))
}
