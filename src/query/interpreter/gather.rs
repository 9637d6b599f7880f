//! Running loops, and the functions that take many items.

use std::ops::ControlFlow::{self, Break, Continue};

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::evaluate::{Datum, Evaluator, Member};
use crate::query::builtin::Collector;
use crate::query::syntax::{Items, Loop};
use crate::search::Value;

impl Evaluator<'_> {
    // Its buffers would otherwise enlarge the stack frame of every call of `compute`.
    #[inline(never)]
    pub fn gather(&mut self, collector: Collector, items: &Items) -> Option<Datum> {
        if let Collector::List | Collector::Tuple | Collector::Set | Collector::Text = collector {
            let mut members = self.items(items);
            return match collector {
                Collector::Text => self.text(members.iter().map(|member| &member.datum)),
                Collector::Tuple => Some(Datum::tuple(members)),
                Collector::Set => {
                    let mut seen = FxHashSet::default();
                    members.retain(|member| !self.is_defined(&member.datum) || seen.insert(member.datum.value()));
                    Some(Datum::list(members))
                }
                _ => Some(Datum::list(members)),
            };
        }
        let (mut numbers, mut others, mut truths) = (SmallVec::<[Value; 32]>::new(), Vec::new(), 0);
        self.for_each_item(items, &mut |member| match &member.datum {
            Datum::Number(number) => numbers.push(*number),
            Datum::Truth(true) if collector != Collector::Distinct => truths += 1,
            other => others.push(other.clone()),
        });
        let result = match collector {
            Collector::All => return Some(Datum::Truth(others.is_empty())),
            Collector::Any => return Some(Datum::Truth(truths > 0)),
            Collector::Distinct => {
                let others_differ =
                    others.iter().all(|other| self.is_defined(other)) && others.iter().map(Datum::value).all_unique();
                return Some(Datum::Truth(others_differ && are_distinct(&mut numbers)));
            }
            Collector::Count => Some(truths),
            _ if !others.is_empty() => None,
            Collector::Min => numbers.iter().copied().min(),
            Collector::Max => numbers.iter().copied().max(),
            Collector::Product => numbers.iter().copied().try_fold(1, Value::checked_mul),
            _ => numbers.iter().copied().try_fold(0, Value::checked_add),
        };
        result.map(Datum::Number)
    }

    pub fn items(&mut self, items: &Items) -> Vec<Member> {
        let mut members = Vec::new();
        self.for_each_item(items, &mut |member| members.push(member.clone()));
        members
    }

    fn for_each_item(&mut self, items: &Items, visit: &mut impl FnMut(&Member)) {
        _ = self.turns(&items.loops, &mut |this| {
            for value in &items.values {
                let member = this.member(value);
                if items.flattens { this.flatten(&member, visit) } else { visit(&member) }
            }
            Continue(())
        });
    }

    fn flatten(&mut self, member: &Member, visit: &mut impl FnMut(&Member)) {
        if !self.meter.read(member).is_list() {
            return visit(member);
        }
        let list = self.members(&member.datum).filter(|list| self.meter.spend(list.members.len() as u64).is_ok());
        list.iter().flat_map(|list| &list.members).for_each(|member| self.flatten(member, visit));
    }

    /// Runs `body` for each turn of the loops.
    pub fn turns(&mut self, loops: &[Loop], body: &mut impl FnMut(&mut Self) -> ControlFlow<()>) -> ControlFlow<()> {
        let (pattern, list, inner) = match loops.split_first() {
            None => return body(self),
            Some((Loop::If(condition), inner)) => {
                return if self.truth(condition) { self.turns(inner, body) } else { Continue(()) };
            }
            Some((Loop::For(pattern, list), inner)) => (pattern, self.evaluate(list), inner),
        };
        let mut turn = |this: &mut Self, member: Member| {
            this.bind(pattern, member);
            if this.meter.spend(1).is_ok() { this.turns(inner, body) } else { Break(()) }
        };
        match list {
            Datum::Range(first, last) => (first..=last).try_for_each(|value| turn(self, Datum::Number(value).into())),
            _ => self
                .members(&list)
                .iter()
                .flat_map(|list| &list.members)
                .try_for_each(|member| turn(self, member.clone())),
        }
    }
}

fn are_distinct(numbers: &mut [Value]) -> bool {
    // Numbers that differ in their last seven bits are distinct, and that is far quicker to see than to sort them.
    let residues = numbers.iter().fold(0_u128, |residues, &number| residues | 1 << (number & 127));
    if residues.count_ones() as usize == numbers.len() {
        return true;
    }
    numbers.sort_unstable();
    numbers.windows(2).all(|pair| pair[0] != pair[1])
}
