//! One exhaustive search for the words up to some length, cut into small tasks that any thread can take.
//!
//! Words for `K of N` are not searched for letter by letter. Deleting the commonest nail from one leaves a word for
//! `K-1 of N-1` that is shorter by at least an Nth, with perhaps some detours: pairs of turns that cancel. So all
//! words that short are listed first, in the same way, and each is given detours and the last nail in every way.

use std::sync::{Arc, Mutex};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Work;
use super::library::Entry;
use super::placer::{Limits, MAX_STRETCH, Placer};
use crate::puzzles::hanging::methods::exact::{Walk, Wanted};
use crate::puzzles::hanging::nails::Nails;
use crate::puzzles::hanging::word::{Letter, Word, inverse, rotated, tightened};
use crate::search::{Control, Flow, Pool, Stat, lock};

/// About a millisecond, after which a thread shares the tasks that it has made.
const WORK_PER_STEP: Work = 1_000_000;
/// A walk pauses after this many nodes, so that it fits in a step.
const NODES_PER_WALK: u64 = 5_000;

/// A rule whose tight words are wanted, up to some length.
struct Level {
    entry: Arc<Entry>,
    longest: usize,
    /// The words found, each as the first of its readings.
    found: Mutex<FxHashSet<Word>>,
}

enum Task {
    /// Continue a beginning to words of this length, on the lowest level.
    Extend(Word, usize),
    /// Add a level's last nail to a word from the level below, and try further detours from the gap `from` on.
    Lift { level: usize, word: Word, from: usize },
}

/// A search for an entry's words up to some length. It adds them to the entry, or raises its bound.
pub struct Lifting {
    /// Fewest nails first. The last is the entry's.
    levels: Vec<Level>,
    tasks: Pool<Task>,
}

impl Lifting {
    /// `pulled` gives the rule that is left when a nail of an entry's rule is pulled.
    pub fn new(entry: &Arc<Entry>, longest: usize, pulled: impl Fn(&Arc<Entry>) -> Option<Arc<Entry>>) -> Self {
        let below = |(entry, longest): &(Arc<Entry>, usize)| {
            let shape = &entry.shape;
            let lifts = shape.classes.members().len() == 1 && shape.clauses.lone_nails().is_empty();
            // Such a rule's nails all have an even number of turns.
            let left = longest.saturating_sub(longest.div_ceil(shape.count).next_multiple_of(2));
            pulled(entry).filter(|_| lifts && left <= MAX_STRETCH).map(|smaller| (smaller, left))
        };
        let chain = std::iter::successors(Some((entry.clone(), longest)), below);
        let mut levels = chain.map(|(entry, longest)| Level { entry, longest, found: Mutex::default() }).collect_vec();
        levels.reverse();
        let lengths = (levels[0].entry.bound()..=levels[0].longest).rev();
        let tasks = lengths.map(|length| Task::Extend(Word::new(), length)).collect();
        Self { levels, tasks: Pool::new(tasks) }
    }

    fn top(&self) -> &Level {
        &self.levels[self.levels.len() - 1]
    }

    /// Whether its question has been answered, by it or otherwise.
    pub fn is_over(&self) -> bool {
        let Level { entry, longest, .. } = self.top();
        entry.bound() > *longest || entry.is_settled()
    }

    /// Does a few tasks. `None` if other threads hold all that are left.
    pub fn step(&self, control: &Control) -> Option<Work> {
        let mut own = vec![self.tasks.borrow()?];
        let (mut work, mut placer) = (0, Placer::default());
        while work < WORK_PER_STEP
            && let Some(task) = own.pop()
        {
            work += match task {
                Task::Extend(start, length) => self.extend(&start, length, &mut own, control)?,
                Task::Lift { level, word, from } => {
                    self.add_detours(level, &word, from, &mut own);
                    self.lift(level, &word, &mut placer, &mut own, control)?
                }
            };
        }
        let is_exhausted = self.tasks.give_back(own);
        let Level { entry, longest, found } = self.top();
        if is_exhausted && lock(found).is_empty() {
            entry.prove(longest + 1);
        }
        Some(work)
    }

    /// `None` if the task was not finished. The thread then stays busy, so the search is never taken for exhausted.
    fn extend(&self, start: &[Letter], length: usize, tasks: &mut Vec<Task>, control: &Control) -> Option<Work> {
        let (shape, mut untried) = (&self.levels[0].entry.shape, Vec::new());
        let nodes =
            Walk::new(shape, length, Wanted::Loops)?.explore(start, NODES_PER_WALK, &mut untried, &mut |word| {
                self.record(0, word, tasks);
                Flow::Continue(())
            })?;
        control.monitor().add(Stat::Nodes, nodes);
        tasks.extend(untried.into_iter().map(|start| Task::Extend(start, length)));
        Some((nodes as Work + length) * (40 + 4 * shape.fall_sets()?.len()))
    }

    /// Puts the level's last nail into the word in every way. `None` as for `extend`.
    fn lift(
        &self,
        level: usize,
        word: &[Letter],
        placer: &mut Placer,
        tasks: &mut Vec<Task>,
        control: &Control,
    ) -> Option<Work> {
        let Level { entry, longest, .. } = &self.levels[level];
        let (nail, limits) = (entry.shape.count - 1, Limits { longest: *longest, nodes: usize::MAX });
        let mut rng = fastrand::Rng::with_seed(0);
        let work = placer.search((word, nail), entry.shape.fall_sets()?, limits, &mut rng, &mut |new| {
            if entry.shape.hangs(new, Nails::only(nail)) {
                self.record(level, &tightened(new.iter().copied()), tasks);
            }
            if control.stopped() { 0 } else { *longest }
        });
        (!control.stopped()).then_some(work)
    }

    /// Detours are added from left to right, so that each set of them is made once.
    fn add_detours(&self, level: usize, word: &[Letter], from: usize, tasks: &mut Vec<Task>) {
        for letter in (0..2 * self.levels[level - 1].entry.shape.count).map(Letter::from_code) {
            let with_detour = |gap: usize| [&word[..gap], &[letter, letter.inverse()], &word[gap..]].concat();
            if self.has_room(level, &with_detour(0)) {
                tasks.extend((from..=word.len()).map(|gap| Task::Lift {
                    level,
                    word: with_detour(gap),
                    from: gap + 1,
                }));
            }
        }
    }

    /// Whether the level's last nail could be added to a word as its commonest.
    fn has_room(&self, level: usize, word: &[Letter]) -> bool {
        let Level { entry, longest, .. } = &self.levels[level];
        let turns = |nail| word.iter().filter(|letter| letter.nail() == nail).count();
        (0..entry.shape.count).all(|nail| word.len() + turns(nail) <= *longest)
    }

    /// Keeps a tight word, and passes it to the level above if it is new.
    fn record(&self, level: usize, word: &[Letter], tasks: &mut Vec<Task>) {
        let Level { entry, found, .. } = &self.levels[level];
        let ways = [word.to_vec(), inverse(word).collect()];
        let readings = ways.iter().cartesian_product(0..word.len()).map(|(way, start)| rotated(way, start));
        let word = readings.map(|reading| entry.shape.classes.first_form(reading)).min().unwrap_or_default();
        if lock(found).insert(word.clone()) {
            entry.add(&word);
            if level + 1 < self.levels.len() && self.has_room(level + 1, &word) {
                tasks.push(Task::Lift { level: level + 1, word, from: 1 });
            }
        }
    }
}

#[test]
fn lifting_finds_the_same_words_as_searching_letter_by_letter() {
    use super::library::Library;
    use crate::puzzles::hanging::{clauses::Clauses, rule::Rule};

    for (need, count, longest) in [(2, 3, 12), (3, 4, 14), (2, 4, 18), (4, 5, 14)] {
        let [lifted, walked] = [true, false].map(|lifts| {
            let library = Library::default();
            let pulled = |entry: &Arc<Entry>| {
                let left = entry.shape.clauses.without(0);
                (lifts && !left.is_empty()).then(|| library.part(&left).entry)
            };
            let entry = library.part(Clauses::of(&Rule::threshold(need, count)).unwrap().sets()).entry;
            let (search, control) = (Lifting::new(&entry, longest, pulled), Control::default());
            while search.step(&control).is_some() {}
            assert_eq!(search.levels.len(), if lifts { need } else { 1 });
            lock(&search.top().found).clone()
        });
        assert!(!walked.is_empty() && lifted == walked, "{need} of {count}: {} and {}", lifted.len(), walked.len());
    }
}
