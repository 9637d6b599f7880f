//! The symmetries of a rule's words: flipping a nail's direction, reversal, and the renamings that keep the rule.

use itertools::Itertools;

use super::answer::{BLANK, value_of};
use super::classes::Classes;
use super::clauses::Clauses;
use super::nails::Nails;
use super::rule::Rule;
use super::word::Letter;
use crate::model::Symmetries;

/// The group on answers. Reversal needs to know the length.
pub fn group(rule: &Rule, length: Option<usize>) -> Symmetries {
    let (mut group, count) = (Symmetries::default(), rule.nails().len());
    for nail in 0..count {
        add_letter_map(&mut group, move |letter| if letter.nail() == nail { letter.inverse() } else { letter });
    }
    // A rule with no normal form has no model either, so nothing would use its renamings.
    if let Ok(clauses) = Clauses::of(rule) {
        let classes = Classes::of(&clauses, count);
        let swaps = classes.members().iter().flat_map(|class| class.iter().tuple_windows()).map(|(a, b)| {
            let mut image = (0..count).collect_vec();
            image.swap(a, b);
            image
        });
        for image in swaps.chain(class_moves(&clauses, &classes)) {
            add_letter_map(&mut group, move |letter| letter.renamed(&image));
        }
    }
    if let Some(length) = length {
        group.add(move |(position, value)| (length - 1 - position, value));
    }
    group
}

fn add_letter_map(group: &mut Symmetries, map: impl Fn(Letter) -> Letter + Send + Sync + 'static) {
    group.add(move |(position, value)| match value {
        BLANK => (position, value),
        _ => (position, value_of(map(Letter::from_code(value as usize)))),
    });
}

/// Renamings that move whole classes. With the exchanges within classes, they generate all that keep the rule.
pub fn class_moves(clauses: &Clauses, classes: &Classes) -> Vec<Vec<usize>> {
    let members = classes.members();
    let identity = (0..members.iter().map(|class| class.len()).sum()).collect_vec();
    let mut moves = Vec::new();
    // One move for each place that a class can go to while all before it stay: a stabiliser chain.
    for [moved, target] in (0..members.len()).array_combinations() {
        let mut mapper = Mapper { clauses, members, image: identity.clone() };
        let fixed = members[..moved].iter().copied().collect();
        if mapper.extend(moved, target, fixed, fixed) {
            moves.push(mapper.image);
        }
    }
    moves
}

/// Looks for a renaming that keeps the clauses, a class at a time.
struct Mapper<'a> {
    clauses: &'a Clauses,
    members: &'a [Nails],
    image: Vec<usize>,
}

impl Mapper<'_> {
    /// Whether `class` can go to `target`, when the classes before it take the nails `from` to the nails `to`.
    fn extend(&mut self, class: usize, target: usize, from: Nails, to: Nails) -> bool {
        let (own, other) = (self.members[class], self.members[target]);
        if own.len() != other.len() || other.meets(to) {
            return false;
        }
        own.iter().zip(other.iter()).for_each(|(nail, image)| self.image[nail] = image);
        let (from, to) = (from | own, to | other);
        let sets = self.clauses.sets().iter();
        let mapped = sets.clone().map(|&set| (set.len(), (set & from).renamed(&self.image))).sorted_unstable();
        mapped.eq(sets.map(|&set| (set.len(), set & to)).sorted_unstable())
            && (class + 1 == self.members.len()
                || (0..self.members.len()).any(|target| self.extend(class + 1, target, from, to)))
    }
}
