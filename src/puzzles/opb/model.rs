//! Each constraint as a clause where it is one, and otherwise as a sum.

use itertools::Itertools;

use super::{Constraint, Opb, Term};
use crate::lower::Circuit;
use crate::model::{Expr, IntVar, Lit, Model, Role, eq, ge};
use crate::puzzles::cnf::variable_of;
use crate::search::{Failure, Value};

pub fn model(opb: &Opb) -> Result<Model, Failure> {
    let mut circuit = Circuit::new();
    let vars = (0..opb.variables).map(|_| circuit.var(Role::Answer, 0..=1)).collect_vec();
    let mut conditions = Vec::new();
    for Constraint { terms, at_least, at_most, .. } in &opb.constraints {
        let terms = weighted(&mut circuit, &vars, terms);
        conditions.push(match (*at_least, *at_most) {
            (Some(value), Some(_)) => {
                let sum = sum(&mut circuit, &terms);
                circuit.compare(&eq(sum, value))
            }
            (Some(least), None) => reaches(&mut circuit, &terms, least),
            (None, most) => {
                let negated = terms.iter().map(|&(weight, lit)| (-weight, lit)).collect_vec();
                reaches(&mut circuit, &negated, -most.unwrap_or_default())
            }
        });
    }
    let objective = opb.objective.as_ref().map(|(sense, terms)| {
        let terms = weighted(&mut circuit, &vars, terms);
        (*sense, sum(&mut circuit, &terms))
    });
    let wanted = objective.iter().flat_map(|(_, sum)| sum.terms()).map(|&(_, wire)| wire);
    let lowering = circuit.lower(conditions, wanted)?;
    let objective = objective.map(|(sense, sum)| (sense, lowering.sum(&sum)));
    let mut model = lowering.into_model();
    if let Some((sense, sum)) = objective {
        model.optimize(sense, sum);
    }
    Ok(model)
}

fn weighted(circuit: &mut Circuit, vars: &[IntVar], terms: &[Term]) -> Vec<(Value, Lit)> {
    let lit = |&literal: &i32| {
        if literal > 0 { vars[variable_of(literal)].is(1) } else { vars[variable_of(literal)].is_not(1) }
    };
    terms.iter().map(|term| (term.coefficient, circuit.all(term.literals.iter().map(lit).collect()))).collect()
}

fn sum(circuit: &mut Circuit, terms: &[(Value, Lit)]) -> Expr {
    terms.iter().map(|&(weight, lit)| circuit.flag(lit) * weight).sum()
}

/// Whether the sum is `least` or more. If any one term at its best is enough for that, this is a clause.
fn reaches(circuit: &mut Circuit, terms: &[(Value, Lit)], least: Value) -> Lit {
    let shortfall = least - terms.iter().map(|&(weight, _)| weight.min(0)).sum::<Value>();
    if shortfall > 0 && terms.iter().all(|(weight, _)| weight.abs() >= shortfall) {
        return circuit.any(terms.iter().map(|&(weight, lit)| if weight > 0 { lit } else { !lit }).collect());
    }
    let sum = sum(circuit, terms);
    circuit.compare(&ge(sum, least))
}
