//! The hard clauses, and a sum to minimise that has a term for each soft one.

use super::Wcnf;
use crate::model::{Expr, IntVar, Model};
use crate::puzzle::Puzzle;
use crate::puzzles::cnf::{Literal, variable_of};
use crate::search::Failure;

pub fn model(wcnf: &Wcnf) -> Result<Model, Failure> {
    let (mut model, mut cost) = (wcnf.hard.model()?, Expr::default());
    let var = |literal: Literal| IntVar::from_index(variable_of(literal));
    for (clause, &weight) in wcnf.soft.clauses().zip(&wcnf.weights) {
        let is_false = match *clause {
            [] => 1.into(),
            [literal] if literal < 0 => var(literal).into(),
            [literal] => Expr::from(1) - var(literal),
            _ => {
                let (is_false, lits) = (model.derived(0..=1), clause.iter().map(|&l| var(l).is((l > 0).into())));
                model.clause(lits.clone().chain([is_false.is(1)]));
                lits.for_each(|lit| model.clause([!lit, is_false.is(0)]));
                is_false.into()
            }
        };
        cost = cost + is_false * weight;
    }
    if let Some(sense) = wcnf.sense() {
        model.optimize(sense, cost);
    }
    Ok(model)
}
