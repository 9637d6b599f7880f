//! Writing out a `from` line.

use itertools::Itertools;

use super::expander::{Expanded, Expander, MEMBER_STEPS, length};
use super::item::{Item, Number};
use crate::model::{Domain, Lit, Value};
use crate::query::limits::{MAX_NESTING, MAX_UNKNOWNS};
use crate::query::syntax::{Comparison, Node, Span, Unknown};

/// The values that a `from` line allows, where earlier unknowns have a say in them.
enum Dependence {
    Between(Number, Number),
    Among(Vec<Number>),
}

impl Expander<'_> {
    /// Makes the unknowns, and returns what their domains alone do not ensure.
    pub fn declare(&mut self, unknowns: &[Unknown], values: &Node, names: &[String]) -> Expanded<Lit> {
        let (domain, dependence) = self.allowed(values)?;
        let before = self.circuit.wires().answer_vars().len();
        // An empty range becomes a false condition, so that all arithmetic has bounds.
        let possible = self.circuit.known(!domain.is_empty());
        let domain = if domain.is_empty() { (0..=0).into() } else { domain };
        for unknown in unknowns {
            let ranges = self.index_ranges(unknown)?;
            self.slots[unknown.slot] =
                self.array(&names[unknown.slot], &mut Vec::new(), &ranges, &domain, &unknown.span)?;
        }
        let (wires, mut conditions) = (self.circuit.wires().answer_vars()[before..].to_vec(), Vec::new());
        for wire in wires {
            let value = Number { sum: wire.into(), is_constant: false, ..self.constant(0) };
            let mut relate = |comparison, other: &Number| {
                self.spend(2 + other.sum.terms().len() as u64, &values.span)?;
                Ok(self.relate(comparison, value.clone(), other.clone()).holds)
            };
            match &dependence {
                Some(Dependence::Between(first, last)) => {
                    conditions.extend([relate(Comparison::AtLeast, first)?, relate(Comparison::AtMost, last)?]);
                }
                Some(Dependence::Among(members)) => {
                    let matches =
                        members.iter().map(|member| relate(Comparison::Equal, member)).collect::<Expanded<_>>()?;
                    conditions.push(self.circuit.any(matches));
                }
                None => {}
            }
            conditions.push(possible);
        }
        Ok(self.circuit.all(conditions))
    }

    fn allowed(&mut self, values: &Node) -> Expanded<(Domain, Option<Dependence>)> {
        let item = self.item(values)?;
        let is_dependent = !item.is_constant();
        if let Item::Range(ends) = &item {
            let domain = self.circuit.span(&ends[0].sum).0..=self.circuit.span(&ends[1].sum).1;
            return Ok((domain.into(), is_dependent.then(|| Dependence::Between(ends[0].clone(), ends[1].clone()))));
        }
        self.as_list(&item, &values.span).map_err(|error| error.help("write it like `1..9` or `{1, 5, 9}`"))?;
        let mut leaves = Vec::new();
        self.flatten(item, &values.span, &mut leaves)?;
        let members =
            leaves.into_iter().map(|leaf| self.as_number(leaf, &values.span)).collect::<Expanded<Vec<_>>>()?;
        let ends = members.iter().flat_map(|member| <[_; 2]>::from(self.circuit.span(&member.sum)));
        Ok(match ends.clone().minmax().into_option() {
            Some((low, high)) if is_dependent => ((low..=high).into(), Some(Dependence::Among(members))),
            _ => (ends.collect(), None),
        })
    }

    fn index_ranges(&mut self, unknown: &Unknown) -> Expanded<Vec<(Value, Value)>> {
        if unknown.indices.len() > MAX_NESTING {
            return Err(self.error(&unknown.span, format!("an array has at most {MAX_NESTING} indices")));
        }
        let ranges = unknown.indices.iter().map(|node| {
            let item = self.item(node)?;
            self.as_range(&item, "a range such as `1..n`", &node.span)
        });
        let ranges = ranges.collect::<Expanded<Vec<_>>>()?;
        let cells = ranges.iter().map(|&(first, last)| length(first, last)).fold(1, u64::saturating_mul);
        if cells > (MAX_UNKNOWNS - self.circuit.wires().answer_vars().len()) as u64 {
            return Err(self.error(&unknown.span, format!("this passes the limit of {MAX_UNKNOWNS} unknowns")));
        }
        Ok(ranges)
    }

    /// The part of an array whose first indices are `at`.
    fn array(
        &mut self,
        name: &str,
        at: &mut Vec<Value>,
        ranges: &[(Value, Value)],
        domain: &Domain,
        span: &Span,
    ) -> Expanded<Item> {
        let Some(&(first, last)) = ranges.get(at.len()) else {
            let name = if at.is_empty() { name.into() } else { format!("{name}[{}]", at.iter().format(",")) };
            self.spend(name.len() as u64 / 16, span)?;
            let sum = self.circuit.int(name, domain.clone()).into();
            return Ok(Item::Number(Number { sum, is_constant: false, ..self.constant(0) }));
        };
        self.spend(length(first, last).saturating_mul(MEMBER_STEPS), span)?;
        let mut members = Vec::new();
        for index in first..=last {
            at.push(index);
            members.push(self.array(name, at, ranges, domain, span)?);
            at.pop();
        }
        self.new_list(first, members, span)
    }
}
