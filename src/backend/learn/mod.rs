//! Search that learns clauses from its propagators: lazy clause generation (Ohrimenko, Stuckey and Codish, 2009).

mod analysis;
mod brancher;
mod clauses;
mod code;
mod cores;
mod descent;
mod exchange;
mod learner;
mod propagation;
mod replay;
mod restarts;
mod solver;
mod stamps;
#[cfg(test)]
mod tests;
mod totalizer;
mod trail;
mod vsids;

pub(crate) use exchange::Exchange;
pub(crate) use learner::Learner;
pub(crate) use solver::{Solver, Verdict};

use super::loose::Loose;
use crate::model::Model;
use crate::search::{Control, Ending, Failure, Method, Scope, Solutions, Task, TaskKind};

/// The learning search. It reads every constraint as it stands, and makes literals only as conflicts need them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Learn;

impl Method<Model> for Learn {
    fn scope(&self) -> Scope {
        Scope::new("learn", "our own propagation with clause learning", TaskKind::ALL)
    }

    fn run(&self, model: &Model, task: Task, control: &Control) -> Result<Ending, Failure> {
        model.validate()?;
        let run = |model: &Model, task: Task| Learner::new(model, task, 0, control)?.finish(control);
        match task {
            Task::Solve(_) | Task::Optimize(_) => run(model, task),
            Task::List(..) | Task::Count(..) => Loose::perform(model, task, control, |tied, sink| {
                let mut fixed = model.clone();
                for (_, &var) in
                    model.answer_vars().iter().enumerate().filter(|(place, _)| tied.binary_search(place).is_err())
                {
                    fixed.restrict(var, model.domain(var).min()..=model.domain(var).min());
                }
                run(&fixed, Task::List(Solutions::All, sink))
            }),
        }
    }
}
