//! The rules that a search has met, each with its best words. A smaller rule is solved once, wherever it recurs.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Meter;
use super::pool::{MARGIN, Pool};
use crate::puzzles::hanging::clauses::Clauses;
use crate::puzzles::hanging::nails::{MAX_NAILS, Nails};
use crate::puzzles::hanging::shape::Shape;
use crate::puzzles::hanging::word::{Letter, Word};
use crate::search::lock;

/// A rule in which every nail matters, and what is known of its words.
pub struct Entry {
    pub shape: Shape,
    /// The work spent on shortening its words.
    pub work: Meter,
    pool: Mutex<Pool>,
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
            let mut pool = lock(&self.pool);
            pool.add(word, &self.shape.classes);
            self.length.store(pool.length(), Relaxed);
        }
    }

    pub fn shortest_word(&self, rng: &mut Rng) -> Word {
        lock(&self.pool).shortest(rng)
    }

    /// A word that may be a little longer than the shortest.
    pub fn any_word(&self, rng: &mut Rng) -> Word {
        lock(&self.pool).any(rng)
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

/// Makes a rule's first word, perhaps from those of smaller rules.
pub type FirstWord = fn(&Shape, &Library) -> Word;

/// Every entry, shared by all threads.
pub struct Library {
    entries: Mutex<FxHashMap<Clauses, Arc<Entry>>>,
    first_word: FirstWord,
}

impl Library {
    pub fn new(first_word: FirstWord) -> Self {
        Self { entries: Mutex::default(), first_word }
    }

    pub fn len(&self) -> usize {
        lock(&self.entries).len()
    }

    /// The entry for one or more clauses, of which none contains another.
    pub fn part(&self, clauses: &[Nails]) -> Part {
        // Numbering the nails by how they are used makes most copies of a rule equal, and keeps a class together.
        let mut usage = [0usize; MAX_NAILS];
        for clause in clauses {
            clause.iter().for_each(|nail| usage[nail] += 1000 + clause.len().pow(2));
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
        let word = (self.first_word)(&shape, self);
        let (length, pool) = (word.len().into(), Pool::new(word, &shape.classes).into());
        let entry = Entry { shape, work: Meter::default(), pool, length, bound: 0.into() };
        entry.prove(0);
        lock(&self.entries).entry(clauses).or_insert(Arc::new(entry)).clone()
    }
}
