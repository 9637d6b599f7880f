//! The value of an expression for one answer.
//!
//! Arithmetic is checked, though it can overflow only on values outside their ranges.

use std::ops::ControlFlow::{self, Continue};

use smallvec::SmallVec;

use super::datum::{Binding, Datum, Memory, Output};
use crate::query::syntax::{Collector, Comparison, Factor, Items, Kind, Loop, Node};
use crate::search::Value;

impl Memory<'_> {
    pub fn evaluate(&mut self, node: &Node) -> Datum {
        match &node.kind {
            Kind::Number(_) | Kind::Negate(_) | Kind::Abs(_) | Kind::Len(_) | Kind::Terms(_) | Kind::Factors(..) => {
                Datum::of(self.arithmetic(node))
            }
            Kind::Truth(_) | Kind::Compare(..) | Kind::Not(_) | Kind::And(_) | Kind::Or(_) => {
                Datum::Truth(self.truth(node))
            }
            Kind::Missing => Datum::Undefined,
            Kind::Name(slot) => self.named(*slot),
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

    pub fn show(&mut self, node: &Node) -> Output {
        let datum = self.evaluate(node);
        self.output(datum)
    }

    /// A number, or `None` if it is undefined. Most operands are numbers and names, which then cost no call.
    #[inline]
    pub fn number(&mut self, node: &Node) -> Option<Value> {
        match node.kind {
            Kind::Number(number) => Some(number),
            Kind::Name(slot) => self.named(slot).number(),
            _ => self.arithmetic(node),
        }
    }

    fn arithmetic(&mut self, node: &Node) -> Option<Value> {
        match &node.kind {
            Kind::Number(number) => Some(*number),
            Kind::Index(list, indices) => self.index(list, indices)?.number(),
            Kind::Negate(operand) => self.number(operand)?.checked_neg(),
            Kind::Abs(operand) => self.number(operand)?.checked_abs(),
            Kind::Len(list) => {
                let list = self.evaluate(list);
                self.length(list).map(|length| length as Value)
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
                let (Some(left), Some(right)) = (self.number(&sides[0]), self.number(&sides[1])) else { return false };
                match comparison {
                    Comparison::Equal => left == right,
                    Comparison::Unequal => left != right,
                    Comparison::Less => left < right,
                    Comparison::AtMost => left <= right,
                    Comparison::Greater => left > right,
                    Comparison::AtLeast => left >= right,
                }
            }
            _ => matches!(self.evaluate(node), Datum::Truth(true)),
        }
    }

    #[inline]
    fn index(&mut self, list: &Node, indices: &[Node]) -> Option<Datum> {
        let mut found = if let Kind::Name(slot) = list.kind { self.named(slot) } else { self.evaluate(list) };
        for index in indices {
            let index = self.number(index)?;
            found = self.at(found, index)?;
        }
        Some(found)
    }

    // Its buffers would otherwise enlarge the stack frame of every call of `evaluate`.
    #[inline(never)]
    fn gather(&mut self, collector: Collector, items: &Items) -> Datum {
        match collector {
            Collector::List | Collector::Set => {
                let mut members = SmallVec::<[_; 32]>::new();
                self.for_each_item(items, collector == Collector::Set, &mut |item| members.push(item));
                self.store(&members)
            }
            Collector::Sum | Collector::Count => {
                let mut total = Some(0 as Value);
                self.for_each_item(items, true, &mut |item| {
                    total = total.and_then(|sum| sum.checked_add(item.number()?))
                });
                Datum::of(total)
            }
            Collector::All | Collector::Any => {
                let mut seen = [false; 2];
                self.for_each_item(items, true, &mut |item| seen[usize::from(item.number() == Some(1))] = true);
                Datum::Truth(if collector == Collector::All { !seen[0] } else { seen[1] })
            }
            Collector::Min => Datum::of(self.numbers(items).and_then(|all| all.iter().copied().min())),
            Collector::Max => Datum::of(self.numbers(items).and_then(|all| all.iter().copied().max())),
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

    fn for_each_item(&mut self, items: &Items, flatten: bool, visit: &mut impl FnMut(Datum)) {
        let _ = self.turns(&items.loops, 0, &mut |memory| {
            for value in &items.values {
                match memory.evaluate(value) {
                    list @ (Datum::Range(..) | Datum::List { .. } | Datum::Cells { .. }) if flatten => {
                        memory.for_each_leaf(list, visit);
                    }
                    item => visit(item),
                }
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
        let Some((Loop::For(slots, list), inner)) = loops.split_first() else { return self.turn(loops, body) };
        let list = self.evaluate(list);
        for place in 0..self.length(list).unwrap_or(0) {
            self.bindings[slots[bound]] = Binding::Known(self.member(list, place));
            if bound + 1 < slots.len() { self.turns(loops, bound + 1, body) } else { self.turn(inner, body) }?;
        }
        Continue(())
    }

    /// Passes any conditions, and then goes on to the next `for` or else to `body`.
    #[inline]
    fn turn(&mut self, loops: &[Loop], body: &mut impl FnMut(&mut Self) -> ControlFlow<()>) -> ControlFlow<()> {
        for (place, step) in loops.iter().enumerate() {
            match step {
                Loop::If(condition) if self.truth(condition) => {}
                Loop::If(_) => return Continue(()),
                Loop::For(..) => return self.turns(&loops[place..], 0, body),
            }
        }
        body(self)
    }
}

/// The least number that occurs twice, if any does.
pub fn repeated(numbers: &mut [Value]) -> Option<Value> {
    // Numbers that differ in their last seven bits are distinct, and that is far quicker to see than to sort them.
    let residues = numbers.iter().fold(0_u128, |residues, &number| residues | 1 << (number & 127));
    if residues.count_ones() as usize == numbers.len() {
        return None;
    }
    numbers.sort_unstable();
    numbers.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0])
}
