//! Answers as lists of literals: reading what people and solvers write, and writing our own.

use serde::Deserialize;

use super::formula::{Assignment, Formula, Literal, literal_of, variable_of};
use crate::puzzle::tokens::Tokens;
use crate::puzzle::{Claim, InputError};
use crate::search::Value;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    literals: Vec<i64>,
}

/// The values that a claim gives. It may be JSON, a list of literals, or a SAT solver's output.
pub(super) fn read(formula: &Formula, claim: &Claim) -> Result<Assignment, InputError> {
    let source = claim.source();
    let mut values = Assignment::empty(formula);
    if let Some(Written { literals }) = claim.json()? {
        for literal in literals {
            assign(&mut values, literal).map_err(InputError::new)?;
        }
        return Ok(values);
    }
    let lines = source.text().lines().filter(|line| !line.trim_start().starts_with(['c', 'C']));
    for word in lines.flat_map(Tokens::words) {
        let is = |keywords: &[&str]| keywords.iter().any(|keyword| word.eq_ignore_ascii_case(keyword));
        match word.parse() {
            Ok(literal) => assign(&mut values, literal).map_err(|message| source.error_on(word, message))?,
            Err(_) if is(&["", "s", "v", "sat", "satisfiable"]) => {}
            Err(_) if is(&["unsat", "unsatisfiable", "unknown", "indet"]) => {
                return Err(source.error_on(word, "the solver gave no assignment to check"));
            }
            Err(_) => {
                let error = source.error_on(word, "this is not a literal");
                return Err(error.help("list the variables, negative where false, as in `1 -2 3`"));
            }
        }
    }
    Ok(values)
}

fn assign(values: &mut Assignment, literal: i64) -> Result<(), String> {
    let (number, variables) = (literal.unsigned_abs(), values.0.len());
    if number > variables as u64 {
        return Err(format!("there is no variable {number}: the formula has {variables}"));
    }
    if literal != 0 && values.0[variable_of(literal as Literal)].replace(literal > 0) == Some(literal < 0) {
        return Err(format!("variable {number} is given as both true and false"));
    }
    Ok(())
}

/// Hands `write` the text of each literal of an answer.
pub(super) fn each_literal(formula: &Formula, answer: &[Value], mut write: impl FnMut(&str)) {
    let mut digits = itoa::Buffer::new();
    for (variable, &value) in formula.shown().zip(answer) {
        write(digits.format(literal_of(variable, value == 1)));
    }
}
