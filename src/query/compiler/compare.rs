//! Comparing items, and looking for one among others.

use itertools::Itertools;

use super::algebra::{Algebra, list_of};
use super::symbol::{Entry, Item, Scalar, Sort, Symbol};
use crate::model::{Expr, Lit, Value, eq, ge, gt, le, lt, ne};
use crate::query::Output;
use crate::query::datum::{Datum, Tried};
use crate::query::syntax::Comparison::{self, AtLeast, AtMost, Equal, Greater, Less, Unequal};

impl Algebra {
    /// A comparison, which is false if anything in it is undefined.
    pub fn compare(&mut self, comparison: Comparison, left: &Item, right: &Item) -> Tried<Item> {
        if let (Datum::Number(left), Datum::Number(right)) = (left, right) {
            return Ok(Datum::Truth(comparison.accepts(left.cmp(right))));
        }
        if let (Datum::Open(Symbol::Scalar(scalar)), &Datum::Number(number)) = (left, right)
            && scalar.sort == Sort::Number
        {
            self.spend(2 + scalar.sum.terms().len() as u64)?;
            let holds = self.relate(comparison, scalar.sum.clone(), number.into());
            return Ok(self.circuit.both(scalar.defined, holds).into());
        }
        let holds = self.related(comparison, left, right)?;
        let (first, second) = (self.defined(left)?, self.defined(right)?);
        let defined = self.circuit.both(first, second);
        let holds = self.circuit.both(defined, holds);
        self.verdict(holds, [left, right])
    }

    /// A literal as a truth value, which is a constant if all that it was made from are.
    pub fn verdict<'a>(&mut self, holds: Lit, inputs: impl IntoIterator<Item = &'a Item>) -> Tried<Item> {
        let is_known = holds.var == self.always().var;
        for input in inputs {
            if !is_known || !self.is_constant(input)? {
                return Ok(holds.into());
            }
        }
        Ok(Datum::Truth(holds == self.always()))
    }

    pub fn is_constant(&mut self, item: &Item) -> Tried<bool> {
        let Datum::List(_) = item else { return Ok(!item.is_open()) };
        self.spend(item.size()).map(|()| item.output().is_some())
    }

    pub fn equal(&mut self, left: &Item, right: &Item) -> Tried<Lit> {
        let equal = self.compare(Equal, left, right)?;
        self.holds(&equal)
    }

    /// A comparison, where both sides are defined.
    fn related(&mut self, comparison: Comparison, left: &Item, right: &Item) -> Tried<Lit> {
        self.spend(1)?;
        if left.is_list() && right.is_list() {
            return self.related_lists(comparison, left, right);
        }
        let is_order = !matches!(comparison, Equal | Unequal);
        let is_constant = !left.is_open() && !right.is_open();
        match (Sort::of(left), Sort::of(right)) {
            (Some(Sort::Number), Some(Sort::Number)) => {
                let (left, right) = (self.scalar(left, Sort::Number)?, self.scalar(right, Sort::Number)?);
                Ok(self.relate(comparison, left.sum, right.sum))
            }
            (Some(Sort::Truth), Some(Sort::Truth)) if !is_order => {
                let (left, right) = (self.holds(left)?, self.holds(right)?);
                let same = self.circuit.choose_truth(left, right, !right);
                Ok(if comparison == Equal { same } else { !same })
            }
            (Some(Sort::Truth), Some(Sort::Truth)) => {
                let (left, right) = (self.int(left)?, self.int(right)?);
                self.related(comparison, &left, &right)
            }
            (Some(Sort::Text), Some(Sort::Text)) if is_constant => {
                Ok(self.circuit.known(comparison.accepts(left.output().cmp(&right.output()))))
            }
            (Some(Sort::Text), Some(Sort::Text)) if is_order => {
                let texts = [self.values(left)?.0, self.values(right)?.0].concat().into_iter().sorted().collect_vec();
                let rank = |_: &mut Self, text: &Output| {
                    Ok(Datum::Number(texts.partition_point(|other| other < text) as Value))
                };
                let (left, right) = (self.map_values(left, rank)?, self.map_values(right, rank)?);
                self.related(comparison, &left, &right)
            }
            // A cell of a grid of clues is a number here and text there.
            (Some(Sort::Text), Some(Sort::Number)) | (Some(Sort::Number), Some(Sort::Text))
                if is_constant && !is_order =>
            {
                Ok(self.circuit.known(comparison == Unequal))
            }
            (Some(Sort::Text), Some(Sort::Text)) | (Some(Sort::Mixed), Some(_)) | (Some(_), Some(Sort::Mixed))
                if !is_order && self.has_few_values(left) && self.has_few_values(right) =>
            {
                let (left, right) = (self.scalar(left, Sort::Mixed)?, self.scalar(right, Sort::Mixed)?);
                Ok(self.relate(comparison, left.sum, right.sum))
            }
            (Some(Sort::Number), _) => right.expect(Sort::Number).map(|()| self.always()),
            (_, Some(Sort::Number)) => left.expect(Sort::Number).map(|()| self.always()),
            _ => Err(right.mismatch(&format!("something to compare with {}", left.sort())).into()),
        }
    }

    fn relate(&mut self, comparison: Comparison, left: Expr, right: Expr) -> Lit {
        let relation: fn(Expr, Expr) -> _ = match comparison {
            Equal => eq,
            Unequal => ne,
            Less => lt,
            AtMost => le,
            Greater => gt,
            AtLeast => ge,
        };
        self.circuit.compare(&relation(left, right))
    }

    /// In dictionary order.
    fn related_lists(&mut self, comparison: Comparison, left: &Item, right: &Item) -> Tried<Lit> {
        let (left, right) = (left.members(&mut self.meter)?, right.members(&mut self.meter)?);
        let (pairs, lengths) = (left.data().zip(right.data()), left.members.len().cmp(&right.members.len()));
        if let Equal | Unequal = comparison {
            let mut same: Vec<_> = pairs.map(|(a, b)| self.related(Equal, a, b)).try_collect()?;
            same.push(self.circuit.known(lengths.is_eq()));
            let same = self.circuit.all(same);
            return Ok(if comparison == Equal { same } else { !same });
        }
        let (strict, loose) = if let Less | AtMost = comparison { (Less, AtMost) } else { (Greater, AtLeast) };
        let mut holds = self.circuit.known(comparison.accepts(lengths));
        for (a, b) in pairs.rev() {
            let (decides, allows) = (self.related(strict, a, b)?, self.related(loose, a, b)?);
            let settled = self.circuit.any(vec![decides, holds]);
            holds = self.circuit.both(allows, settled);
        }
        Ok(holds)
    }

    /// `wanted in list`. A list is looked for among the members, and anything else at all levels.
    pub fn contains(&mut self, list: &Item, wanted: &Item) -> Tried<Item> {
        let bounds = match list {
            Datum::Range(first, last) => Some([Datum::Number(*first), Datum::Number(*last)]),
            Datum::Open(Symbol::Range(ends)) => Some((**ends).clone().map(Item::from)),
            _ => None,
        };
        let holds = match (bounds, Sort::of(wanted)) {
            (Some(_), Some(Sort::Text)) if !wanted.is_open() => !self.always(),
            (Some([first, last]), Some(Sort::Number)) => {
                let (above, below) = (self.compare(AtLeast, wanted, &first)?, self.compare(AtMost, wanted, &last)?);
                let (above, below) = (self.holds(&above)?, self.holds(&below)?);
                self.circuit.both(above, below)
            }
            _ if let Some(holds) = self.row_of_table(list, wanted)? => holds,
            (_, sort) => {
                let entries =
                    if sort.is_some() && list.is_sequence() { self.leaves(list)? } else { self.entries(list)? };
                let matches = self.matches(&entries, wanted)?;
                self.circuit.any(matches)
            }
        };
        self.verdict(holds, [wanted, list])
    }

    /// For each entry, whether it is there and equals `wanted`.
    pub fn matches(&mut self, entries: &[Entry], wanted: &Item) -> Tried<Vec<Lit>> {
        let is_match =
            |(presence, member): &Entry| self.equal(wanted, &member.datum).map(|same| self.given(*presence, same));
        entries.iter().map(is_match).collect()
    }

    /// Whether some scalars are a row of a table, if the table is constant and each column is of their sort.
    fn row_of_table(&mut self, table: &Item, wanted: &Item) -> Tried<Option<Lit>> {
        let (Datum::List(rows), Datum::List(row)) = (table, wanted) else { return Ok(None) };
        let sorts = row.data().map(Sort::of).collect_vec();
        let fits =
            |other: &Item| matches!(other, Datum::List(other) if other.data().map(Sort::of).eq(sorts.iter().copied()));
        if sorts.contains(&None)
            || !row.data().any(Item::is_open)
            || !self.is_constant(table)?
            || !rows.data().all(fits)
        {
            return Ok(None);
        }
        let mut scalars = Vec::new();
        for (cell, sort) in wanted
            .leaves(&mut self.meter)?
            .iter()
            .chain(&table.leaves(&mut self.meter)?)
            .zip(sorts.iter().flatten().cycle())
        {
            scalars.push(self.scalar(&cell.datum, *sort)?);
        }
        let cells = scalars.split_off(sorts.len()).iter().map(|cell| cell.sum.constant()).collect();
        let (holds, defined) =
            (self.circuit.table(scalars.into_iter().map(|column| column.sum), cells), self.defined(wanted)?);
        Ok(Some(self.circuit.both(defined, holds)))
    }

    /// Where `wanted` first occurs in a list, counting from 1. It is undefined if it does not occur.
    pub fn place(&mut self, list: &Item, wanted: &Item) -> Tried<Item> {
        let entries = self.entries(list)?;
        let is_constant = self.is_constant(list)?;
        if is_constant && (self.is_constant(wanted)? || Sort::of(wanted).is_some() && self.has_few_values(wanted)) {
            let constants = entries.iter().map(|(_, member)| member.datum.value()).collect_vec();
            let find = |this: &mut Self, value: &Output| {
                let place = constants.iter().position(|constant| constant.as_ref() == Some(value));
                this.spend(constants.len() as u64 / 8)
                    .map(|()| place.map_or(Datum::Undefined, |place| Datum::Number(place as Value + 1)))
            };
            return match wanted.value() {
                Some(value) => find(self, &value),
                None => self.map_values(wanted, find),
            };
        }
        let (mut is_missing, mut passed) = (self.always(), Vec::new());
        for (is_match, (presence, _)) in self.matches(&entries, wanted)?.into_iter().zip(entries) {
            passed.push(self.given(presence, is_missing));
            is_missing = self.circuit.both(is_missing, !is_match);
        }
        Ok(Scalar { defined: !is_missing, ..self.count(passed) }.into())
    }

    /// The list of the entries that equal no earlier one.
    pub fn set(&mut self, mut entries: Vec<Entry>) -> Tried<Item> {
        if self.is_constant(&list_of(entries.clone()))? {
            return Ok(list_of(entries.into_iter().unique_by(|(_, member)| member.datum.value()).collect()));
        }
        // From the last, so that each is compared with the earlier ones as they were.
        for place in (0..entries.len()).rev() {
            let (earlier, [(presence, member), ..]) = entries.split_at_mut(place) else { break };
            let repeats = self.matches(earlier, &member.datum)?;
            let is_new = !self.circuit.any(repeats);
            *presence = Some(self.given(*presence, is_new));
        }
        Ok(list_of(entries))
    }

    /// Whether all the entries that are there are defined, and no two are equal.
    pub fn distinct(&mut self, entries: Vec<Entry>) -> Tried<Item> {
        let items = || entries.iter().map(|(_, member)| &member.datum);
        let mut faults = Vec::new();
        if items().all(|item| Sort::of(item).is_some() && !item.is_open()) {
            // Only which of them are there is open, so at most one of each value may be.
            let mut keyed = entries.iter().map(|(presence, member)| (member.datum.output(), *presence)).collect_vec();
            keyed.sort_unstable();
            for equals in keyed.chunk_by(|a, b| a.0 == b.0).filter(|equals| equals.len() > 1) {
                let present = equals.iter().map(|(_, presence)| presence.unwrap_or(self.always())).collect_vec();
                faults.push(match present[..] {
                    [first, second] => self.circuit.both(first, second),
                    _ => {
                        let count = self.count(present).sum;
                        self.circuit.compare(&gt(count, 1))
                    }
                });
            }
        } else if entries.len() > 2
            && entries.iter().all(|(presence, _)| presence.is_none_or(|present| present == self.always()))
            && let Ok(Some(sort @ (Sort::Number | Sort::Text))) = items().map(Sort::of).all_equal_value()
        {
            let scalars: Vec<_> = items().map(|item| self.scalar(item, sort)).try_collect()?;
            faults.push(!self.circuit.distinct(scalars.into_iter().map(|scalar| scalar.sum)));
        } else {
            for (place, (presence, member)) in entries.iter().enumerate() {
                let repeats = self.matches(&entries[..place], &member.datum)?;
                faults.extend(repeats.into_iter().map(|repeats| self.given(*presence, repeats)));
            }
        }
        let all = list_of(entries);
        faults.push(!self.defined(&all)?);
        let holds = !self.circuit.any(faults);
        self.verdict(holds, [&all])
    }
}
