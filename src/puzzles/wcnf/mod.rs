//! Weighted MaxSAT: satisfy every hard clause, so that the soft clauses left false weigh as little as can be.
//!
//! The hard clauses are a [`Cnf`] that shows every variable of a soft clause, and an answer is one of that.

mod check;
mod fields;
mod model;
#[cfg(test)]
mod tests;
mod text;

pub(super) use fields::Fields;

use super::cnf::{Cnf, Formula};
use crate::model::Model;
use crate::puzzle::{Claim, Detail, Fault, InputError, Judgement, Puzzle};
use crate::search::{Control, Failure, Sense, Value};

struct Wcnf {
    hard: Cnf,
    soft: Formula,
    /// One for each soft clause.
    weights: Vec<Value>,
}

impl Puzzle for Wcnf {
    fn model(&self) -> Result<Model, Failure> {
        model::model(self)
    }

    fn check(&self, answer: &[Value]) -> Result<(), Fault> {
        self.hard.check(answer).map_err(check::of_hard_clause)
    }

    fn read_answer(&self, claim: &Claim) -> Result<Vec<Value>, InputError> {
        self.hard.read_answer(claim)
    }

    fn judge(&self, claim: &Claim, control: &Control) -> Result<Judgement, InputError> {
        let Judgement { answer, verdict } = self.hard.judge(claim, control)?;
        Ok(Judgement { answer, verdict: verdict.map(|verdict| verdict.map_err(check::of_hard_clause)) })
    }

    fn write_text(&self, answer: &[Value], detail: Detail, out: &mut String) {
        self.hard.write_text(answer, detail, out);
    }

    fn write_json(&self, answer: &[Value], out: &mut Vec<u8>) -> serde_json::Result<()> {
        self.hard.write_json(answer, out)
    }

    fn notes(&self) -> Vec<String> {
        self.hard.notes()
    }

    fn details(&self) -> Vec<String> {
        self.hard.details().into_iter().map(|hard| format!("{hard}, soft clauses: {}", self.weights.len())).collect()
    }

    fn position_name(&self, position: usize) -> String {
        self.hard.position_name(position)
    }

    fn sense(&self) -> Option<Sense> {
        (!self.weights.is_empty()).then_some(Sense::Minimize)
    }

    fn score(&self, answer: &[Value]) -> Option<Value> {
        self.sense().map(|_| check::cost(self, answer))
    }
}
