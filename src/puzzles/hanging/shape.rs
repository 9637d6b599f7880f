//! What the searches need to know about a rule, worked out once.

use std::sync::OnceLock;

use super::classes::Classes;
use super::clauses::Clauses;
use super::nails::Nails;
use super::word::{Letter, without};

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
        let all = Nails::below(self.count);
        self.clauses.sets().iter().all(|&clause| !clause.meets(changed) || !without(word, all - clause).is_empty())
    }

    /// Whether a word could have this length, going by the turns that each nail needs.
    pub fn allows_length(&self, length: usize) -> bool {
        let lone = self.clauses.lone_nails().len();
        length + lone >= 2 * self.clauses.nails().len() && (lone > 0 || length.is_multiple_of(2))
    }
}
