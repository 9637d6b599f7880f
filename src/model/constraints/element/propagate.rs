//! Comparing an array's options with its result.

use itertools::Itertools;

use super::Element;
use crate::model::propagation::{
    ANY, Engine, Events, Lazy, Narrowed, Past, Poster, Propagate, Propagator, Status, Store,
};
use crate::model::{IntVar, Lit, Table, Value};

/// Domains that span more than this are compared by their bounds alone.
const WIDEST_COMPARED: Value = 512;

/// An option has no value in common with the result.
const INDEX: Lazy = Lazy(0);
/// What holds of every option left holds of the result.
const RESULT: Lazy = Lazy(1);
/// What holds of the result holds of the chosen option.
const CHOSEN: Lazy = Lazy(2);

impl Propagate for Element {
    fn post(&self, poster: &mut impl Poster) -> Narrowed {
        let (learns, store) = (poster.learns(), poster.store());
        store.set_bounds(self.index, 0, self.options.len() as Value - 1)?;
        let has_bitsets = store.has_bitset(self.index) && store.has_bitset(self.result);
        if learns && has_bitsets && self.options.iter().all(|&option| store.is_fixed(option)) {
            let rows = (0..).zip(&self.options).flat_map(|(index, &option)| [index, store.min(option)]).collect_vec();
            return Table { vars: vec![self.index, self.result], rows }.post(poster);
        }
        poster.add(self.clone());
        Ok(())
    }
}

#[inline]
fn may_be_equal(store: &Store, one: IntVar, other: IntVar) -> bool {
    let (min, max) = (store.min(one).max(store.min(other)), store.max(one).min(store.max(other)));
    max - min >= WIDEST_COMPARED
        || (min..max + 1).step_by(64).any(|start| store.window(one, start) & store.window(other, start) != 0)
}

/// Why two variables had no value in common.
fn disjoint(one: IntVar, other: IntVar, past: &impl Past, why: &mut Vec<Lit>) {
    for (low, high) in [(one, other), (other, one)] {
        if past.max(low) < past.min(high) {
            let cut = if past.root().is_fixed(high) { past.min(high) - 1 } else { past.max(low) };
            return why.extend([low.at_most(cut), high.at_least(cut + 1)]);
        }
    }
    for (fixed, rest) in [(one, other), (other, one)] {
        if let Some(value) = past.value(fixed) {
            return why.extend([fixed.is(value), rest.is_not(value)]);
        }
    }
    let (min, max) = (past.min(one).max(past.min(other)), past.max(one).min(past.max(other)));
    why.push(if past.min(one) == min { one } else { other }.at_least(min));
    why.push(if past.max(one) == max { one } else { other }.at_most(max));
    let shared = (min..=max).filter(|&value| past.root().contains(one, value) && past.root().contains(other, value));
    why.extend(shared.map(|value| if past.contains(one, value) { other } else { one }.is_not(value)));
}

impl Propagator for Element {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        self.options.iter().chain([&self.index, &self.result]).map(|&var| (var, ANY)).collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        let (mut min, mut max) = (Value::MAX, Value::MIN);
        for index in engine.min(self.index)..engine.max(self.index) + 1 {
            let option = self.options[index as usize];
            if !engine.contains(self.index, index) {
                continue;
            }
            if may_be_equal(engine, option, self.result) {
                (min, max) = (min.min(engine.min(option)), max.max(engine.max(option)));
            } else {
                engine.remove(self.index, index, INDEX)?;
            }
        }
        engine.set_bounds(self.result, min, max, RESULT)?;
        if max - min < WIDEST_COMPARED {
            let union = |store: &Store, start| {
                let options = store.values(self.index).map(|index| self.options[index as usize]);
                options.fold(0, |union, option| union | store.window(option, start))
            };
            engine.keep(self.result, union, RESULT)?;
        }
        if engine.is_fixed(self.index) {
            let chosen = self.options[engine.min(self.index) as usize];
            engine.set_bounds(chosen, engine.min(self.result), engine.max(self.result), CHOSEN)?;
            engine.keep(chosen, |store, start| store.window(self.result, start), CHOSEN)?;
            if engine.is_fixed(self.result) && engine.bounds(chosen) == engine.bounds(self.result) {
                return Ok(Status::Entailed);
            }
        }
        Ok(Status::Unsettled)
    }

    fn explain(&self, lit: Option<Lit>, tag: u32, past: &impl Past, why: &mut Vec<Lit>) {
        let lit = lit.expect("it fails only by emptying a domain");
        if tag == INDEX.0 {
            return disjoint(self.options[lit.value as usize], self.result, past, why);
        }
        let chosen = past.value(self.index);
        why.extend(chosen.map(|index| self.index.is(index)));
        if tag == CHOSEN.0 {
            return why.push(Lit { var: self.result, ..lit });
        }
        let (first, last) = chosen.map_or(past.root().bounds(self.index), |index| (index, index));
        for index in first..=last {
            let of_option = Lit { var: self.options[index as usize], ..lit };
            if past.root().truth(of_option) == Some(true) {
                continue;
            }
            if !past.contains(self.index, index) {
                why.push(self.index.is_not(index));
            } else if past.holds(of_option) {
                why.push(of_option);
            } else {
                disjoint(of_option.var, self.result, past, why);
            }
        }
    }

    fn cost(&self) -> Option<usize> {
        Some(4 * self.options.len())
    }
}
