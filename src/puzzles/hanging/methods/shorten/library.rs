//! The rules that a search has met, each with its best words. A smaller rule is solved once, wherever it recurs.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Work;
use super::elite::{Elite, MARGIN};
use super::factor::first_word;
use crate::puzzles::hanging::clauses::Clauses;
use crate::puzzles::hanging::methods::shape::Shape;
use crate::puzzles::hanging::nails::{MAX_NAILS, Nails};
use crate::puzzles::hanging::word::{Letter, Word};
use crate::search::lock;

/// Nails are ordered by their number of clauses, and only then by the sizes of those.
const WEIGHT_OF_A_CLAUSE: usize = 1000;

/// A rule in which every nail matters, and what is known of its words.
pub struct Entry {
    pub shape: Shape,
    work: AtomicUsize,
    elite: Mutex<Elite>,
    length: AtomicUsize,
    bound: AtomicUsize,
}

impl Entry {
    /// The length of the shortest word found.
    pub fn length(&self) -> usize {
        self.length.load(Relaxed)
    }

    /// No word is shorter than this.
    pub fn bound(&self) -> usize {
        self.bound.load(Relaxed)
    }

    /// The work spent on shortening its words.
    pub fn work(&self) -> Work {
        self.work.load(Relaxed)
    }

    pub fn charge(&self, work: Work) {
        self.work.fetch_add(work, Relaxed);
    }

    pub fn is_settled(&self) -> bool {
        self.bound() >= self.length()
    }

    /// Records a proof that no word is shorter than `bound`.
    pub fn prove(&self, bound: usize) {
        self.bound.fetch_max((bound..).find(|&length| self.shape.allows_length(length)).unwrap_or(bound), Relaxed);
    }

    /// Offers a tight word that obeys the rule.
    pub fn add(&self, word: &[Letter]) {
        if word.len() <= self.length() + MARGIN {
            let mut elite = lock(&self.elite);
            elite.add(word, &self.shape.classes);
            self.length.store(elite.length(), Relaxed);
        }
    }

    pub fn shortest_word(&self, rng: &mut Rng) -> Word {
        lock(&self.elite).shortest(rng)
    }

    /// A word that may be a little longer than the shortest.
    pub fn any_word(&self, rng: &mut Rng) -> Word {
        lock(&self.elite).any(rng)
    }
}

/// An entry's rule on some of a larger rule's nails.
#[derive(Clone)]
pub struct Part {
    pub entry: Arc<Entry>,
    /// The larger rule's nail for each of the entry's.
    pub nails: Vec<usize>,
}

impl Part {
    /// One of the entry's words, on the larger rule's nails.
    pub fn embed(&self, mut word: Word) -> Word {
        word.iter_mut().for_each(|letter| *letter = letter.renamed(&self.nails));
        word
    }

    pub fn shortest_word(&self, rng: &mut Rng) -> Word {
        self.embed(self.entry.shortest_word(rng))
    }
}

/// Every entry, shared by all threads.
#[derive(Default)]
pub struct Library {
    entries: Mutex<FxHashMap<Clauses, Arc<Entry>>>,
}

impl Library {
    pub fn len(&self) -> usize {
        lock(&self.entries).len()
    }

    /// The entry for one or more clauses, of which none contains another.
    pub fn part(&self, clauses: &[Nails]) -> Part {
        // Numbering the nails by how they are used makes most copies of a rule equal, and keeps a class together.
        let mut usage = [0usize; MAX_NAILS];
        for clause in clauses {
            clause.iter().for_each(|nail| usage[nail] += WEIGHT_OF_A_CLAUSE + clause.len().pow(2));
        }
        let nails = Nails::from_iter(clauses.iter().copied()).iter().sorted_by_key(|&nail| usage[nail]).collect_vec();
        let mut image = [0; MAX_NAILS];
        nails.iter().enumerate().for_each(|(own, &nail)| image[nail] = own);
        let clauses = Clauses::from_minimal(clauses.iter().map(|clause| clause.renamed(&image)).collect());
        let known = lock(&self.entries).get(&clauses).cloned();
        Part { entry: known.unwrap_or_else(|| self.enter(clauses, nails.len())), nails }
    }

    fn enter(&self, clauses: Clauses, count: usize) -> Arc<Entry> {
        let shape = Shape::new(clauses.clone(), count);
        let word = first_word(&shape, self);
        let (length, elite) = (word.len().into(), Elite::new(word, &shape.classes).into());
        let entry = Entry { shape, work: 0.into(), elite, length, bound: 0.into() };
        entry.prove(0);
        lock(&self.entries).entry(clauses).or_insert(Arc::new(entry)).clone()
    }
}
