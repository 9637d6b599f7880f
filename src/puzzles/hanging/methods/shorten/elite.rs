//! The best words found for one rule.

use std::hash::BuildHasher;

use fastrand::Rng;
use rustc_hash::FxBuildHasher;

use crate::puzzles::hanging::classes::Classes;
use crate::puzzles::hanging::nails::MAX_NAILS;
use crate::puzzles::hanging::word::{Letter, Word, inverse};

/// How much longer than the shortest a word may be and still be kept. Such words often lead further.
pub const MARGIN: usize = 2;
/// The most words kept of the shortest length, and the most of the other lengths.
const ROOM: usize = 500;

/// Tight words, no two of them copies of each other under a symmetry.
pub struct Elite {
    shortest: Vec<(u64, Word)>,
    longer: Vec<(u64, Word)>,
}

impl Elite {
    pub fn new(word: Word, classes: &Classes) -> Self {
        Self { shortest: vec![(two_way_fingerprint(&word, classes), word)], longer: Vec::new() }
    }

    /// The length of the shortest words.
    pub fn length(&self) -> usize {
        self.shortest[0].1.len()
    }

    /// Keeps a word if it is short enough and new. In a full elite it takes another's place.
    pub fn add(&mut self, word: &[Letter], classes: &Classes) {
        if word.len() < self.length() {
            self.longer.append(&mut self.shortest);
            self.longer.retain(|(_, old)| old.len() <= word.len() + MARGIN);
        } else if word.len() > self.length() + MARGIN {
            return;
        }
        let is_shortest = self.shortest.is_empty() || word.len() == self.length();
        let shelf = if is_shortest { &mut self.shortest } else { &mut self.longer };
        let print = two_way_fingerprint(word, classes);
        if shelf.iter().all(|&(other, _)| other != print) {
            if shelf.len() >= ROOM {
                shelf.swap_remove(print as usize % ROOM);
            }
            shelf.push((print, word.to_vec()));
        }
    }

    /// One of the shortest words.
    pub fn shortest(&self, rng: &mut Rng) -> Word {
        self.shortest[rng.usize(..self.shortest.len())].1.clone()
    }

    /// Any of the words.
    pub fn any(&self, rng: &mut Rng) -> Word {
        match self.longer.get(rng.usize(..self.longer.len() + self.shortest.len())) {
            Some((_, word)) => word.clone(),
            None => self.shortest(rng),
        }
    }
}

fn two_way_fingerprint(word: &[Letter], classes: &Classes) -> u64 {
    fingerprint(word, classes).wrapping_add(fingerprint(&Word::from_iter(inverse(word)), classes))
}

/// A hash that rotating a loop, flipping a nail and renaming within a class all leave the same.
///
/// It sees each letter as its class, and the distance and relative direction of the same nail's turn before it.
pub fn fingerprint(word: &[Letter], classes: &Classes) -> u64 {
    /// Each letter pushes this many bits into a window, so the window holds the last eight.
    const SHIFT: u32 = 8;
    let mut last = [(0, Letter::clockwise(0)); MAX_NAILS];
    for (at, &letter) in (0u32..).zip(word) {
        last[letter.nail()] = (at, letter);
    }
    let (mut window, mut sum) = (0u64, 0u64);
    let warm_up = (u64::BITS / SHIFT) as usize;
    for (at, &letter) in (word.len() as u32..).zip(word.iter().cycle().take(word.len() + warm_up)) {
        let (before, previous) = std::mem::replace(&mut last[letter.nail()], (at, letter));
        let seen_as = (classes.leader(letter.nail()) as u64) << 32 | u64::from(at - before) << 1;
        window = (window << SHIFT).wrapping_add(FxBuildHasher.hash_one(seen_as | u64::from(previous == letter)));
        if at as usize >= word.len() + warm_up {
            sum = sum.wrapping_add(FxBuildHasher.hash_one(window));
        }
    }
    sum
}

#[test]
fn an_elite_keeps_one_of_each_class_of_words() {
    use crate::puzzles::hanging::{nails::Nails, word::spelled};
    let classes = Classes::new(vec![Nails::below(3)]);
    let mut elite = Elite::new(spelled("ABabCBAbac"), &classes);
    for copy in ["abCBAbacAB", "aBAbCBabAc", "CBcbABCbca", "CABabcBAba"] {
        elite.add(&spelled(copy), &classes);
    }
    assert_eq!(elite.shortest.len(), 1);
    elite.add(&spelled("ABabCCBAbacc"), &classes);
    assert_eq!((elite.length(), elite.longer.len()), (10, 1));
}
