//! Interchangeable nails, and the renaming that gives a word its first form among its copies.

use itertools::Itertools;

use super::clauses::Clauses;
use super::nails::{MAX_NAILS, Nails};
use super::word::{Letter, Word};

/// Nails in classes. Exchanging two of a class, or flipping any nail's direction, keeps a word's rule.
#[derive(Clone, Debug)]
pub struct Classes {
    members: Vec<Nails>,
    /// For each nail, the first of its class.
    first: [u8; MAX_NAILS],
    /// For each nail, the one after it in its class.
    next: [u8; MAX_NAILS],
}

impl Classes {
    pub fn new(members: Vec<Nails>) -> Self {
        let (mut first, mut next) = ([0; MAX_NAILS], [0; MAX_NAILS]);
        for class in &members {
            let class = class.iter().map(|nail| nail as u8).collect_vec();
            for (index, &nail) in class.iter().enumerate() {
                first[usize::from(nail)] = class[0];
                next[usize::from(nail)] = class[(index + 1) % class.len()];
            }
        }
        Self { members, first, next }
    }

    /// The classes of the nails `0..count` under a rule.
    pub fn of(clauses: &Clauses, count: usize) -> Self {
        let mut members: Vec<Nails> = Vec::new();
        for nail in (0..count).map(Nails::only) {
            let swaps_with = |class: Nails| {
                let pair = nail | class.iter().take(1).collect();
                let mut split = clauses.sets().iter().filter(|&&set| set.meets(pair) && !pair.is_within(set));
                split.all(|&set| clauses.contains((set - pair) | (pair - set)))
            };
            match members.iter_mut().find(|class| swaps_with(**class)) {
                Some(class) => *class = *class | nail,
                None => members.push(nail),
            }
        }
        Self::new(members)
    }

    pub fn members(&self) -> &[Nails] {
        &self.members
    }

    /// The first nail of this one's class.
    pub fn leader(&self, nail: usize) -> usize {
        self.first[nail].into()
    }

    /// The copy of a word that is first in dictionary order: a class's nails appear in order, and first clockwise.
    pub fn first_form(&self, word: impl IntoIterator<Item = Letter>) -> Word {
        let mut renaming = Renaming::new(self);
        word.into_iter().map(|letter| renaming.apply(letter)).collect()
    }
}

/// Turns a word into its [first form](Classes::first_form), a letter at a time.
pub struct Renaming<'a> {
    classes: &'a Classes,
    seen: [bool; MAX_NAILS],
    /// What the clockwise turn round each nail seen becomes.
    image: [Letter; MAX_NAILS],
    /// For each class's leader, the nail to give out next.
    unused: [u8; MAX_NAILS],
}

impl<'a> Renaming<'a> {
    pub fn new(classes: &'a Classes) -> Self {
        Self { classes, seen: [false; MAX_NAILS], image: [Letter::clockwise(0); MAX_NAILS], unused: classes.first }
    }

    #[inline]
    pub fn apply(&mut self, letter: Letter) -> Letter {
        let nail = letter.nail();
        if !self.seen[nail] {
            let unused = &mut self.unused[self.classes.leader(nail)];
            self.seen[nail] = true;
            self.image[nail] = letter.through(Letter::clockwise((*unused).into()));
            *unused = self.classes.next[usize::from(*unused)];
        }
        letter.through(self.image[nail])
    }
}
