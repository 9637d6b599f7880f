//! The [`Puzzle`] trait: one instance, as the engine and the command line see it.

use std::time::Duration;

use super::{Claim, Clues, InputError, Spelling, Work, Worksheet};
use crate::model::{Model, Symmetries};
use crate::search::{Control, Failure, Methods, Sense, Value};

/// What is wrong with an answer, in the puzzle's own words.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Fault(pub String);

/// The verdict on an answer that a user gave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Judgement {
    /// The answer as read.
    pub answer: Vec<Value>,
    /// Whether it obeys the rule, or `None` if a limit came before that was known.
    pub verdict: Option<Result<(), Fault>>,
}

/// A puzzle that is only partly filled in.
pub struct Preview {
    /// Its picture, with the faults marked.
    pub picture: svg::Document,
    /// What already breaks the rule, whatever the rest may be.
    pub faults: Vec<String>,
}

/// How much of an answer to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// One of many: quick to write, and on one line if the puzzle allows.
    Brief,
    /// The only answer shown: a board, a drawing, the steps.
    Full,
}

/// Says whether a solution is the one that stands for its class.
pub type Leaders<'a> = Box<dyn Fn(&[Value]) -> bool + Sync + 'a>;

/// An objective to minimise that changes the size of the model, as the length of a word does.
pub trait Ladder {
    /// A score that no answer beats.
    fn lowest(&self) -> Value;

    /// The puzzle, with no objective, whose solutions are those of exactly this score.
    fn rung(&self, score: Value) -> Box<dyn Puzzle>;
}

/// An order of the solutions: `solve` gives the first, and a list follows it.
pub trait Order: Sync {
    /// The numbers that solutions are compared by, in dictionary order.
    fn rank(&self, answer: &[Value]) -> Vec<Value>;

    /// The model of the solutions whose rank starts with `ties`, with its next number as the objective to minimise.
    fn model_tied(&self, ties: &[Value]) -> Result<Model, Failure>;
}

/// One instance of a puzzle. An answer is a row of integers, whose meaning is the family's own.
///
/// The first five methods are required.
pub trait Puzzle: Send + Sync {
    /// The rule as constraints. A model that would be too large is refused before it is built.
    fn model(&self) -> Result<Model, Failure>;

    /// Judges any row of integers straight from the rule, sharing no code with the model.
    fn check(&self, answer: &[Value]) -> Result<(), Fault>;

    /// Reads what `write_text` or `write_json` wrote, or what a person would type. A blank may be [`OPEN`](super::OPEN).
    fn read_answer(&self, claim: &Claim) -> Result<Vec<Value>, InputError>;

    /// Appends a solution for people to read, ending with a line break.
    fn write_text(&self, answer: &[Value], detail: Detail, out: &mut String);

    /// Appends a solution as a JSON object on one line.
    fn write_json(&self, answer: &[Value], out: &mut Vec<u8>) -> serde_json::Result<()>;

    /// Draws an answer as SVG, with any faults marked. `None` if there is no picture of it.
    fn draw(&self, _answer: &[Value]) -> Option<svg::Document> {
        None
    }

    /// Why [`Puzzle::draw`] gives no picture: of any answer, which is asked before a search, or of this one.
    fn drawable(&self, _answer: Option<&[Value]>) -> Result<(), String> {
        Err("this puzzle has no picture".into())
    }

    /// Draws the givens, and the `work` so far: JSON shaped like a solution, with `null` where it is open.
    /// A family whose givens can hold any part of an answer takes it from those alone.
    fn preview(&self, _work: &serde_json::Value) -> Option<Preview> {
        None
    }

    /// Reads and checks an answer. A family whose answers can be given in part searches for the rest.
    fn judge(&self, claim: &Claim, _control: &Control) -> Result<Judgement, InputError> {
        let answer = self.read_answer(claim)?;
        Ok(Judgement { verdict: Some(self.check(&answer)), answer })
    }

    /// The model with its cells and clues named, for `forced`, `hint` and unfinished answers.
    fn worksheet(&self, _clues: Clues) -> Result<Worksheet, Failure> {
        Ok(Worksheet::plain(self, self.model()?, &Spelling::Number))
    }

    /// Reads values for some of the worksheet's cells.
    fn read_work(&self, claim: &Claim) -> Result<Work, InputError> {
        self.read_answer(claim).map(Work::of)
    }

    /// Lines that `check` prints about an answer, valid or not, besides the verdict.
    fn remarks(&self, _answer: &[Value]) -> Vec<String> {
        Vec::new()
    }

    /// What was assumed or found odd while reading the instance.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }

    /// Lines about the instance that are shown with the statistics.
    fn details(&self) -> Vec<String> {
        Vec::new()
    }

    /// Why there is no solution, once that is proved, as far as a short search can tell.
    fn why_impossible(&self, _control: &Control) -> Option<String> {
        None
    }

    /// What a position of an answer is called, such as `row 3`.
    fn position_name(&self, position: usize) -> String {
        format!("position {}", position + 1)
    }

    /// The symmetries that map this instance to itself.
    fn symmetries(&self) -> Symmetries {
        Symmetries::default()
    }

    /// Whether the symmetries are known, even if givens leave none. If not, options that need them are refused.
    fn knows_symmetries(&self) -> bool {
        self.leaders().is_some() || !self.symmetries().is_trivial()
    }

    /// Proves any symmetries that [`Puzzle::symmetries`] holds back until then. False if the control stops first.
    fn prove_symmetries(&self, _control: &Control) -> Result<bool, Failure> {
        Ok(true)
    }

    /// Maps that keep the verdict and the score, though they make no two solutions alike. `auto` breaks them to find one.
    fn further_symmetries(&self) -> Symmetries {
        Symmetries::default()
    }

    /// Picks one solution of each class, where no map of pairs describes the symmetries.
    fn leaders(&self) -> Option<Leaders<'_>> {
        None
    }

    /// What to add to the places where two solutions differ, if the two are shown alike.
    fn on_lookalikes(&self) -> Option<&'static str> {
        None
    }

    /// The order that the solutions are asked for in, if there is one. There is then no objective.
    fn order(&self) -> Option<&dyn Order> {
        None
    }

    /// Which way the objective improves, if there is one.
    fn sense(&self) -> Option<Sense> {
        None
    }

    /// A solution's objective, straight from the rule, if there is one.
    fn score(&self, _answer: &[Value]) -> Option<Value> {
        None
    }

    /// A score in the puzzle's words, with the proved bound if the score is not known to be optimal.
    fn describe_score(&self, score: Value, bound: Option<Value>) -> String {
        match bound {
            Some(bound) => format!("objective {score}; none better than {bound}"),
            None => format!("objective {score}"),
        }
    }

    /// The ladder to climb in place of optimising the model.
    fn ladder(&self) -> Option<&dyn Ladder> {
        None
    }

    /// The model of the answers that score `bound` or better.
    fn model_within(&self, bound: Value) -> Result<Model, Failure> {
        let mut model = self.model()?;
        let objective =
            model.objective().ok_or_else(|| Failure::Refused("this puzzle has no objective to bound".into()))?;
        model.require(objective.as_good_as(bound));
        Ok(model)
    }

    /// Refuses a plain count of an instance that asks for something else, such as a weighted one.
    fn countable(&self) -> Result<(), Failure> {
        Ok(())
    }

    /// Whether the model cuts an endless range short. Its solutions then stand, but searching it through proves nothing.
    fn is_truncated(&self) -> bool {
        false
    }

    /// The time limit when the user gives none.
    fn default_time_limit(&self) -> Option<Duration> {
        None
    }

    /// The family's own algorithms, in the order that `auto` tries them before the model.
    ///
    /// Every instance gives the same ones, since each says for itself whether it suits. One that is both an early
    /// probe and a last resort comes twice.
    fn methods(&self) -> Methods<'_> {
        Vec::new()
    }
}
