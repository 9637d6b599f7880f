//! Improving whole words by placing one nail at a time afresh.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::Work;
use super::elite::MARGIN;
use super::factor::reorient;
use super::glue::renaming;
use super::library::{Entry, Part};
use super::placer::{Limits, MAX_STRETCH, Placer};
use crate::puzzles::hanging::nails::Nails;
use crate::puzzles::hanging::word::{Word, reduced, tightened};
use crate::search::Control;

/// With more clauses or fall sets, a move is too slow to be worth making.
const MAX_SETS: usize = 1_000;
/// The lengths of the stretches that a move changes.
const STRETCHES: RangeInclusive<usize> = 13..=52;
const NODES_PER_MOVE: usize = 300;
/// How often a move may lengthen the word.
const UPHILL: f32 = 0.2;
/// Each further pair of turns makes the search for an insertion tens of times longer.
const MOST_TURNS_INSERTED: usize = 6;

/// One thread's tools for changing an entry's words.
pub struct Annealer<'a> {
    entry: &'a Entry,
    fall_sets: &'a [Nails],
    placer: &'a mut Placer,
    rng: &'a mut Rng,
    control: &'a Control,
}

impl<'a> Annealer<'a> {
    /// `None` if the rule is too large for these moves.
    pub fn new(entry: &'a Entry, placer: &'a mut Placer, rng: &'a mut Rng, control: &'a Control) -> Option<Self> {
        let shape = Some(&entry.shape).filter(|shape| shape.clauses.sets().len() <= MAX_SETS)?;
        Some(Self { entry, fall_sets: shape.fall_sets().filter(|sets| sets.len() <= MAX_SETS)?, placer, rng, control })
    }

    /// Wanders from a word until `patience` has been spent since it was last at a new low.
    /// Returns the work done and the shortest length met.
    pub fn anneal(&mut self, mut word: Word, patience: Work) -> (Work, usize) {
        let (mut work, mut deadline, mut lowest) = (0, patience, word.len());
        while work < deadline && !self.control.stopped() {
            let uphill = if word.len() <= lowest + MARGIN && self.rng.f32() < UPHILL { MARGIN } else { 0 };
            work += self.step(&mut word, uphill);
            if word.len() < lowest {
                (deadline, lowest) = (work + patience, word.len());
            }
        }
        (work, lowest)
    }

    /// Changes a random nail within a random stretch, if that can be done in at most `uphill` more letters.
    fn step(&mut self, word: &mut Word, uphill: usize) -> Work {
        let start = self.rng.usize(..word.len());
        word.rotate_left(start);
        let (stretch, rest) = word.split_at(self.rng.usize(STRETCHES).min(word.len()));
        let nail = stretch[self.rng.usize(..stretch.len())].nail();
        let (mut best, mut longest, mut work) = (None, stretch.len() + uphill, 200 + word.len() / 8);
        let limits = Limits { longest, nodes: NODES_PER_MOVE };
        let searching = self.placer.search((stretch, nail), self.fall_sets, limits, self.rng, &mut |new| {
            let new = reduced(new.iter().copied());
            work += 10 * new.len();
            if new != stretch {
                let changed = tightened(new.iter().chain(rest).copied());
                work += changed.len() * (self.entry.shape.clauses.sets().len() + 2);
                if self.entry.shape.hangs(&changed, Nails::only(nail)) {
                    (best, longest) = (Some(changed), new.len().saturating_sub(1));
                }
            }
            longest
        });
        if let Some(changed) = best {
            self.entry.add(&changed);
            *word = changed;
        }
        work + searching
    }

    /// Adds a nail's turns to a word for the rule that is left when the nail is pulled.
    pub fn insert(&mut self, smaller: &Part, nail: usize, budget: Work) -> Work {
        let word = smaller.entry.any_word(self.rng);
        if word.len() > MAX_STRETCH {
            return 0;
        }
        // A renaming that is nothing to the smaller rule may matter to this one.
        let image = renaming(std::iter::empty(), &smaller.entry.shape.classes, self.rng);
        let mut word = smaller.embed(word.into_iter().map(|letter| letter.through(image[letter.nail()])).collect());
        reorient(&mut word, self.rng);
        let (mut longest, mut work) = ((self.entry.length() + MARGIN).min(word.len() + MOST_TURNS_INSERTED), 0);
        let limits = Limits { longest, nodes: budget / (4 * self.fall_sets.len() + 100) };
        let searching = self.placer.search((&word, nail), self.fall_sets, limits, self.rng, &mut |new| {
            let new = tightened(new.iter().copied());
            work += 25 * new.len();
            if self.entry.shape.hangs(&new, Nails::only(nail)) {
                self.entry.add(&new);
                longest = new.len();
            }
            longest
        });
        work + searching
    }
}
