//! The solvers, behind one trait.

mod backtrack;
mod ilp;
mod loose;
mod sat;
#[cfg(test)]
mod tests;
mod worker;

pub use backtrack::Backtrack;
pub(crate) use backtrack::{Outlook, Paced, cubes, narrowed, stake};
pub use ilp::Ilp;
pub(crate) use sat::Process;
pub use sat::{Sat, SatSolver, SolverCommand};

use crate::model::Model;
use crate::search::{Control, Ending, Failure, Incumbent, Sink, Tally, count_by_listing};

/// A solver for any [`Model`] that passes [`Model::validate`].
///
/// Each method returns [`Ending::Stopped`] soon after the control stops or its effort is spent.
/// Only `optimize` reads the objective. None reads the shard: the engine cuts the model first.
pub trait Backend: Sync {
    /// The name that `--backend` knows it by.
    fn name(&self) -> &'static str;

    /// Whether the clauses of [`Model::break_symmetry`] save it more time than they cost.
    fn gains_by_breaking_symmetry(&self) -> bool {
        true
    }

    /// Gives the sink every answer, each once, until it has had enough.
    fn enumerate(&self, model: &Model, control: &Control, sink: Sink) -> Result<Ending, Failure>;

    /// Looks for one answer, so it may restart or race. The sink takes the first and wants no more.
    fn solve(&self, model: &Model, control: &Control, sink: Sink) -> Result<Ending, Failure> {
        self.enumerate(model, control, sink)
    }

    /// Counts the answers.
    fn count(&self, model: &Model, control: &Control) -> Result<Tally, Failure> {
        count_by_listing(|sink| self.enumerate(model, control, sink))
    }

    /// Offers ever better answers. Exhausted means that none beats the incumbent's, whoever found that.
    fn optimize(&self, model: &Model, control: &Control, incumbent: &Incumbent) -> Result<Ending, Failure>;
}
