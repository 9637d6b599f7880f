//! What the searches need to know about a rule, worked out once.

use std::sync::OnceLock;

use crate::puzzles::hanging::classes::Classes;
use crate::puzzles::hanging::clauses::Clauses;
use crate::puzzles::hanging::nails::Nails;
use crate::puzzles::hanging::word::Letter;

/// A rule on the nails `0..count`, in normal form.
pub struct Shape {
    pub count: usize,
    pub clauses: Clauses,
    pub classes: Classes,
    fall_sets: OnceLock<Option<Vec<Nails>>>,
}

impl Shape {
    pub fn new(clauses: Clauses, count: usize) -> Self {
        Self { count, classes: Classes::of(&clauses, count), clauses, fall_sets: OnceLock::new() }
    }

    /// The largest sets of nails on which a word must cancel, unless they are too many.
    pub fn fall_sets(&self) -> Option<&[Nails]> {
        self.fall_sets.get_or_init(|| self.clauses.fall_sets(self.count).ok()).as_deref()
    }

    /// Whether a word hangs on each clause that has one of the `changed` nails.
    pub fn hangs(&self, word: &[Letter], changed: Nails) -> bool {
        let mut stack = vec![u16::MAX; word.len() + 2];
        self.clauses.sets().iter().filter(|clause| clause.meets(changed)).all(|clause| {
            // The searches spend much of their time here, and no branch on a letter could be predicted.
            let height = word.iter().fold(0, |height, letter| {
                let cancels = stack[height] == letter.inverse().code() as u16;
                stack[height + 1] = letter.code() as u16;
                height + usize::from(clause.has(letter.nail())) - 2 * usize::from(cancels)
            });
            height > 0
        })
    }

    /// Whether the rule has many kinds of nail for its size, unlike `3 of 7`.
    pub fn is_irregular(&self) -> bool {
        self.clauses.sets().len() <= 2 * self.classes.members().len().pow(2)
    }

    /// Whether any one nail drops the picture.
    pub fn is_any_one(&self) -> bool {
        self.clauses.sets().len() == 1
    }

    /// Whether a word could have this length, going by the turns that each nail needs.
    pub fn allows_length(&self, length: usize) -> bool {
        let lone = self.clauses.lone_nails().len();
        length + lone >= 2 * self.clauses.nails().len() && (lone > 0 || length.is_multiple_of(2))
    }
}
