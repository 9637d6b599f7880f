//! Writing out an indexed list.

use std::rc::Rc;

use itertools::Itertools;

use super::expander::{Expanded, Expander, MEMBER_STEPS, length};
use super::item::{Item, List, Number};
use crate::model::{Expr, Value, eq, ge, le};
use crate::puzzle::InputError;
use crate::query::syntax::{Node, Span};

impl Expander<'_> {
    pub fn index(&mut self, list: &Node, indices: &[Node], span: &Span) -> Expanded<Item> {
        let mut found = self.item(list)?;
        for (done, node) in indices.iter().enumerate() {
            let (list, index) = (self.indexed(&found, node)?, self.number(node)?);
            let Some(index) = index.constant() else { return self.pick(found, &indices[done..], index, span) };
            found = list.get(index).ok_or_else(|| self.out_of_range(index, list.first, list.last(), node))?.clone();
        }
        Ok(found)
    }

    /// Indexes with at least one unknown, of which `index` is the first. The indices combine into one.
    fn pick(&mut self, list: Item, indices: &[Node], index: Number, span: &Span) -> Expanded<Item> {
        // Rows of unequal length leave gaps among the options.
        let mut options = vec![Some(list)];
        let (mut place, mut conditions, mut known) = (Expr::default(), Vec::new(), Some(index));
        for node in indices {
            let index = known.take().map_or_else(|| self.number(node), Ok)?;
            let rows = options.iter().map(|option| option.as_ref().map(|row| self.indexed(row, node)).transpose());
            let rows = rows.collect::<Expanded<Vec<_>>>()?;
            let ends = rows.iter().flatten().map(|row| (row.first, row.last()));
            let (mut first, mut last) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((1, 0));
            if let Some(index) = index.constant().filter(|index| !rows.is_empty() && !(first..=last).contains(index)) {
                return Err(self.out_of_range(index, first, last, node));
            }
            let (low, high) = self.circuit.span(&index.sum);
            (first, last) = (first.max(low), last.min(high));
            self.spend(length(first, last).saturating_mul(MEMBER_STEPS * rows.len() as u64), span)?;
            options.clear();
            for (row, index) in rows.iter().cartesian_product(first..=last) {
                let option = row.as_ref().and_then(|row| row.get(index));
                self.spend(option.map_or(0, Item::steps), span)?;
                options.push(option.cloned());
            }
            conditions.push(index.defined);
            conditions
                .extend([ge(index.sum.clone(), first), le(index.sum.clone(), last)].map(|c| self.circuit.compare(&c)));
            let width = length(first, last) as Value;
            let reach = self.reach(&place).saturating_mul(width).saturating_add(self.reach(&index.sum));
            self.exact(reach.saturating_add(first.abs()), span)?;
            place = (place * width + index.sum - first).simplified();
        }
        let gap = Number { defined: self.circuit.known(false), is_constant: false, ..self.constant(0) };
        let options = options.into_iter().map(|option| match option {
            Some(Item::Number(number)) => Ok(number),
            Some(other) => Err(self
                .error(span, format!("an unknown index must lead to a number, and this leads to {}", other.sort()))
                .help("give every index of a table, and keep truth values as 0 and 1")),
            None => Ok(gap.clone()),
        });
        let options = options.collect::<Expanded<Vec<_>>>()?;
        if options.is_empty() {
            return Ok(Item::Number(gap));
        }
        let in_range = self.circuit.all(conditions);
        let place = self.circuit.choose(in_range, place, 0.into());
        let mut defined = in_range;
        if options.iter().any(|option| option.defined != self.circuit.known(true)) {
            let flags = options.iter().map(|option| self.circuit.flag(option.defined)).collect_vec();
            let flag = self.circuit.element(place.clone(), flags);
            let option_is_defined = self.circuit.compare(&eq(flag, 1));
            defined = self.circuit.both(in_range, option_is_defined);
        }
        let sum = self.circuit.element(place, options.into_iter().map(|option| option.sum));
        Ok(Item::Number(Number { sum, defined, is_constant: false }))
    }

    fn indexed(&mut self, item: &Item, index: &Node) -> Expanded<Rc<List>> {
        if let Item::Number(_) | Item::Truth(_) = item {
            return Err(self.error(&index.span, format!("one index too many: it is applied to {}", item.sort())));
        }
        self.as_list(item, &index.span)
    }

    fn out_of_range(&self, index: Value, first: Value, last: Value, node: &Node) -> InputError {
        let error = self.error(&node.span, format!("index {index} is outside {first}..{last}"));
        error.help("shorten the loop, or skip that case with `if`")
    }
}
