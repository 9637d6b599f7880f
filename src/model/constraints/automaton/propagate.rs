//! The states reached from the start and from the end, 64 at a time. It removes every value that is in no word.
//!
//! Reasons are minimal, as in Gange, Stuckey and Szymanek, "MDD Propagators with Explanation", 2011.

use std::cell::Cell;

use itertools::Itertools;

use super::Automaton;
use crate::model::propagation::{
    ANY, Engine, Events, Lazy, Lists, Narrowed, Past, Poster, Propagate, Propagator, Status, Store, refill,
    with_scratch,
};
use crate::model::{IntVar, Lit, Value};

/// No word is accepted. Any other tag is the number of a position and a letter.
const NO_WORD: Lazy = Lazy(u32::MAX);

/// Transitions by one letter, from one word of states to one, that all move a state's bit equally far.
/// A line of a nonogram has three for each word.
#[derive(Clone, Copy)]
struct Shift {
    sources: u64,
    from: u32,
    to: u32,
    rotation: u32,
}

struct Regular {
    vars: Vec<IntVar>,
    letters: Vec<Value>,
    shifts: Lists<Shift>,
    accepting: Vec<u64>,
    /// Whether a variable is at two positions, so that one run may not be enough.
    has_repeats: bool,
}

impl Propagate for Automaton {
    fn post(&self, poster: &mut impl Poster) -> Narrowed {
        let letters = self.transitions.iter().map(|transition| transition.1).sorted_unstable().dedup().collect_vec();
        let keyed = self.transitions.iter().map(|&(from, value, to)| {
            let letter = letters.partition_point(|&other| other < value);
            ((letter, from as u32 / 64, to as u32 / 64, to.wrapping_sub(from) as u32 % 64), 1_u64 << (from % 64))
        });
        let keyed = keyed.sorted_unstable().collect_vec();
        let shifts = keyed.chunk_by(|a, b| a.0 == b.0).map(|group| {
            let (letter, from, to, rotation) = group[0].0;
            (letter, Shift { sources: group.iter().map(|item| item.1).sum(), from, to, rotation })
        });
        let word = |states: &[bool]| states.iter().rev().fold(0, |word, &accepts| word << 1 | u64::from(accepts));
        let accepting = self.is_accepting.chunks(64).map(word).collect();
        let has_repeats = !self.vars.iter().all_unique();
        poster.add(Regular {
            vars: self.vars.clone(),
            shifts: Lists::new(letters.len(), shifts),
            letters,
            accepting,
            has_repeats,
        });
        Ok(())
    }
}

/// A set of states for each position, and two more to work in.
#[derive(Default)]
struct Layers {
    all: Vec<u64>,
    current: Vec<u64>,
    next: Vec<u64>,
}

thread_local!(static LAYERS: Cell<Layers> = Cell::default());

impl Regular {
    /// Adds the states that a letter leads to.
    #[inline]
    fn forward(&self, letter: usize, before: &[u64], after: &mut [u64]) {
        for shift in &self.shifts[letter] {
            after[shift.to as usize] |= (before[shift.from as usize] & shift.sources).rotate_left(shift.rotation);
        }
    }

    /// Each word of states from which a letter leads into `after`, with its place.
    #[inline]
    fn backward(&self, letter: usize, after: &[u64]) -> impl Iterator<Item = (usize, u64)> {
        let sources = |shift: &Shift| after[shift.to as usize].rotate_right(shift.rotation) & shift.sources;
        self.shifts[letter].iter().map(move |shift| (shift.from as usize, sources(shift)))
    }

    /// Fills each layer with the states from which the rest of the word can be accepted.
    #[inline]
    fn reach_back(&self, all: &mut Vec<u64>, allows: impl Fn(usize, usize) -> bool) {
        let width = self.accepting.len();
        refill(all, self.vars.len() * width, 0);
        all.extend(&self.accepting);
        for position in (0..self.vars.len()).rev() {
            let (before, after) = all[position * width..].split_at_mut(width);
            for letter in (0..self.letters.len()).filter(|&letter| allows(position, letter)) {
                self.backward(letter, after).for_each(|(place, states)| before[place] |= states);
            }
        }
    }

    /// Whether a letter leads from one of the states `before` to one of those `after`.
    #[inline]
    fn links(&self, letter: usize, before: &[u64], after: &[u64]) -> bool {
        self.backward(letter, after).any(|(place, states)| before[place] & states != 0)
    }

    /// Goes from the start along the letters that `takes` takes, given whether each leads into the next layer.
    #[inline]
    fn walk(&self, layers: &mut Layers, mut takes: impl FnMut(usize, usize, bool) -> Narrowed<bool>) -> Narrowed {
        let (width, Layers { all, current, next }) = (self.accepting.len(), layers);
        refill(current, width, 0);
        current[0] = 1;
        for (position, after) in all.chunks(width).skip(1).enumerate() {
            refill(next, width, 0);
            for letter in 0..self.letters.len() {
                if takes(position, letter, self.links(letter, current, after))? {
                    self.forward(letter, current, next);
                }
            }
            std::mem::swap(current, next);
        }
        Ok(())
    }
}

impl Propagator for Regular {
    fn triggers(&self, _: &Store) -> Vec<(IntVar, Events)> {
        self.vars.iter().map(|&var| (var, ANY)).collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        with_scratch(&LAYERS, |layers| {
            self.reach_back(&mut layers.all, |position, letter| {
                engine.contains(self.vars[position], self.letters[letter])
            });
            if layers.all[0] & 1 == 0 {
                return Err(engine.fail(NO_WORD));
            }
            self.walk(layers, |position, letter, links| {
                let (var, value) = (self.vars[position], self.letters[letter]);
                let is_left = engine.contains(var, value);
                if is_left && !links {
                    engine.remove(var, value, Lazy((position * self.letters.len() + letter) as u32))?;
                }
                Ok(is_left && links)
            })?;
            Ok(if self.has_repeats { Status::Unsettled } else { Status::Settled })
        })
    }

    fn explain(&self, _: Option<Lit>, tag: u32, past: &impl Past, why: &mut Vec<Lit>) {
        let supposed =
            (tag != NO_WORD.0).then(|| (tag as usize / self.letters.len(), tag as usize % self.letters.len()));
        let supposed_at = |position| supposed.filter(|&(at, _)| at == position).map(|(_, letter)| letter);
        let allows = |position: usize, letter: usize| {
            supposed_at(position)
                .map_or_else(|| past.contains(self.vars[position], self.letters[letter]), |only| only == letter)
        };
        with_scratch(&LAYERS, |layers| {
            self.reach_back(&mut layers.all, allows);
            debug_assert!(layers.all[0] & 1 == 0, "no word was left");
            // A letter that is gone is put back, unless that would make a word.
            _ = self.walk(layers, |position, letter, links| {
                let (var, value) = (self.vars[position], self.letters[letter]);
                if supposed_at(position).is_some() || !past.root().contains(var, value) {
                    return Ok(supposed_at(position) == Some(letter));
                }
                why.extend(links.then(|| var.is_not(value)));
                Ok(!links)
            });
        });
    }

    fn cost(&self) -> Option<usize> {
        Some(self.vars.len() * self.letters.len())
    }
}
