//! The cost of an answer, straight from the soft clauses.

use super::Wcnf;
use crate::puzzle::Fault;
use crate::puzzles::cnf::{Literal, variable_of};
use crate::search::Value;

pub fn cost(wcnf: &Wcnf, answer: &[Value]) -> Value {
    let mut is_true = vec![false; wcnf.hard.formula.variables];
    wcnf.hard.formula.shown().zip(answer).for_each(|(variable, &value)| is_true[variable] = value == 1);
    let holds = |&literal: &Literal| is_true[variable_of(literal)] == (literal > 0);
    wcnf.soft
        .clauses()
        .zip(&wcnf.weights)
        .filter(|(clause, _)| !clause.iter().any(holds))
        .map(|(_, weight)| weight)
        .sum()
}

/// A fault numbers its clause among the hard ones alone.
pub fn of_hard_clause(Fault(fault): Fault) -> Fault {
    Fault(if fault.starts_with("clause") { format!("hard {fault}") } else { fault })
}
