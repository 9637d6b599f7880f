//! The checker: it runs the syntax tree on one answer, and shares nothing with the compiler.
//!
//! It takes only queries that the compiler has accepted, so their types fit and their loops are of bounded length.

mod datum;
mod evaluate;
mod explain;
mod prepare;

use std::ops::Range;

pub use datum::Output;

use self::datum::{Binding, Constants, Datum, Memory};
use self::prepare::Allowed;
use super::quote::{cite, excerpt};
use super::syntax::{Clause, Kind, Node, Query, Slot, Unknown};
use crate::puzzle::{Fault, Source};
use crate::search::Value;

/// A query, with what is the same for every answer worked out.
pub struct Interpreter {
    source: Source,
    query: Query,
    constants: Constants,
    /// For each clause, the values that it allows if it is a `from` and they are constant.
    allowed: Vec<Option<Allowed>>,
    /// For each slot of an unknown, where its cells lie in an answer.
    cells: Vec<Range<usize>>,
    answer_length: usize,
}

impl Interpreter {
    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn query(&self) -> &Query {
        &self.query
    }

    /// Whether the answer is a solution.
    pub fn check(&self, answer: &[Value]) -> Result<(), Fault> {
        if answer.len() != self.answer_length {
            return Err(Fault(format!("the query has {} unknowns, not {}", self.answer_length, answer.len())));
        }
        let mut memory = self.memory(answer);
        for (clause, allowed) in self.query.clauses.iter().zip(&self.allowed) {
            match (clause, allowed) {
                (Clause::From { unknowns, domain, .. }, Some(allowed)) => {
                    self.admit(unknowns, domain, allowed, answer)?
                }
                (Clause::From { unknowns, domain, .. }, None) => {
                    self.admit(unknowns, domain, &Allowed::by(domain, &mut memory), answer)?;
                }
                (Clause::Let(slot, value), _) => define(*slot, value, &mut memory),
                (Clause::Where { condition, .. }, _) if !memory.truth(condition) => {
                    return Err(self.explain(condition, &mut memory));
                }
                _ => {}
            }
        }
        let results = self.query.objective.iter().map(|(_, value)| value).chain(self.shown_values());
        for value in results.filter(|value| self.cells_named_by(value).is_none()) {
            let (datum, mut defined) = (memory.evaluate(value), true);
            memory.for_each_leaf(datum, &mut |leaf| defined &= !matches!(leaf, Datum::Undefined));
            if !defined {
                let fault = format!("`{}` is undefined", excerpt(&self.source, &value.span));
                return Err(Fault(cite(&self.source, &value.span, &fault)));
            }
        }
        Ok(())
    }

    /// The objective's value, if there is one and it is defined.
    pub fn score(&self, answer: &[Value]) -> Option<Value> {
        let (_, objective) = self.query.objective.as_ref()?;
        self.with_lets(self.memory(answer)).number(objective)
    }

    /// The selected values.
    pub fn show<'a>(&'a self, answer: &'a [Value]) -> impl Iterator<Item = Output> {
        let only_unknowns = self.shown_values().all(|value| self.cells_named_by(value).is_some());
        let mut memory = if only_unknowns { self.memory(answer) } else { self.with_lets(self.memory(answer)) };
        self.shown_values().map(move |value| memory.show(value))
    }

    /// Where in an answer the cells lie, if `value` just names an unknown.
    pub fn cells_named_by(&self, value: &Node) -> Option<Range<usize>> {
        match value.kind {
            Kind::Name(slot) if !self.cells[slot].is_empty() => Some(self.cells[slot].clone()),
            _ => None,
        }
    }

    fn shown_values(&self) -> impl Iterator<Item = &Node> {
        self.query.shown.iter().map(|shown| &shown.value)
    }

    fn memory<'a>(&'a self, answer: &'a [Value]) -> Memory<'a> {
        Memory::new(&self.constants, self.constants.bindings.clone(), answer)
    }

    fn with_lets<'a>(&self, mut memory: Memory<'a>) -> Memory<'a> {
        for clause in &self.query.clauses {
            if let Clause::Let(slot, value) = clause {
                define(*slot, value, &mut memory);
            }
        }
        memory
    }

    /// Whether the unknowns of a `from` line have values that it allows.
    fn admit(&self, unknowns: &[Unknown], domain: &Node, allowed: &Allowed, answer: &[Value]) -> Result<(), Fault> {
        for unknown in unknowns {
            if let Some(value) =
                answer[self.cells[unknown.slot].clone()].iter().find(|&&value| !allowed.contains(value))
            {
                let (name, domain) = (&self.query.names[unknown.slot], excerpt(&self.source, &domain.span));
                let verb = if unknown.indices.is_empty() { "is" } else { "holds" };
                let fault = format!("{name} {verb} {value}, which is not in `{domain}`");
                return Err(Fault(cite(&self.source, &unknown.span, &fault)));
            }
        }
        Ok(())
    }
}

/// Works out a `let`, unless it is constant.
fn define(slot: Slot, value: &Node, memory: &mut Memory) {
    if let Binding::Provisional(_) = memory.bindings[slot] {
        memory.bindings[slot] = Binding::Known(memory.evaluate(value));
    }
}
