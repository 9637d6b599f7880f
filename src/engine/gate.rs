//! The gate that every answer passes on its way out.

use std::sync::OnceLock;

use crate::puzzle::Puzzle;
use crate::search::{Failure, Flow, Value};

/// Checks answers from any thread, and remembers the first that is wrong.
pub(super) struct Gate<'a> {
    puzzle: &'a dyn Puzzle,
    wrong: OnceLock<String>,
}

impl<'a> Gate<'a> {
    pub fn new(puzzle: &'a dyn Puzzle) -> Self {
        Self { puzzle, wrong: OnceLock::new() }
    }

    /// Stops the search unless the answer obeys the rule and has the score, if one is claimed.
    pub fn admit(&self, answer: &[Value], score: Option<Value>) -> Flow {
        let fault = match (self.puzzle.check(answer), score) {
            (Err(fault), _) => fault.0,
            (Ok(()), Some(score)) if self.puzzle.score(answer) != Some(score) => {
                format!("its objective is not {score}")
            }
            (Ok(()), _) => return Flow::Continue(()),
        };
        self.wrong.get_or_init(|| fault);
        Flow::Break(())
    }

    /// The search's result, unless it gave a wrong answer.
    pub fn close<T>(&self, result: Result<T, Failure>) -> Result<T, Failure> {
        match self.wrong.get() {
            Some(fault) => Err(Failure::Wrong(format!("the solver's answer failed the checker: {fault}"))),
            None => result,
        }
    }
}

/// Checks a single answer.
pub(super) fn admit(puzzle: &dyn Puzzle, answer: &[Value]) -> Result<(), Failure> {
    let gate = Gate::new(puzzle);
    _ = gate.admit(answer, None);
    gate.close(Ok(()))
}
