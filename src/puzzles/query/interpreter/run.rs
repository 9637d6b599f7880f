//! The value of an expression for one answer.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Axis, Datum, Output};
use crate::puzzles::query::syntax::{Collector, Comparison, Factor, Items, Kind, Loop, Node, Slot};
use crate::search::Value;

/// The values of the names. Arithmetic is checked, though it can overflow only on values outside their ranges.
pub(super) struct Run<'a> {
    pub fixed: &'a [Option<Datum>],
    pub axes: &'a [Axis],
    pub answer: &'a [Value],
    pub locals: &'a mut [Datum],
}

impl Datum {
    fn of(number: Option<Value>) -> Self {
        number.map_or(Self::Undefined, Self::Number)
    }

    fn number(&self) -> Option<Value> {
        if let Self::Number(number) = *self { Some(number) } else { None }
    }

    pub(super) fn is_true(&self) -> bool {
        matches!(self, Self::Truth(true))
    }
}

/// Expressions.
impl Run<'_> {
    pub fn evaluate(&mut self, node: &Node) -> Datum {
        match &node.kind {
            Kind::Number(_) | Kind::Negate(_) | Kind::Abs(_) | Kind::Len(_) | Kind::Terms(_) | Kind::Factors(..) => {
                Datum::of(self.number(node))
            }
            Kind::Truth(_) | Kind::Compare(..) | Kind::Not(_) | Kind::And(_) | Kind::Or(_) => {
                Datum::Truth(self.truth(node))
            }
            Kind::Missing => Datum::Undefined,
            Kind::Name(slot) => self.named(*slot).clone(),
            Kind::Index(list, indices) => self.index(list, indices).unwrap_or_default(),
            Kind::Range(ends) | Kind::Run(ends) => {
                let (Some(first), Some(second)) = (self.number(&ends[0]), self.number(&ends[1])) else {
                    return Datum::Undefined;
                };
                let is_count = matches!(node.kind, Kind::Run(_));
                Datum::Range(first, if is_count { first.saturating_add(second).saturating_sub(1) } else { second })
            }
            Kind::If(parts) => {
                let taken = if self.truth(&parts[0]) { &parts[1] } else { &parts[2] };
                self.evaluate(taken)
            }
            Kind::Gather(collector, items) => self.gather(*collector, items),
        }
    }

    /// A number, or `None` if it is undefined.
    pub fn number(&mut self, node: &Node) -> Option<Value> {
        match &node.kind {
            Kind::Number(number) => Some(*number),
            Kind::Name(slot) => self.named(*slot).number(),
            Kind::Negate(operand) => self.number(operand)?.checked_neg(),
            Kind::Abs(operand) => self.number(operand)?.checked_abs(),
            Kind::Len(list) => {
                let list = self.evaluate(list);
                self.length(&list).map(|length| length as Value)
            }
            Kind::Terms(terms) => terms.iter().try_fold(0, |total: Value, (subtracted, term)| {
                let term = self.number(term)?;
                if *subtracted { total.checked_sub(term) } else { total.checked_add(term) }
            }),
            Kind::Factors(first, rest) => rest.iter().try_fold(self.number(first)?, |left, (factor, right)| {
                let right = self.number(right)?;
                match factor {
                    Factor::Times => left.checked_mul(right),
                    Factor::Over => left.checked_div(right),
                    Factor::Modulo => left.checked_rem(right),
                }
            }),
            _ => self.evaluate(node).number(),
        }
    }

    pub fn truth(&mut self, node: &Node) -> bool {
        match &node.kind {
            Kind::Truth(truth) => *truth,
            Kind::Not(operand) => !self.truth(operand),
            Kind::And(parts) => parts.iter().all(|part| self.truth(part)),
            Kind::Or(parts) => parts.iter().any(|part| self.truth(part)),
            Kind::Compare(comparison, sides) => {
                let order = match (self.evaluate(&sides[0]), self.evaluate(&sides[1])) {
                    (Datum::Number(left), Datum::Number(right)) => left.cmp(&right),
                    (Datum::Truth(left), Datum::Truth(right)) => left.cmp(&right),
                    _ => return false,
                };
                match comparison {
                    Comparison::Equal => order.is_eq(),
                    Comparison::Unequal => order.is_ne(),
                    Comparison::Less => order.is_lt(),
                    Comparison::AtMost => order.is_le(),
                    Comparison::Greater => order.is_gt(),
                    Comparison::AtLeast => order.is_ge(),
                }
            }
            _ => self.evaluate(node).is_true(),
        }
    }

    fn named(&self, slot: Slot) -> &Datum {
        self.fixed[slot].as_ref().unwrap_or(&self.locals[slot])
    }

    fn index(&mut self, list: &Node, indices: &[Node]) -> Option<Datum> {
        let mut found = self.evaluate(list);
        for index in indices {
            let first = if let Datum::Cells { axis, .. } = found { self.axes[axis].first } else { 1 };
            let place = usize::try_from(self.number(index)?.checked_sub(first)?).ok()?;
            found = (place < self.length(&found)?).then(|| self.member(&found, place))?;
        }
        Some(found)
    }

    fn gather(&mut self, collector: Collector, items: &Items) -> Datum {
        match collector {
            Collector::List | Collector::Set => {
                let mut members = Vec::new();
                self.for_each_item(items, collector == Collector::Set, &mut |item| members.push(item.clone()));
                Datum::List(Arc::new(members))
            }
            Collector::All | Collector::Any | Collector::Count => {
                let (mut held, mut failed) = (0, 0);
                self.for_each_item(items, true, &mut |item| if item.is_true() { held += 1 } else { failed += 1 });
                match collector {
                    Collector::All => Datum::Truth(failed == 0),
                    Collector::Any => Datum::Truth(held > 0),
                    _ => Datum::Number(held),
                }
            }
            Collector::Sum => {
                Datum::of(self.numbers(items).and_then(|all| all.into_iter().try_fold(0, Value::checked_add)))
            }
            Collector::Min => Datum::of(self.numbers(items).and_then(|all| all.into_iter().min())),
            Collector::Max => Datum::of(self.numbers(items).and_then(|all| all.into_iter().max())),
            Collector::Distinct => {
                Datum::Truth(self.numbers(items).is_some_and(|mut all| repeated(&mut all).is_none()))
            }
        }
    }

    /// The items, unless one is undefined.
    pub fn numbers(&mut self, items: &Items) -> Option<SmallVec<[Value; 32]>> {
        let (mut numbers, mut defined) = (SmallVec::new(), true);
        self.for_each_item(items, true, &mut |item| match item.number() {
            Some(number) => numbers.push(number),
            None => defined = false,
        });
        defined.then_some(numbers)
    }

    fn for_each_item(&mut self, items: &Items, flatten: bool, visit: &mut impl FnMut(&Datum)) {
        let _ = self.turns(&items.loops, 0, &mut |run| {
            for value in &items.values {
                let item = run.evaluate(value);
                if flatten { run.for_each_leaf(&item, visit) } else { visit(&item) }
            }
            Continue(())
        });
    }

    /// Runs `body` for each turn of the loops, given that `bound` names of the first have their values.
    pub fn turns(
        &mut self,
        loops: &[Loop],
        bound: usize,
        body: &mut impl FnMut(&mut Self) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match loops.split_first() {
            None => body(self),
            Some((Loop::If(condition), _)) if !self.truth(condition) => Continue(()),
            Some((Loop::For(slots, list), _)) if bound < slots.len() => {
                let list = self.evaluate(list);
                for place in 0..self.length(&list).unwrap_or(0) {
                    self.locals[slots[bound]] = self.member(&list, place);
                    if self.turns(loops, bound + 1, body).is_break() {
                        return Break(());
                    }
                }
                Continue(())
            }
            Some((_, inner)) => self.turns(inner, 0, body),
        }
    }
}

/// Lists, in their three forms.
impl Run<'_> {
    pub fn cell(&self, position: usize) -> Datum {
        Datum::of(self.answer.get(position).copied())
    }

    /// The number of members, or `None` if it is no list.
    fn length(&self, list: &Datum) -> Option<usize> {
        match list {
            Datum::Range(first, last) => Some(last.saturating_sub(*first).saturating_add(1).max(0) as usize),
            Datum::List(members) => Some(members.len()),
            Datum::Cells { axis, .. } => Some(self.axes[*axis].length),
            Datum::Undefined | Datum::Number(_) | Datum::Truth(_) => None,
        }
    }

    /// The member that has `place` others before it.
    fn member(&self, list: &Datum, place: usize) -> Datum {
        match *list {
            Datum::Range(first, _) => Datum::Number(first + place as Value),
            Datum::List(ref members) => members[place].clone(),
            Datum::Cells { start, axis } if self.axes[axis].is_last => self.cell(start + place),
            Datum::Cells { start, axis } => {
                Datum::Cells { start: start + place * self.axes[axis].stride, axis: axis + 1 }
            }
            Datum::Undefined | Datum::Number(_) | Datum::Truth(_) => Datum::Undefined,
        }
    }

    pub fn for_each_leaf(&self, datum: &Datum, visit: &mut impl FnMut(&Datum)) {
        match self.length(datum) {
            Some(length) => (0..length).for_each(|place| self.for_each_leaf(&self.member(datum, place), visit)),
            None => visit(datum),
        }
    }

    pub fn contains(&self, list: &Datum, value: Value) -> bool {
        if let Datum::Range(first, last) = *list {
            return (first..=last).contains(&value);
        }
        let mut found = false;
        self.for_each_leaf(list, &mut |leaf| found |= leaf.number() == Some(value));
        found
    }

    pub fn output(&self, datum: &Datum) -> Output {
        match (datum, self.length(datum)) {
            (_, Some(length)) => {
                Output::List((0..length).map(|place| self.output(&self.member(datum, place))).collect())
            }
            (Datum::Number(number), _) => Output::Number(*number),
            (Datum::Truth(truth), _) => Output::Truth(*truth),
            _ => Output::Undefined,
        }
    }
}

/// The least number that occurs twice, if any does.
pub(super) fn repeated(numbers: &mut [Value]) -> Option<Value> {
    numbers.sort_unstable();
    numbers.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0])
}
