//! A puzzle narrowed to its optimal solutions, which can then be listed and counted like any other's.

use crate::model::{Model, Symmetries, eq};
use crate::puzzle::{Claim, Clues, Detail, Fault, InputError, Puzzle, Worksheet};
use crate::search::{Failure, Value};

/// The puzzle, with no objective, whose solutions are those of `puzzle` that have this score.
pub(super) fn at_score(puzzle: &dyn Puzzle, score: Value) -> Box<dyn Puzzle + '_> {
    match puzzle.ladder() {
        Some(ladder) => ladder.rung(score),
        None => Box::new(AtScore { puzzle, score }),
    }
}

struct AtScore<'a> {
    puzzle: &'a dyn Puzzle,
    score: Value,
}

impl AtScore<'_> {
    fn narrow(&self, model: &mut Model) {
        if let Some(objective) = model.take_objective() {
            model.require(eq(objective.sum, self.score));
        }
    }
}

impl Puzzle for AtScore<'_> {
    fn model(&self) -> Result<Model, Failure> {
        let mut model = self.puzzle.model()?;
        self.narrow(&mut model);
        Ok(model)
    }

    fn worksheet(&self, clues: Clues) -> Result<Worksheet, Failure> {
        let mut sheet = self.puzzle.worksheet(clues)?;
        self.narrow(&mut sheet.model);
        Ok(sheet)
    }

    fn check(&self, answer: &[Value]) -> Result<(), Fault> {
        self.puzzle.check(answer)?;
        if self.puzzle.score(answer) == Some(self.score) {
            Ok(())
        } else {
            Err(Fault(format!("its objective is not the optimum, {}", self.score)))
        }
    }

    fn read_answer(&self, claim: &Claim) -> Result<Vec<Value>, InputError> {
        self.puzzle.read_answer(claim)
    }

    fn write_text(&self, answer: &[Value], detail: Detail, out: &mut String) {
        self.puzzle.write_text(answer, detail, out);
    }

    fn write_json(&self, answer: &[Value], out: &mut Vec<u8>) -> serde_json::Result<()> {
        self.puzzle.write_json(answer, out)
    }

    fn symmetries(&self) -> Symmetries {
        self.puzzle.symmetries()
    }
}
