//! Comparing values, and looking for one among others.

use std::cmp::Ordering;

use super::evaluate::{Datum, Evaluator, Member, number};
use crate::query::syntax::Comparison;

impl Evaluator<'_> {
    pub fn is_defined(&mut self, datum: &Datum) -> bool {
        match datum {
            Datum::List(list) => {
                self.meter.spend(list.members.len() as u64).is_ok() && list.data().all(|member| self.is_defined(member))
            }
            _ => !matches!(datum, Datum::Undefined),
        }
    }

    #[inline]
    pub fn compare(&mut self, comparison: Comparison, left: &Datum, right: &Datum) -> bool {
        if let (Datum::Number(left), Datum::Number(right)) = (left, right) {
            return comparison.accepts(left.cmp(right));
        }
        self.is_defined(left)
            && self.is_defined(right)
            && self.order(left, right).map_or(comparison == Comparison::Unequal, |order| comparison.accepts(order))
    }

    /// Dictionary order. Values of different sorts have none.
    fn order(&mut self, left: &Datum, right: &Datum) -> Option<Ordering> {
        match (left, right) {
            (Datum::Number(left), Datum::Number(right)) => Some(left.cmp(right)),
            (Datum::Truth(left), Datum::Truth(right)) => Some(left.cmp(right)),
            (Datum::Text(left), Datum::Text(right)) => Some(left.cmp(right)),
            _ if left.is_list() && right.is_list() => {
                let (left, right) = (self.members(left)?, self.members(right)?);
                let mut orders = left.data().zip(right.data()).map(|(a, b)| self.order(a, b));
                orders
                    .find(|&order| order != Some(Ordering::Equal))
                    .unwrap_or(Some(left.members.len().cmp(&right.members.len())))
            }
            _ => None,
        }
    }

    /// How many members come before the first that equals `wanted`.
    pub fn position(&mut self, members: &[Member], wanted: &Datum) -> Option<usize> {
        self.meter.spend(members.len() as u64 / 8).ok()?;
        members.iter().position(|member| self.compare(Comparison::Equal, wanted, &member.datum))
    }

    pub fn contains(&mut self, list: &Datum, wanted: &Datum) -> Option<bool> {
        let members = match list {
            Datum::Range(first, last) => return Some((*first..=*last).contains(&number(wanted)?)),
            Datum::List(inner) if !wanted.is_list() && inner.size > inner.members.len() as u64 => {
                list.leaves(&mut self.meter).ok()?
            }
            _ => return self.members(list).map(|list| self.position(&list.members, wanted).is_some()),
        };
        Some(self.position(&members, wanted).is_some())
    }
}
