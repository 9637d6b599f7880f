//! The checker: adds up each constraint as it is written.

use super::{Constraint, Opb, Term};
use crate::puzzle::Fault;
use crate::puzzles::cnf::{Literal, variable_of};
use crate::search::Value;

pub fn check(opb: &Opb, answer: &[Value]) -> Result<(), Fault> {
    if answer.len() != opb.variables {
        return Err(Fault(format!("it has {} values for {} variables", answer.len(), opb.variables)));
    }
    if let Some(variable) = answer.iter().position(|value| !(0..=1).contains(value)) {
        return Err(Fault(format!("x{} has no value", variable + 1)));
    }
    for Constraint { terms, at_least, at_most, line } in &opb.constraints {
        let sum = sum(terms, answer);
        let fault = match (*at_least, *at_most) {
            (Some(bound), _) if sum < bound => format!("less than {bound}"),
            (_, Some(bound)) if sum > bound => format!("more than {bound}"),
            _ => continue,
        };
        return Err(Fault(format!("the sum on line {line} is {sum}, which is {fault}")));
    }
    Ok(())
}

pub fn sum(terms: &[Term], answer: &[Value]) -> Value {
    let holds = |&literal: &Literal| answer.get(variable_of(literal)) == Some(&(literal > 0).into());
    terms.iter().filter(|term| term.literals.iter().all(holds)).map(|term| term.coefficient).sum()
}
