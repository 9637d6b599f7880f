//! The state of writing a query out as a circuit, and the checks of type and size on the way.

use std::rc::Rc;

use super::item::{Item, List, Number, Truth};
use crate::lower::Circuit;
use crate::model::{Expr, Value};
use crate::puzzle::{InputError, Source};
use crate::query::limits::{MAX_NESTING, MAX_STEPS, MAX_VALUE, TOO_LARGE};
use crate::query::syntax::{Node, Span};

pub type Expanded<T> = Result<T, InputError>;

/// What a member of a list costs in memory, on the scale where a term of a sum costs 1.
pub const MEMBER_STEPS: u64 = 4;

pub struct Expander<'a> {
    pub source: &'a Source,
    pub circuit: Circuit,
    /// What each name stands for, from its declaration on.
    pub slots: Vec<Item>,
    /// The outermost loop now running, which is to blame if the query grows too large.
    pub outer_loop: Option<Span>,
    steps: u64,
}

impl<'a> Expander<'a> {
    pub fn new(source: &'a Source, slots: usize) -> Self {
        let slots = vec![Item::List(Rc::new(List::new(1, Vec::new()))); slots];
        Self { source, circuit: Circuit::new(), slots, outer_loop: None, steps: 0 }
    }

    pub fn error(&self, span: &Span, message: impl Into<String>) -> InputError {
        self.source.error(span.clone(), message)
    }

    /// Counts work, before it is done where it could be much.
    pub fn spend(&mut self, steps: u64, span: &Span) -> Expanded<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps.saturating_add(self.circuit.steps()) <= MAX_STEPS {
            return Ok(());
        }
        let message = format!("written out, the query passes the limit of {} million steps", MAX_STEPS / 1_000_000);
        Err(self.error(self.outer_loop.as_ref().unwrap_or(span), message).help("use shorter loops and lists"))
    }

    pub fn constant(&self, value: Value) -> Number {
        Number { sum: value.into(), defined: self.circuit.known(true), is_constant: true }
    }

    /// The greatest size that the terms of a sum can have together.
    pub fn reach(&self, sum: &Expr) -> Value {
        sum.terms().iter().fold(sum.constant().saturating_abs(), |reach, &(coefficient, wire)| {
            let domain = self.circuit.wires().domain(wire);
            let size = domain.min().saturating_abs().max(domain.max().saturating_abs()).max(1);
            reach.saturating_add(coefficient.saturating_abs().saturating_mul(size))
        })
    }

    /// Refuses arithmetic that can reach this far, if that is past the limit.
    pub fn exact(&self, reach: Value, span: &Span) -> Expanded<()> {
        if reach <= MAX_VALUE {
            return Ok(());
        }
        Err(self.error(span, TOO_LARGE).help("narrow the ranges of its unknowns, or scale its numbers down"))
    }

    pub fn number(&mut self, node: &Node) -> Expanded<Number> {
        let item = self.item(node)?;
        self.as_number(item, &node.span)
    }

    pub fn truth(&mut self, node: &Node) -> Expanded<Truth> {
        let item = self.item(node)?;
        self.as_truth(&item, &node.span)
    }

    pub fn as_number(&self, item: Item, span: &Span) -> Expanded<Number> {
        let help = match item {
            Item::Number(number) => return Ok(number),
            Item::Truth(_) => "`count(…)` is the number of conditions that hold",
            Item::Range(_) | Item::List(_) => "take one member with `[…]`, or all of them with `sum(…)` or a `for`",
        };
        Err(self.mismatch("a number", &item, span).help(help))
    }

    pub fn as_truth(&self, item: &Item, span: &Span) -> Expanded<Truth> {
        let help = match item {
            Item::Truth(truth) => return Ok(*truth),
            Item::Number(_) => "compare it with something, as in `x != 0`",
            Item::Range(_) | Item::List(_) => "`all(…)` and `any(…)` take a list of conditions",
        };
        Err(self.mismatch("a truth value", item, span).help(help))
    }

    /// A list as it is, or a range written out.
    pub fn as_list(&mut self, item: &Item, span: &Span) -> Expanded<Rc<List>> {
        if let Item::List(list) = item {
            return Ok(list.clone());
        }
        let (first, last) = self.as_range(item, "a list or a range", span)?;
        self.spend(length(first, last).saturating_mul(MEMBER_STEPS), span)?;
        Ok(Rc::new(List::new(1, (first..=last).map(|value| Item::Number(self.constant(value))).collect())))
    }

    /// The ends of a constant range.
    pub fn as_range(&self, item: &Item, wanted: &str, span: &Span) -> Expanded<(Value, Value)> {
        let Item::Range(ends) = item else { return Err(self.mismatch(wanted, item, span)) };
        ends[0].constant().zip(ends[1].constant()).ok_or_else(|| {
            let error = self.error(span, "the ends of this range depend on an unknown");
            error.help("use constant ends, and add a condition such as `if i <= x` to a loop")
        })
    }

    pub fn new_list(&mut self, first: Value, members: Vec<Item>, span: &Span) -> Expanded<Item> {
        let list = List::new(first, members);
        if list.depth > MAX_NESTING {
            return Err(self.error(span, format!("this list is nested deeper than the limit of {MAX_NESTING} levels")));
        }
        Ok(Item::List(Rc::new(list)))
    }

    /// Appends the numbers and truth values in an item, however deep in lists they lie.
    pub fn flatten(&mut self, item: Item, span: &Span, leaves: &mut Vec<Item>) -> Expanded<()> {
        self.spend(item.steps() + 1, span)?;
        if let Item::Number(_) | Item::Truth(_) = item {
            leaves.push(item);
            return Ok(());
        }
        self.as_list(&item, span)?.members.iter().try_for_each(|member| self.flatten(member.clone(), span, leaves))
    }

    fn mismatch(&self, wanted: &str, found: &Item, span: &Span) -> InputError {
        self.error(span, format!("expected {wanted}, found {}", found.sort()))
    }
}

/// The number of values in a range.
pub fn length(first: Value, last: Value) -> u64 {
    (last - first + 1).max(0) as u64
}
