//! A yes-or-no question about a puzzle: what an export states and a proof refutes.

use super::Outcome;
use super::gate::admit;
use crate::backend::Backend;
use crate::model::Model;
use crate::puzzle::Puzzle;
use crate::search::{Control, Credit, Ending, Failure, Value, first_answer};

/// Asks whether a puzzle has a solution. By default every solution answers it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Question {
    /// Only solutions with this objective or a better one answer it.
    pub bound: Option<Value>,
    /// Many solutions are ruled out, but never all of a class of symmetric ones.
    pub breaks_symmetry: bool,
}

impl Question {
    /// The model whose solutions answer the question. It has passed [`Model::validate`].
    pub fn model(self, puzzle: &dyn Puzzle) -> Result<Model, Failure> {
        if puzzle.is_truncated() {
            return Err(Failure::Refused("no formula has exactly these solutions; give every integer bounds".into()));
        }
        let mut model = self.bound.map_or_else(|| puzzle.model(), |bound| puzzle.model_within(bound))?;
        model.validate()?;
        if self.breaks_symmetry {
            model.break_symmetry(&puzzle.symmetries());
        }
        Ok(model)
    }

    /// Gives just that model to a back end. An answer is not optimised.
    pub fn put_to(self, backend: &dyn Backend, puzzle: &dyn Puzzle, control: &Control) -> Result<Outcome, Failure> {
        let model = self.model(puzzle)?;
        control.monitor().credit(Credit::backend(backend.name()));
        match first_answer(|sink| backend.solve(&model, control, sink))? {
            (Some(answer), _) => self.admit(puzzle, answer),
            (None, ending) => Ok(Outcome::new(None, ending)),
        }
    }

    /// Checks a solver's answer against the puzzle's rule and the bound.
    pub fn admit(self, puzzle: &dyn Puzzle, answer: Vec<Value>) -> Result<Outcome, Failure> {
        admit(puzzle, &answer)?;
        let objective = puzzle.score(&answer);
        match (puzzle.sense(), objective, self.bound) {
            (Some(sense), Some(score), Some(bound)) if sense.cost(score) > sense.cost(bound) => Err(Failure::Wrong(
                format!("the solver's answer has the objective {score}, which misses the bound {bound}"),
            )),
            _ => Ok(Outcome { objective, ..Outcome::new(Some(answer), Ending::Enough) }),
        }
    }
}
