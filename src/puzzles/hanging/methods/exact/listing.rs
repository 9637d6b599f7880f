//! Listing and counting the words of one length. Only first forms are searched for, and each stands for its copies.

use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::FxHashSet;

use super::walk::{Walk, Wanted};
use crate::puzzle::Solutions;
use crate::puzzles::hanging::answer::{row_of, value_of};
use crate::puzzles::hanging::methods::shape::Shape;
use crate::puzzles::hanging::nails::Nails;
use crate::puzzles::hanging::symmetry::class_moves;
use crate::puzzles::hanging::word::{Letter, Word, nails_in};
use crate::search::{Control, Ending, Flow, Sink, Stat, Tally, for_each_part, split};

/// Parts differ in size by orders of magnitude, so a shard needs many for them to average out.
const PARTS_PER_SHARD: usize = 500;
/// The nodes, or the copies of a word, between two looks at the clock.
const POLL_INTERVAL: u64 = 10_000;

/// The solutions of a rule that have one length.
pub struct Listing {
    shape: Shape,
    length: usize,
    /// Set if only one word of each class is wanted: the symmetries that first forms leave over, besides reversal.
    class_moves: Option<Vec<Vec<usize>>>,
}

impl Listing {
    /// `None` if the search is too large to begin.
    pub fn new(shape: Shape, length: usize, which: Solutions) -> Option<Self> {
        if shape.allows_length(length) {
            Walk::new(&shape, length, Wanted::Words)?;
        }
        let class_moves = (which == Solutions::UpToSymmetry).then(|| class_moves(&shape.clauses, &shape.classes));
        Some(Self { shape, length, class_moves })
    }

    pub fn enumerate(&self, control: &Control, sink: Sink) -> Ending {
        let list = |(): &mut (), word: &[Letter]| {
            if self.class_moves.is_some() {
                return sink(&row_of(word));
            }
            let mut row = row_of(word);
            let mut image = vec![Letter::clockwise(0); self.shape.count];
            let mut copies = 0u64;
            self.for_each_copy(nails_in(word), Nails::NONE, &mut image, &mut |image| {
                for (value, letter) in row.iter_mut().zip(word) {
                    *value = value_of(letter.through(image[letter.nail()]));
                }
                copies += 1;
                if copies.is_multiple_of(POLL_INTERVAL) && control.stopped() { Flow::Break(()) } else { sink(&row) }
            })
        };
        self.search(control, list).1
    }

    pub fn count(&self, control: &Control) -> Tally {
        let (counts, ending) = self.search(control, |count: &mut BigUint, word| {
            *count += if self.class_moves.is_some() { 1u8.into() } else { self.copies(nails_in(word)) };
            Flow::Continue(())
        });
        Tally { count: counts.into_iter().sum(), ending }
    }

    fn search<S: Default + Send>(
        &self,
        control: &Control,
        visit: impl Fn(&mut S, &[Letter]) -> Flow + Sync,
    ) -> (Vec<S>, Ending) {
        let Ok(parts) = self.parts(control) else { return (Vec::new(), Ending::Stopped) };
        let new_state = || (S::default(), Walk::new(&self.shape, self.length, Wanted::Words));
        let (states, ending) = for_each_part(control, parts.len(), new_state, |(state, walk), part, team| {
            let mut untried = vec![parts[part].clone()];
            let mut visit =
                |word: &[Letter]| if self.is_listed(word) { visit(state, word) } else { Flow::Continue(()) };
            while let (Some(start), Some(walk)) = (untried.pop(), &mut *walk) {
                match walk.explore(&start, POLL_INTERVAL, &mut untried, &mut visit) {
                    _ if control.stopped() => return Ending::Stopped,
                    None => return Ending::Enough,
                    Some(_) if team.stopped() => return Ending::Stopped,
                    Some(nodes) => control.monitor().add(Stat::Nodes, nodes),
                }
            }
            Ending::Exhausted
        });
        (states.into_iter().map(|(state, _)| state).collect(), ending)
    }

    /// Beginnings that cover all words between them.
    fn parts(&self, control: &Control) -> Result<Vec<Word>, Ending> {
        let Some(mut walk) = Walk::new(&self.shape, self.length, Wanted::Words) else { return Ok(Vec::new()) };
        let to_come = |start: &Word| Some(self.length - start.len()).filter(|&letters| letters > 0);
        split(control, vec![Word::new()], PARTS_PER_SHARD * control.shard().total(), to_come, |start, longer| {
            walk.explore(&start, 1, longer, &mut |_| Flow::Continue(()));
            Ok(())
        })
    }

    /// Whether a first form is wanted: always, or if no other of its class sorts before it.
    fn is_listed(&self, word: &[Letter]) -> bool {
        let Some(moves) = &self.class_moves else { return true };
        let classes = &self.shape.classes;
        let (mut seen, mut pending) = (FxHashSet::default(), vec![word.to_vec()]);
        while let Some(member) = pending.pop() {
            if *member < *word {
                return false;
            }
            let moved = moves.iter().map(|image| classes.first_form(member.iter().map(|letter| letter.renamed(image))));
            let images = moved.chain([classes.first_form(member.iter().rev().copied())]);
            pending.extend(images.filter(|image| seen.insert(image.clone())));
        }
        true
    }

    /// The number of words that have the same first form, which winds round the `used` nails.
    fn copies(&self, used: Nails) -> BigUint {
        let classes = self.shape.classes.members().iter();
        classes.flat_map(|&class| (0..(class & used).len()).map(move |taken| 2 * (class.len() - taken))).product()
    }

    /// Gives each of the `open` nails, in every way, a direction and a nail of its class that is not `taken`.
    fn for_each_copy(
        &self,
        open: Nails,
        taken: Nails,
        image: &mut [Letter],
        visit: &mut dyn FnMut(&[Letter]) -> Flow,
    ) -> Flow {
        let Some(nail) = open.first() else { return visit(image) };
        let class: Nails = self.shape.classes.members().iter().copied().filter(|class| class.has(nail)).collect();
        for (target, way) in (class - taken).iter().cartesian_product(0..2) {
            image[nail] = Letter::from_code(2 * target + way);
            self.for_each_copy(open - Nails::only(nail), taken | Nails::only(target), image, visit)?;
        }
        Flow::Continue(())
    }
}
