//! Working out, once, whatever does not depend on the answer.

use std::mem;

use super::Interpreter;
use super::datum::{Axis, Binding, Constants, Datum, Memory};
use crate::puzzle::Source;
use crate::query::syntax::{Clause, Node, Query, Unknown};
use crate::search::Value;

/// The values that a `from` line allows.
pub enum Allowed {
    Between(Value, Value),
    /// In rising order.
    Among(Vec<Value>),
}

impl Allowed {
    pub fn by(domain: &Node, memory: &mut Memory) -> Self {
        let mut values = Vec::new();
        match memory.evaluate(domain) {
            Datum::Range(first, last) => return Self::Between(first, last),
            list => memory.for_each_leaf(list, &mut |leaf| values.extend(leaf.number())),
        }
        values.sort_unstable();
        Self::Among(values)
    }

    pub fn contains(&self, value: Value) -> bool {
        match self {
            Self::Between(first, last) => (*first..=*last).contains(&value),
            Self::Among(values) => values.binary_search(&value).is_ok(),
        }
    }
}

impl Interpreter {
    pub fn new(source: Source, query: Query) -> Self {
        let bindings = vec![Binding::Known(Datum::Undefined); query.names.len()];
        let mut constants = Constants { bindings, ..Constants::default() };
        let (mut allowed, mut cells, mut answer_length) = (Vec::new(), vec![0..0; query.names.len()], 0);
        for clause in &query.clauses {
            allowed.push(match clause {
                Clause::Param(slot, value) | Clause::Let(slot, value) => {
                    let (datum, is_constant) = constants.work_out(|memory| memory.evaluate(value));
                    let is_final = is_constant || matches!(clause, Clause::Param(..));
                    constants.bindings[*slot] =
                        if is_final { Binding::Known(datum) } else { Binding::Provisional(datum) };
                    None
                }
                Clause::From { unknowns, domain, .. } => {
                    for unknown in unknowns {
                        let start = answer_length;
                        answer_length += constants.declare(unknown, start);
                        cells[unknown.slot] = start..answer_length;
                    }
                    let (values, is_constant) = constants.work_out(|memory| Allowed::by(domain, memory));
                    is_constant.then_some(values)
                }
                Clause::Where { .. } => None,
            });
        }
        Self { source, query, constants, allowed, cells, answer_length }
    }
}

impl Constants {
    /// The result of `work`, and whether it read no unknown. The lists that it makes are kept.
    fn work_out<T>(&mut self, work: impl FnOnce(&mut Memory) -> T) -> (T, bool) {
        let bindings = mem::take(&mut self.bindings);
        let mut memory = Memory::new(self, bindings, &[]);
        let result = work(&mut memory);
        let Memory { bindings, members, has_missed, .. } = memory;
        self.bindings = bindings;
        self.members.extend(members);
        (result, !has_missed)
    }

    /// Gives an unknown the cells from `start` on, and returns how many they are.
    fn declare(&mut self, unknown: &Unknown, start: usize) -> usize {
        let (axis, mut size) = (self.axes.len(), 1_usize);
        for range in unknown.indices.iter().rev() {
            let (Datum::Range(first, last), _) = self.work_out(|memory| memory.evaluate(range)) else {
                unreachable!("the compiler refuses other indices")
            };
            let length = (last - first + 1).max(0) as usize;
            self.axes.push(Axis { first, length, stride: size, is_last: self.axes.len() == axis });
            size = size.saturating_mul(length);
        }
        self.axes[axis..].reverse();
        let is_array = !unknown.indices.is_empty();
        self.bindings[unknown.slot] =
            if is_array { Binding::Known(Datum::Cells { start, axis }) } else { Binding::Cell(start) };
        size
    }
}
