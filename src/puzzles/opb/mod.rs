//! Pseudo-Boolean problems: linear constraints on products of literals, and perhaps such a sum to optimise.
//!
//! An answer is 0 or 1 for each of the variables `x1`, `x2` and so on.

mod check;
mod fields;
mod model;
#[cfg(test)]
mod tests;
mod text;

use itertools::Itertools;
use smallvec::SmallVec;

pub(super) use self::fields::Fields;
use super::cnf::{Literal, literal_of};
use super::literals;
use crate::model::Model;
use crate::puzzle::{Claim, Detail, Fault, InputError, Puzzle};
use crate::search::{Failure, Sense, Value};

/// Stands in an answer for a variable that the user left out.
const MISSING: Value = -1;

struct Opb {
    /// How many there are, used or not.
    variables: usize,
    objective: Option<(Sense, Vec<Term>)>,
    constraints: Vec<Constraint>,
    warnings: Vec<String>,
}

/// A number that counts when all the literals hold.
struct Term {
    coefficient: Value,
    literals: SmallVec<[Literal; 4]>,
}

/// The sum of the terms lies within the bounds that are given.
struct Constraint {
    terms: Vec<Term>,
    at_least: Option<Value>,
    at_most: Option<Value>,
    line: usize,
}

impl Puzzle for Opb {
    fn model(&self) -> Result<Model, Failure> {
        model::model(self)
    }

    fn check(&self, answer: &[Value]) -> Result<(), Fault> {
        check::check(self, answer)
    }

    fn read_answer(&self, claim: &Claim) -> Result<Vec<Value>, InputError> {
        Ok(literals::read(claim, self.variables)?.into_iter().map(|value| value.map_or(MISSING, Value::from)).collect())
    }

    fn write_text(&self, answer: &[Value], _: Detail, out: &mut String) {
        let spell = |(&value, number)| format!("{}x{number}", if value == 1 { "" } else { "-" });
        out.extend([&answer.iter().zip(1_u32..).map(spell).join(" "), "\n"]);
    }

    fn write_json(&self, answer: &[Value], out: &mut Vec<u8>) -> serde_json::Result<()> {
        literals::write_json(answer.iter().enumerate().map(|(variable, &value)| literal_of(variable, value == 1)), out);
        Ok(())
    }

    fn notes(&self) -> Vec<String> {
        self.warnings.clone()
    }

    fn details(&self) -> Vec<String> {
        vec![format!("variables: {}, constraints: {}", self.variables, self.constraints.len())]
    }

    fn position_name(&self, position: usize) -> String {
        format!("x{}", position + 1)
    }

    fn sense(&self) -> Option<Sense> {
        self.objective.as_ref().map(|(sense, _)| *sense)
    }

    fn score(&self, answer: &[Value]) -> Option<Value> {
        self.objective.as_ref().map(|(_, terms)| check::sum(terms, answer))
    }
}
