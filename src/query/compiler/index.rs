//! Writing out an indexed list.

use std::sync::Arc;

use itertools::Itertools;
use smallvec::SmallVec;

use super::arithmetic::exact;
use super::expander::Expander;
use super::symbol::{Item, Scalar, Sort, Symbol};
use crate::model::{Expr, Value, ge, le};
use crate::puzzle::InputError;
use crate::query::datum::{Datum, Keys, List, Tried, fail, length};
use crate::query::meter::MEMBER_STEPS;
use crate::query::syntax::{Node, Subscript};
use crate::query::{Output, lists};

/// The rows that an index is applied to. Those that are too short for an earlier index leave gaps.
type Rows = Vec<Option<Arc<List<Symbol>>>>;

impl<'a> Expander<'a> {
    pub fn index(&mut self, list: &'a Node, subscripts: &'a [Subscript]) -> Tried<Item> {
        let (list, mut keys) = (self.item(list)?, SmallVec::<[_; 4]>::new());
        for subscript in subscripts {
            keys.push(self.item(&subscript.node)?);
        }
        self.follow(&list, &keys, subscripts)
    }

    fn follow(&mut self, found: &Item, keys: &[Item], subscripts: &[Subscript]) -> Tried<Item> {
        let Some(key) = keys.first() else { return Ok(found.clone()) };
        if let (Datum::List(list), Datum::Number(_)) = (found, key)
            && let Some(place) = list.place(key)
        {
            let member = self.algebra.meter.read(&list.members[place]);
            return self.follow(member, &keys[1..], &subscripts[1..]);
        }
        let result = self.follow_slowly(found, keys, subscripts);
        self.at(&subscripts[0].node.span, result)
    }

    fn follow_slowly(&mut self, found: &Item, keys: &[Item], subscripts: &[Subscript]) -> Tried<Item> {
        if found.is_open()
            && Sort::of(found) == Some(Sort::Text)
            && !self.tree.is_csharp
            && Sort::of(&keys[0]).is_some()
        {
            let (texts, place) = self.algebra.spellings(found)?;
            return self.pick(texts.into_iter().map(Some).collect(), place, keys, subscripts, None);
        }
        let list = self.indexed(found)?;
        if let Datum::Range(first, last) = keys[0] {
            let (mut slice, together) =
                (lists::slice(found, first, last, &mut self.algebra.meter)?, Subscript::together(subscripts));
            if together > 1 {
                slice =
                    self.indexed(&slice)?.map(|row| self.follow(row, &keys[1..together], &subscripts[1..together]))?;
            }
            return self.follow(&slice, &keys[together..], &subscripts[together..]);
        }
        if !self.algebra.is_constant(&keys[0])? {
            self.algebra.meter.read_all(found);
            return self.pick(vec![Some(list)], self.algebra.number(1), keys, subscripts, Some(found));
        }
        let place = list.place(&keys[0]).ok_or_else(|| missing(&keys[0], &list.keys, list.members.len()))?;
        let member = self.algebra.meter.read(&list.members[place]);
        self.follow(member, &keys[1..], &subscripts[1..])
    }

    /// Indexes the one of `rows` that is at a place from 1. The indices up to the next slice combine into one.
    fn pick(
        &mut self,
        mut rows: Rows,
        start: Scalar,
        keys: &[Item],
        subscripts: &[Subscript],
        whole: Option<&Item>,
    ) -> Tried<Item> {
        let (mut place, mut conditions, mut options) = (start.sum - 1, vec![start.defined], Vec::new());
        let count = keys.iter().take_while(|key| !matches!(key, Datum::Range(..))).count();
        for (done, (key, subscript)) in keys.iter().zip(subscripts).take(count).enumerate() {
            if done > 0 {
                let inner = options
                    .iter()
                    .map(|row| (!matches!(row, Datum::Undefined)).then(|| self.indexed(row)).transpose())
                    .collect();
                rows = self.at(&subscript.node.span, inner)?;
            }
            let index = self.position(&rows, key);
            let (index, first, last) = self.at(&subscript.node.span, index)?;
            self.algebra.spend(length(first, last).saturating_mul(MEMBER_STEPS * rows.len() as u64))?;
            let option = |(row, index): (&Option<Arc<List<Symbol>>>, Value)| {
                let row = row.as_ref()?;
                row.data().nth(usize::try_from(index - first_index(row)).ok()?).cloned()
            };
            options =
                rows.iter().cartesian_product(first..=last).map(|at| option(at).unwrap_or_default()).collect_vec();
            let bounds = [ge(index.sum.clone(), first), le(index.sum.clone(), last)];
            conditions
                .extend(bounds.map(|bound| self.algebra.circuit.compare(&bound)).into_iter().chain([index.defined]));
            let width = length(first, last) as Value;
            let reach = self.algebra.reach(&place).saturating_mul(width).saturating_add(self.algebra.reach(&index.sum));
            exact(reach.saturating_add(first.abs()))?;
            place = (place * width + index.sum - first).simplified();
        }
        let is_valid = self.algebra.circuit.all(conditions);
        let mut place = self.algebra.circuit.choose(is_valid, place, 0.into());
        // Where a list is undefined it keeps its length, so that length must be the same for any index.
        if let Some(first) = whole.and_then(|whole| first_at_depth(whole, count)).filter(Item::is_list) {
            if !whole.is_some_and(|whole| self.algebra.spend(whole.size()).is_ok() && is_regular(whole)) {
                return fail("an unknown index can lead to a list only where all the lists have one length");
            }
            if options.is_empty() {
                (options, place) = (vec![first], Expr::default());
            }
        } else if options.iter().any(Item::is_sequence) {
            return fail("an unknown index can lead to a list only where all the lists have one length");
        }
        let picked = self.algebra.pick(place, is_valid, &options)?;
        self.follow(&picked, &keys[count..], &subscripts[count..])
    }

    /// A key as a number, and the least and the greatest value of it that some row has.
    fn position(&mut self, rows: &Rows, key: &Item) -> Tried<(Scalar, Value, Value)> {
        let mut index = key.clone();
        if let Some(Keys::Named(named)) =
            rows.iter().flatten().map(|row| &row.keys).find(|keys| matches!(keys, Keys::Named(_)))
        {
            if !rows.iter().flatten().map(|row| &row.keys).all_equal() {
                return fail("an unknown can choose only among lists that have the same indices");
            }
            index = self.algebra.place(&Datum::list(named.0.iter().map(Datum::of)), key)?;
            if let Datum::Undefined = index {
                return Err(missing(key, &Keys::Named(named.clone()), 0).into());
            }
        }
        index.expect(Sort::Number)?;
        let ends =
            rows.iter().flatten().map(|row| (first_index(row), first_index(row) + row.members.len() as Value - 1));
        let (first, last) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((1, 0));
        if matches!(index, Datum::Number(index) if !rows.is_empty() && !(first..=last).contains(&index)) {
            return Err(missing(&index, &Keys::From(first), length(first, last) as usize).into());
        }
        let index = self.algebra.scalar(&index, Sort::Number)?;
        let (low, high) = self.algebra.circuit.span(&index.sum);
        // An index that is never in range keeps one option, so that the result has a sort.
        Ok(if high < first || low > last {
            (index, first, first.min(last))
        } else {
            (index, first.max(low), last.min(high))
        })
    }

    fn indexed(&mut self, item: &Item) -> Tried<Arc<List<Symbol>>> {
        match Sort::of(item) {
            Some(Sort::Number | Sort::Truth) => fail(format!("one index too many: it is applied to {}", item.sort())),
            Some(Sort::Text) if self.tree.is_csharp => {
                fail("C# indexes a string from 0, and a query indexes text from 1")
            }
            _ => item.members(&mut self.algebra.meter),
        }
    }
}

fn first_index(list: &List<Symbol>) -> Value {
    if let Keys::From(first) = list.keys { first } else { 1 }
}

fn first_at_depth(item: &Item, depth: usize) -> Option<Item> {
    match item {
        _ if depth == 0 => Some(item.clone()),
        Datum::List(list) => first_at_depth(list.data().next()?, depth - 1),
        _ => None,
    }
}

/// Whether all the lists at each level have the same indices.
fn is_regular(item: &Item) -> bool {
    let mut level = vec![item];
    while !level.is_empty() {
        let shape = |item: &&Item| match item {
            Datum::List(list) => Some((list.keys.clone(), list.members.len() as u64)),
            Datum::Range(..) => Some((Keys::From(1), item.size())),
            _ => None,
        };
        if !level.iter().map(shape).all_equal() {
            return false;
        }
        level = level
            .into_iter()
            .filter_map(|item| if let Datum::List(list) = item { Some(list.data()) } else { None })
            .flatten()
            .collect();
    }
    true
}

fn missing(key: &Item, keys: &Keys, length: usize) -> InputError {
    match (keys, key) {
        (Keys::From(first), Datum::Number(index)) => {
            let error = InputError::new(format!("index {index} is outside {first}..{}", first + length as Value - 1));
            error.help("shorten the loop, or skip that case with `if`")
        }
        (Keys::From(_), _) => key.mismatch("a number or a range"),
        (Keys::Named(named), _) => {
            let (key, names) =
                (key.output().unwrap_or(Output::Undefined), named.0.iter().map(ToString::to_string).collect_vec());
            InputError::new(format!("this list has no index {}", key.quoted()))
                .suggest(&key.to_string(), names.iter().map(String::as_str))
        }
    }
}
