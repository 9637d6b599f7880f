//! From a syntax tree to a model. The expander writes out names and loops as a circuit, and finds every fault in the
//! query on the way.

mod expander;
mod gather;
mod index;
mod item;
mod operators;
mod unknowns;

use super::syntax::{Clause, Node, Query, Span};
use crate::lower::Circuit;
use crate::model::{Expr, Lit, Model, Sense, Value, eq};
use crate::puzzle::{InputError, Source};
use crate::search::Failure;
use expander::{Expanded, Expander};
use item::Item;

/// A query that is free of faults, ready to become a model.
pub struct Compiled {
    circuit: Circuit,
    conditions: Vec<Condition>,
    objective: Option<(Sense, Expr)>,
    /// The numbers in each of [`Query::labelled`], with truth values as 0 and 1.
    labelled: Vec<Vec<Expr>>,
}

/// What one clause demands of a solution.
pub struct Condition {
    pub span: Span,
    holds: Lit,
}

impl Compiled {
    pub fn new(source: &Source, query: &Query) -> Result<Self, InputError> {
        let mut expander = Expander::new(source, query.names.len());
        let mut conditions = Vec::new();
        for clause in &query.clauses {
            match clause {
                Clause::Param(slot, value) => {
                    expander.slots[*slot] = expander.item(value)?;
                    if !expander.slots[*slot].is_constant() {
                        return Err(expander
                            .error(&value.span, "a param cannot depend on an unknown")
                            .help("use `let`"));
                    }
                }
                Clause::Let(slot, value) => expander.slots[*slot] = expander.item(value)?,
                Clause::From { unknowns, domain, span } => {
                    conditions.push(Condition {
                        span: span.clone(),
                        holds: expander.declare(unknowns, domain, &query.names)?,
                    });
                }
                Clause::Where { condition, span } => {
                    conditions.push(Condition { span: span.clone(), holds: expander.truth(condition)?.holds });
                }
            }
        }
        let mut objective = None;
        if let Some((sense, value)) = &query.objective {
            let number = expander.number(value)?;
            conditions.push(Condition { span: value.span.clone(), holds: number.defined });
            objective = Some((*sense, number.sum));
        }
        let labelled = query.labelled().map(|shown| cells(&mut expander, &shown.value, &mut conditions));
        let labelled = labelled.collect::<Expanded<_>>()?;
        conditions.retain(|condition| condition.holds != expander.circuit.known(true));
        Ok(Self { circuit: expander.circuit, conditions, objective, labelled })
    }

    /// The clauses that rule something out.
    pub fn conditions(&self) -> &[Condition] {
        &self.conditions
    }

    /// The number of unknowns.
    pub fn answer_length(&self) -> usize {
        self.circuit.wires().answer_vars().len()
    }

    /// The name of an unknown, with its indices.
    pub fn name_at(&self, position: usize) -> Option<&str> {
        self.circuit.wires().name(*self.circuit.wires().answer_vars().get(position)?)
    }

    /// How many numbers and truth values each of [`Query::labelled`] holds.
    pub fn sizes(&self) -> Vec<usize> {
        self.labelled.iter().map(Vec::len).collect()
    }

    /// Whether a condition is false on its face.
    pub fn is_false(&self, condition: &Condition) -> bool {
        condition.holds == self.circuit.known(false)
    }

    /// The model of the whole query.
    pub fn model(&self) -> Result<Model, Failure> {
        self.model_given(&[])
    }

    /// The model of the solutions in which each of [`Query::labelled`] has these numbers, if it is given any.
    pub fn model_given(&self, given: &[Option<Vec<Value>>]) -> Result<Model, Failure> {
        let pinned =
            self.labelled.iter().zip(given).flat_map(|(sums, numbers)| sums.iter().zip(numbers.iter().flatten()));
        let (mut wanted, numbers): (Vec<_>, Vec<Value>) = pinned.unzip();
        wanted.extend(self.objective.iter().map(|(_, sum)| sum));
        let wires = wanted.iter().flat_map(|sum| sum.terms()).map(|&(_, wire)| wire);
        let lowering = self.circuit.lower(self.conditions.iter().map(|c| c.holds), wires)?;
        let mut sums = Vec::from_iter(wanted.iter().map(|sum| lowering.sum(sum)));
        let mut model = lowering.into_model();
        if let Some((sense, _)) = self.objective {
            model.optimize(sense, sums.pop().unwrap_or_default());
        }
        for (sum, number) in sums.into_iter().zip(numbers) {
            let (low, high) = model.bounds(&sum).unwrap_or_default();
            if (low..=high).contains(&number) { model.require(eq(sum, number)) } else { model.clause([]) }
        }
        Ok(model)
    }

    /// The model of some conditions alone, with no objective.
    pub fn model_of(&self, conditions: &[&Condition]) -> Result<Model, Failure> {
        Ok(self.circuit.lower(conditions.iter().map(|condition| condition.holds), [])?.into_model())
    }
}

/// The numbers in a selected value, all of which a solution must define.
fn cells(expander: &mut Expander, value: &Node, conditions: &mut Vec<Condition>) -> Expanded<Vec<Expr>> {
    let (item, mut leaves) = (expander.item(value)?, Vec::new());
    expander.flatten(item, &value.span, &mut leaves)?;
    let (mut sums, mut defined) = (Vec::new(), Vec::new());
    for leaf in leaves {
        if let Item::Truth(truth) = leaf {
            sums.push(expander.circuit.flag(truth.holds));
        } else {
            let number = expander.as_number(leaf, &value.span)?;
            sums.push(number.sum);
            defined.push(number.defined);
        }
    }
    conditions.push(Condition { span: value.span.clone(), holds: expander.circuit.all(defined) });
    Ok(sums)
}
