//! At most one item for each value, or a disequality for each pair.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::AllDifferent;
use crate::model::decompose::{Decompose, Primitives, Use, literals};
use crate::model::{Domain, Halt, IntVar, Model, Shifted, Value, ne};

/// All-different is stated value by value while its items have at most this many values for each item.
const VALUES_PER_ITEM: u64 = 64;

impl Decompose for AllDifferent {
    fn decompose(&self, out: &mut dyn Primitives) -> Result<(), Halt> {
        let items = &self.0;
        let domains = items.iter().map(|item| out.domain(item.var).clone()).collect_vec();
        if !is_dense(domains.iter().map(Domain::size)) {
            out.expect((items.len() as u64).pow(2) / 2)?;
            return items
                .iter()
                .array_combinations()
                .try_for_each(|[a, b]| out.linear(&ne(a.var + a.offset, b.var + b.offset)));
        }
        out.expect(domains.iter().map(|domain| domain.size() - 1).sum())?;
        let is_permutation = holders(items, &domains).take(items.len() + 1).count() == items.len();
        for (value, places) in holders(items, &domains) {
            let lits = places.into_iter().map(|place| items[place].var.is(value - items[place].offset)).collect_vec();
            out.at_most_one(&lits)?;
            if is_permutation {
                out.clause(&lits)?;
            }
        }
        Ok(())
    }

    fn uses(&self, domains: &[Domain], note: &mut dyn FnMut(IntVar, Use)) {
        let is_dense = is_dense(self.0.iter().map(|item| domains[item.var.index()].size()));
        self.0.iter().for_each(|item| note(item.var, if is_dense { Use::EachValue } else { Use::Value }));
    }

    fn encoded_size(&self, model: &Model) -> u64 {
        literals(model, self.0.iter().map(|item| item.var))
    }
}

/// Whether an all-different over domains of these sizes is stated value by value, and not pair by pair.
pub(crate) fn is_dense(sizes: impl ExactSizeIterator<Item = u64>) -> bool {
    let items = sizes.len() as u64;
    sizes.fold(0, u64::saturating_add) <= VALUES_PER_ITEM * items * items
}

/// Each value that some item may take, in rising order, with the places of those items.
fn holders(items: &[Shifted], domains: &[Domain]) -> impl Iterator<Item = (Value, Vec<usize>)> {
    // Each item waits at its next value.
    let mut waiting = BTreeMap::<Value, Vec<usize>>::new();
    let mut rests =
        domains.iter().zip(items).map(|(domain, item)| domain.values().map(|value| value + item.offset)).collect_vec();
    for (place, rest) in rests.iter_mut().enumerate() {
        rest.next().into_iter().for_each(|value| waiting.entry(value).or_default().push(place));
    }
    std::iter::from_fn(move || {
        let (value, mut places) = waiting.pop_first()?;
        places.sort();
        // Most items go on to the very next value, and need only one look into the map between them.
        let mut following = Vec::with_capacity(places.len());
        for &place in &places {
            match rests[place].next() {
                Some(next) if next == value + 1 => following.push(place),
                Some(next) => waiting.entry(next).or_default().push(place),
                None => {}
            }
        }
        if !following.is_empty() {
            waiting.entry(value + 1).or_default().extend(following);
        }
        Some((value, places))
    })
}
