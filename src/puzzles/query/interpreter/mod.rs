//! The checker: it runs the syntax tree on one answer, and shares nothing with the compiler.
//!
//! It takes only queries that the compiler has accepted, so their types fit and their loops are of bounded length.

mod explain;
mod run;

use std::sync::Arc;

use serde::Serialize;

use super::quote::{cite, excerpt};
use super::syntax::{Clause, Kind, Node, Query};
use crate::puzzle::{Fault, Source};
use crate::search::Value;
use run::Run;

/// The value of an expression.
#[derive(Clone, Debug, Default)]
enum Datum {
    #[default]
    Undefined,
    Number(Value),
    Truth(bool),
    /// The first and the last value.
    Range(Value, Value),
    List(Arc<Vec<Datum>>),
    /// The part of the answer from `start` on, whose first index is that of the `axis`-th [`Axis`].
    Cells {
        start: usize,
        axis: usize,
    },
}

/// One index of an array of unknowns. The next axis is the array's next index, unless this one is its last.
#[derive(Clone, Copy, Debug)]
struct Axis {
    first: Value,
    length: usize,
    stride: usize,
    is_last: bool,
}

/// A selected value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Output {
    Undefined,
    Number(Value),
    Truth(bool),
    List(Vec<Output>),
}

/// A query, with what is the same for every answer worked out.
pub struct Interpreter {
    source: Source,
    query: Query,
    /// For each slot, its value if it is a param or an array of unknowns.
    fixed: Vec<Option<Datum>>,
    axes: Vec<Axis>,
    /// For each slot of an unknown, where its cells lie in an answer.
    cells: Vec<std::ops::Range<usize>>,
    answer_length: usize,
}

impl Interpreter {
    pub fn new(source: Source, query: Query) -> Self {
        let slots = query.names.len();
        let (mut fixed, mut axes, mut cells) = (vec![None; slots], Vec::new(), vec![0..0; slots]);
        let (mut locals, mut answer_length) = (vec![Datum::Undefined; slots], 0);
        for clause in &query.clauses {
            let mut evaluate =
                |node, fixed: &[_], axes: &[_]| Run { fixed, axes, answer: &[], locals: &mut locals }.evaluate(node);
            match clause {
                Clause::Param(slot, value) => fixed[*slot] = Some(evaluate(value, &fixed, &axes)),
                Clause::Let(slot, value) => locals[*slot] = evaluate(value, &fixed, &axes),
                Clause::From { unknowns, .. } => {
                    for unknown in unknowns {
                        let ranges = Vec::from_iter(unknown.indices.iter().map(|range| evaluate(range, &fixed, &axes)));
                        if !ranges.is_empty() {
                            fixed[unknown.slot] = Some(Datum::Cells { start: answer_length, axis: axes.len() });
                        }
                        let size = add_axes(&ranges, &mut axes);
                        cells[unknown.slot] = answer_length..answer_length + size;
                        answer_length += size;
                    }
                }
                Clause::Where { .. } => {}
            }
        }
        Self { source, query, fixed, axes, cells, answer_length }
    }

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
        let mut locals = vec![Datum::Undefined; self.fixed.len()];
        let mut run = Run { fixed: &self.fixed, axes: &self.axes, answer, locals: &mut locals };
        for clause in &self.query.clauses {
            self.bind(clause, &mut run);
            match clause {
                Clause::From { unknowns, domain, span } => {
                    let allowed = run.evaluate(domain);
                    for unknown in unknowns {
                        let values = &answer[self.cells[unknown.slot].clone()];
                        if let Some(value) = values.iter().find(|&&value| !run.contains(&allowed, value)) {
                            let (name, domain) = (&self.query.names[unknown.slot], excerpt(&self.source, &domain.span));
                            let verb = if unknown.indices.is_empty() { "is" } else { "holds" };
                            let fault = format!("{name} {verb} {value}, which is not in `{domain}`");
                            return Err(Fault(cite(&self.source, span, &fault)));
                        }
                    }
                }
                Clause::Where { condition, .. } if !run.truth(condition) => {
                    return Err(self.explain(condition, &mut run));
                }
                _ => {}
            }
        }
        let results = self.query.objective.iter().map(|(_, value)| value).chain(self.shown_values());
        for value in results.filter(|value| !self.is_unknown(value)) {
            let (datum, mut defined) = (run.evaluate(value), true);
            run.for_each_leaf(&datum, &mut |leaf| defined &= !matches!(leaf, Datum::Undefined));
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
        self.after_clauses(answer, true, |run| run.number(objective))
    }

    /// The selected values.
    pub fn show(&self, answer: &[Value]) -> Vec<Output> {
        let with_lets = !self.shown_values().all(|value| self.is_unknown(value));
        self.after_clauses(answer, with_lets, |run| {
            let show = |value| {
                let datum = run.evaluate(value);
                run.output(&datum)
            };
            self.shown_values().map(show).collect()
        })
    }

    /// Where in an answer the cells lie, if `value` just names an unknown.
    pub fn cells_named_by(&self, value: &Node) -> Option<std::ops::Range<usize>> {
        match value.kind {
            Kind::Name(slot) if !self.cells[slot].is_empty() => Some(self.cells[slot].clone()),
            _ => None,
        }
    }

    fn is_unknown(&self, value: &Node) -> bool {
        self.cells_named_by(value).is_some()
    }

    fn shown_values(&self) -> impl Iterator<Item = &Node> {
        self.query.shown.iter().map(|shown| &shown.value)
    }

    fn after_clauses<T>(&self, answer: &[Value], with_lets: bool, finish: impl FnOnce(&mut Run) -> T) -> T {
        let mut locals = vec![Datum::Undefined; self.fixed.len()];
        let mut run = Run { fixed: &self.fixed, axes: &self.axes, answer, locals: &mut locals };
        for clause in self.query.clauses.iter().filter(|clause| with_lets || !matches!(clause, Clause::Let(..))) {
            self.bind(clause, &mut run);
        }
        finish(&mut run)
    }

    /// Gives values to the names that a clause declares.
    fn bind(&self, clause: &Clause, run: &mut Run) {
        match clause {
            Clause::From { unknowns, .. } => {
                for unknown in unknowns.iter().filter(|unknown| unknown.indices.is_empty()) {
                    run.locals[unknown.slot] = run.cell(self.cells[unknown.slot].start);
                }
            }
            Clause::Let(slot, value) => run.locals[*slot] = run.evaluate(value),
            Clause::Param(..) | Clause::Where { .. } => {}
        }
    }
}

/// Appends the axes of an array whose indices have these ranges, and returns its number of cells.
fn add_axes(ranges: &[Datum], axes: &mut Vec<Axis>) -> usize {
    let (start, mut size) = (axes.len(), 1_usize);
    for range in ranges.iter().rev() {
        let &Datum::Range(first, last) = range else { unreachable!("the compiler refuses other indices") };
        let length = (last - first + 1).max(0) as usize;
        axes.push(Axis { first, length, stride: size, is_last: axes.len() == start });
        size = size.saturating_mul(length);
    }
    axes[start..].reverse();
    size
}
