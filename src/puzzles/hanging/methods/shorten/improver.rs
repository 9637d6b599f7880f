//! Choosing what to try next on a rule, and on the smaller rules that its words are made from.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::Work;
use super::annealer::Annealer;
use super::glue::glue;
use super::library::{Entry, Library};
use super::placer::Placer;
use super::splits::Splits;
use crate::puzzles::hanging::nails::Nails;
use crate::search::Control;

/// The work that a rule's first attempt aims at, and that any does.
const LEAST_BUDGET: Work = 50_000;
const MOST_BUDGET: Work = 30_000_000;
/// Inserting a nail places all its turns at once, which is within reach only if the rule's word has few more letters.
const MOST_GAIN_FROM_A_NAIL: usize = 12;
/// An attempt gets one part in this many of the work already spent on its rule.
const ATTEMPTS_PER_DOUBLING: Work = 16;
/// The best words for a regular rule are too rigid to anneal often, so that is charged this many times its work.
const RATE_OF_RIGID_ANNEALING: Work = 8;
/// The parts of a rule on more nails are hard rules themselves, and are where most letters can be saved.
const MOST_NAILS_OF_EASY_PARTS: usize = 9;
/// Annealing seldom saves more than one letter in this many, so a longer word is not worth it.
const LETTERS_PER_SAVING: usize = 7;
/// How often annealing may start from a word that is not among the shortest.
const FROM_ANY_WORD: f32 = 0.3;

/// What one thread has tried on one rule. Each way of trying has the work spent on it, divided by its share.
#[derive(Default)]
struct History {
    splits: Splits,
    gluing: Work,
    annealing: Work,
    inserting: Work,
}

/// One thread's search for shorter words.
pub struct Improver<'a> {
    library: &'a Library,
    control: &'a Control,
    rng: Rng,
    placer: Placer,
    histories: FxHashMap<*const Entry, History>,
}

impl<'a> Improver<'a> {
    pub fn new(library: &'a Library, control: &'a Control, rng: Rng) -> Self {
        Self { library, control, rng, placer: Placer::default(), histories: FxHashMap::default() }
    }

    /// Makes one attempt on a rule. Attempts grow with the work already spent, so an easy rule is done quickly.
    pub fn attempt(&mut self, entry: &Entry) -> Work {
        let mut history = self.histories.remove(&std::ptr::from_ref(entry)).unwrap_or_default();
        let budget = (entry.work() / ATTEMPTS_PER_DOUBLING).clamp(LEAST_BUDGET, MOST_BUDGET);
        let work;
        if history.gluing <= history.annealing.min(history.inserting) {
            work = self.by_gluing(entry, &mut history.splits, budget);
            history.gluing += work;
        } else if history.annealing <= history.inserting {
            work = self.by_annealing(entry, budget);
            history.annealing +=
                work.max(budget) * if entry.shape.is_irregular() { 1 } else { RATE_OF_RIGID_ANNEALING };
        } else {
            work = self.by_inserting(entry, 2 * history.inserting, budget);
            history.inserting += if work == 0 { budget } else { work.div_ceil(3) };
        }
        self.histories.insert(entry, history);
        entry.charge(work);
        work
    }

    fn by_gluing(&mut self, entry: &Entry, splits: &mut Splits, budget: Work) -> Work {
        let mut preparing = 0;
        let split = splits.choose(entry, self.library, &mut self.rng, &mut preparing);
        let per_letter = if entry.shape.count > MOST_NAILS_OF_EASY_PARTS { 2 * split.work } else { split.work / 2 }
            / split.letters();
        for part in split.factors.iter().flat_map(|factor| &factor.parts) {
            preparing += self.improve_part(&part.entry, per_letter * part.entry.length());
        }
        let (width, forms) = (split.next_width(budget, &mut self.rng), split.next_forms(&mut self.rng));
        let (words, mut work) = glue(&entry.shape, split, &forms, width, &mut self.rng, self.control);
        words.iter().for_each(|word| entry.add(word));
        if let Some(word) = words.into_iter().next() {
            let mut length = word.len();
            let is_worth_polishing =
                entry.shape.is_irregular() && length <= entry.length() + entry.length() / LETTERS_PER_SAVING;
            if let Some(mut annealer) = is_worth_polishing.then(|| self.annealer(entry)).flatten() {
                let (annealing, lowest) = annealer.anneal(word, work);
                (work, length) = (work + annealing, lowest);
            }
            split.record(forms, length, work);
        }
        preparing + work
    }

    fn by_annealing(&mut self, entry: &Entry, budget: Work) -> Work {
        let rng = &mut self.rng;
        let word = if rng.f32() < FROM_ANY_WORD { entry.any_word(rng) } else { entry.shortest_word(rng) };
        self.annealer(entry).map_or(0, |mut annealer| annealer.anneal(word, budget).0)
    }

    /// `share` is the work that the smaller rule has earned.
    fn by_inserting(&mut self, entry: &Entry, share: Work, budget: Work) -> Work {
        let nail = self.rng.usize(..entry.shape.count);
        let left = entry.shape.clauses.without(nail);
        let others_still_matter = Nails::from_iter(left.iter().copied()).len() + 1 == entry.shape.count;
        if left.is_empty() || !others_still_matter || self.annealer(entry).is_none() {
            return 0;
        }
        let smaller = self.library.part(&left);
        if entry.length() > smaller.entry.length() + MOST_GAIN_FROM_A_NAIL {
            return 0;
        }
        let preparing = self.improve_part(&smaller.entry, share);
        preparing + self.annealer(entry).map_or(0, |mut annealer| annealer.insert(&smaller, nail, budget))
    }

    /// Works on a smaller rule until it has had its share, or as much as a rule of its size can use.
    fn improve_part(&mut self, entry: &Entry, share: Work) -> Work {
        // Each further nail makes a rule about ten times as hard.
        let enough = match entry.shape.count {
            ..=2 => 0,
            nails => 10usize.saturating_pow(nails as u32).saturating_mul(200),
        };
        let mut work = 0;
        while entry.work() < enough.min(share + 1) && !self.control.stopped() {
            work += self.attempt(entry);
        }
        work
    }

    fn annealer<'b>(&'b mut self, entry: &'b Entry) -> Option<Annealer<'b>> {
        Annealer::new(entry, &mut self.placer, &mut self.rng, self.control)
    }
}
