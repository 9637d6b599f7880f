//! Solving a model as an integer program.

mod bounds;
mod microlp;
mod solver;
mod tree;

use itertools::Itertools;

use self::tree::{Goal, Tree};
use super::SolverCommand;
use super::loose::Loose;
use crate::encode::{Formulation, Halt};
use crate::model::{IntVar, Model};
use crate::search::{Control, Ending, Failure, Method, Scope, Stat, Task, TaskKind};

/// Diving gets this much work for each entry of the program, about the time of microlp's first turn, before that turn.
const HEAD_START: u64 = 1000;

/// The back end that solves an integer program with microlp, in the default formulation.
#[derive(Clone, Copy, Debug)]
pub struct Ilp;

/// The same with a choice of formulation and solver.
#[derive(Clone, Debug)]
pub struct Milp {
    formulation: Formulation,
    command: Option<SolverCommand>,
    head_start: u64,
}

impl Milp {
    /// microlp on this formulation.
    pub fn new(formulation: Formulation) -> Self {
        Self { formulation, command: None, head_start: HEAD_START }
    }

    /// Has another program, which reads an LP file, decide each subtree in place of microlp and diving.
    pub fn with_solver(self, command: SolverCommand) -> Self {
        Self { command: Some(command), ..self.without_head_start() }
    }

    pub(super) fn without_head_start(self) -> Self {
        Self { head_start: 0, ..self }
    }

    fn search(&self, model: &Model, tied: &[IntVar], goal: Goal, control: &Control) -> Result<Ending, Failure> {
        let ending = Tree::new(self, model, goal, control).and_then(|mut tree| {
            let ending = tree.search(tied);
            control.monitor().add(Stat::Nodes, tree.nodes);
            ending
        });
        ending.or_else(Halt::ending)
    }
}

impl Method<Model> for Milp {
    fn scope(&self) -> Scope {
        match self.command {
            None => Scope::new("ilp", "integer programming, by good_lp and microlp", TaskKind::ALL),
            Some(_) => Scope::new("external", "an outside integer-programming solver", TaskKind::ALL),
        }
    }

    fn run(&self, model: &Model, task: Task, control: &Control) -> Result<Ending, Failure> {
        model.validate()?;
        let Task::Optimize(incumbent) = task else {
            return Loose::perform(model, task, control, |tied, sink| {
                let tied = tied.iter().map(|&position| model.answer_vars()[position]).collect_vec();
                self.search(model, &tied, Goal::List(sink), control)
            });
        };
        super::objective_of(model)?;
        let ending = self.search(model, model.answer_vars(), Goal::Optimize(incumbent), control)?;
        Ok(if incumbent.is_optimal() { Ending::Exhausted } else { ending })
    }
}

impl Method<Model> for Ilp {
    fn scope(&self) -> Scope {
        Milp::new(Formulation::default()).scope()
    }

    fn run(&self, model: &Model, task: Task, control: &Control) -> Result<Ending, Failure> {
        Milp::new(Formulation::default()).run(model, task, control)
    }
}
