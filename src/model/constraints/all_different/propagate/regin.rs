//! All that can be inferred from an all-different constraint whose values fit in a word (Régin, 1994).
//!
//! Give each item a value of its own. An item can change to another value only if that is spare, or its holder can
//! change in turn, and so on, until the chain comes to a spare value or back to the first item's.

use super::AllDifferentWord;
use crate::model::propagation::bits::{is_single, ones};
use crate::model::propagation::{ANY, Engine, Events, Lazy, Narrowed, Past, Propagator, Status, Store};
use crate::model::{IntVar, Lit};

/// Runs beside an [`AllDifferentWord`], which takes the values of fixed items from the others.
pub struct Regin {
    items: Vec<(IntVar, u32)>,
    /// A cell for each item, with the value that it last had, as a set of one. It is only a hint.
    mates: usize,
}

/// Items, each with a value of its own.
struct Matching {
    taken: u64,
    /// For each value that is taken, its holder's number and all the holder's values.
    holders: [u8; 64],
    options: [u64; 64],
}

impl Matching {
    const EMPTY: Self = Self { taken: 0, holders: [0; 64], options: [0; 64] };

    fn pair(&mut self, value: usize, item: u8, options: u64) {
        (self.holders[value], self.options[value], self.taken) = (item, options, self.taken | 1 << value);
    }

    /// Finds a value for one more item, moving others along, without going through the values `seen`.
    fn augment(&mut self, item: u8, options: u64, seen: &mut u64) -> bool {
        let spare = options & !self.taken;
        let unseen = options & !std::mem::replace(seen, *seen | options);
        for value in ones(if spare != 0 { spare } else { unseen }).map(|value| value as usize) {
            if spare != 0 || self.augment(self.holders[value], self.options[value], seen) {
                self.pair(value, item, options);
                return true;
            }
        }
        false
    }

    /// The values among `within` that a chain of changes leads to from `start`.
    fn reached_from(&self, start: u64, within: u64) -> u64 {
        let (mut reached, mut fresh) = (start, start);
        while fresh != 0 && reached != within {
            fresh = ones(fresh).fold(0, |next, value| next | self.options[value as usize]) & within & !reached;
            reached |= fresh;
        }
        reached
    }

    /// `ends`, and the values among `within` from which a chain of changes leads to one of them.
    fn leading_to(&self, mut ends: u64, within: u64) -> u64 {
        loop {
            let before = ends;
            for value in ones(within & !ends) {
                ends |= u64::from(self.options[value as usize] & ends != 0) << value;
            }
            if ends == before {
                return ends;
            }
        }
    }
}

impl Regin {
    pub fn beside(simple: &AllDifferentWord, store: &mut Store) -> Option<Self> {
        let items = simple.tight_items().filter(|items| items.len() > 3)?;
        Some(Self { items: items.to_vec(), mates: store.add_cells(items.len(), 0) })
    }

    /// Matches the open items, and returns all their values too.
    fn matching(&self, engine: &mut impl Engine) -> Narrowed<(Matching, u64)> {
        let mut matching = Matching::EMPTY;
        let (mut unmatched, mut all) = (0, 0);
        let options_of = |store: &Store, item: usize| store.word(self.items[item].0) << self.items[item].1;
        for item in 0..self.items.len() {
            let options = options_of(engine, item);
            if !is_single(options) {
                all |= options;
                match engine.cell(self.mates + item) & options & !matching.taken {
                    0 => unmatched |= 1 << item,
                    mate => matching.pair(mate.trailing_zeros() as usize, item as u8, options),
                }
            }
        }
        if unmatched != 0 {
            for item in ones(unmatched) {
                let fits = matching.augment(item as u8, options_of(engine, item as usize), &mut 0);
                if !fits {
                    return Err(engine.fail(Lazy(0)));
                }
            }
            for value in ones(matching.taken) {
                engine.cells_mut()[self.mates + usize::from(matching.holders[value as usize])] = 1 << value;
            }
        }
        Ok((matching, all))
    }

    /// Keeps the holders of these values within them.
    fn confine(&self, engine: &mut impl Engine, matching: &Matching, values: u64) -> Narrowed {
        ones(values & matching.taken).try_for_each(|value| {
            let (var, shift) = self.items[usize::from(matching.holders[value as usize])];
            engine.keep_word(var, values >> shift, Lazy(0))
        })
    }
}

impl Propagator for Regin {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        self.items.iter().map(|&(var, _)| (var, ANY)).collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        let (matching, all) = self.matching(engine)?;
        let loose = if all == matching.taken { 0 } else { matching.leading_to(all & !matching.taken, all) };
        let mut rest = all & !loose;
        if rest != 0 {
            self.confine(engine, &matching, loose)?;
        }
        while rest != 0 {
            let first = rest & rest.wrapping_neg();
            let cycle = matching.leading_to(first, matching.reached_from(first, rest));
            if cycle != all {
                self.confine(engine, &matching, cycle)?;
            }
            rest &= !cycle;
        }
        Ok(if is_single(matching.taken) { Status::Entailed } else { Status::Settled })
    }

    fn explain(&self, lit: Option<Lit>, _: u32, past: &impl Past, why: &mut Vec<Lit>) {
        // With the removed value as its item's only one, some items have too few values between them: a Hall violator.
        let is_own = |item: &usize| lit.is_some_and(|lit| lit.var == self.items[*item].0);
        let (mut matching, all) = (Matching::EMPTY, 0..self.items.len());
        for item in all.clone().filter(|item| !is_own(item)).chain(all.filter(is_own)) {
            let ((var, shift), mut seen) = (self.items[item], 0);
            let base = past.root().word_base(var).expect("the domain is one word");
            let word = lit.filter(|_| is_own(&item)).map_or_else(|| past.word(var), |lit| 1 << (lit.value - base));
            let fits = matching.augment(item as u8, word << shift, &mut seen);
            if !fits {
                let violator = ones(seen).map(|value| usize::from(matching.holders[value as usize])).chain([item]);
                for (var, shift) in violator.filter(|item| !is_own(item)).map(|item| self.items[item]) {
                    past.confine(var, seen >> shift, why);
                }
                return;
            }
        }
        unreachable!("the items could not all be matched");
    }

    fn cost(&self) -> Option<usize> {
        Some(2 * self.items.len())
    }

    fn is_optional(&self) -> bool {
        true
    }
}
