//! The [`Oracle`]: a solver that stays warm through many questions about one model.

use super::gate::admit;
use crate::backend::{Solver, Verdict};
use crate::model::{Halt, IntVar, Lit, Model};
use crate::puzzle::Puzzle;
use crate::search::{Control, Credit, Value};

/// Whether a model has a solution in which some literals hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    Yes,
    /// With those of the literals that are to blame.
    No(Vec<Lit>),
}

pub(crate) struct Oracle<'a> {
    solver: Solver<'a>,
    control: &'a Control,
}

impl<'a> Oracle<'a> {
    pub fn new(model: &'a Model, control: &'a Control) -> Result<Self, Halt> {
        model.validate()?;
        control.monitor().credit(Credit::backend("learn"));
        Ok(Self { solver: Solver::new(model, None, control.seed()), control })
    }

    /// It is quicker if the literals begin as the last question's did.
    pub fn ask(&mut self, assumptions: &[Lit]) -> Result<Reply, Halt> {
        match self.solver.solve(assumptions, self.control) {
            Verdict::Solved => Ok(Reply::Yes),
            Verdict::Refuted => Ok(Reply::No(self.solver.core())),
            Verdict::Stopped => Err(Halt::Stopped),
        }
    }

    /// Requires one of the literals in all later questions.
    pub fn require(&mut self, clause: &[Lit]) {
        self.solver.add_clause(clause);
    }

    /// Makes the next solution a random one, though not uniformly so.
    pub fn shuffle(&mut self) {
        self.solver.shuffle();
    }

    /// A variable's value in the solution just found.
    pub fn value(&self, var: IntVar) -> Value {
        self.solver.value(var)
    }

    pub fn holds(&self, lit: Lit) -> bool {
        lit.admits(self.value(lit.var))
    }

    /// The answer just found, which no checker has seen.
    pub fn answer(&self) -> Vec<Value> {
        self.solver.answer()
    }

    pub fn checked_answer(&self, puzzle: &dyn Puzzle) -> Result<Vec<Value>, Halt> {
        let answer = self.answer();
        admit(puzzle, &answer)?;
        Ok(answer)
    }
}
