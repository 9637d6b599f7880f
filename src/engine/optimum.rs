//! A puzzle narrowed to its optimal or its earliest solutions, which can then be listed and counted like any other's.

use crate::model::{Model, Symmetries, eq};
use crate::puzzle::{Claim, Clues, Detail, Fault, InputError, Order, Puzzle, Worksheet};
use crate::search::{Failure, Sense, Value};

/// The puzzle, with no objective, whose solutions are those of `puzzle` that have this score.
pub(super) fn at_score(puzzle: &dyn Puzzle, score: Value) -> Box<dyn Puzzle + '_> {
    match puzzle.ladder() {
        Some(ladder) => ladder.rung(score),
        None => Box::new(Narrowed { puzzle, to: To::Score(score) }),
    }
}

/// The puzzle of the solutions whose rank starts with `ties`, which minimises the next number of the rank.
pub(super) fn tied<'a>(puzzle: &'a dyn Puzzle, order: &'a dyn Order, ties: &'a [Value]) -> Box<dyn Puzzle + 'a> {
    Box::new(Narrowed { puzzle, to: To::Ties(order, ties) })
}

struct Narrowed<'a> {
    puzzle: &'a dyn Puzzle,
    to: To<'a>,
}

enum To<'a> {
    Score(Value),
    Ties(&'a dyn Order, &'a [Value]),
}

impl Narrowed<'_> {
    fn narrow(&self, model: &mut Model) {
        if let (Some(objective), &To::Score(score)) = (model.take_objective(), &self.to) {
            model.require(eq(objective.sum, score));
        }
    }
}

impl Puzzle for Narrowed<'_> {
    fn model(&self) -> Result<Model, Failure> {
        if let To::Ties(order, ties) = self.to {
            return order.model_tied(ties);
        }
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
        match self.to {
            To::Score(score) if self.puzzle.score(answer) != Some(score) => {
                Err(Fault(format!("its objective is not the optimum, {score}")))
            }
            To::Ties(order, ties) if !order.rank(answer).starts_with(ties) => {
                Err(Fault("it comes later than another".into()))
            }
            _ => Ok(()),
        }
    }

    fn sense(&self) -> Option<Sense> {
        matches!(self.to, To::Ties(..)).then_some(Sense::Minimize)
    }

    fn score(&self, answer: &[Value]) -> Option<Value> {
        let To::Ties(order, ties) = self.to else { return None };
        Some(order.rank(answer).get(ties.len()).copied().unwrap_or(0))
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
        if let To::Score(_) = self.to { self.puzzle.symmetries() } else { Symmetries::default() }
    }
}
