//! Forms of a string that do not depend on where it is cut, which way it is read, or a Caesar shift.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::alphabet::{LETTERS, Symbol, moved, rank};

/// Where the least rotation of a string starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct LeastRotation {
    /// The first such place.
    pub start: usize,
    /// The distance to the next, which is the least shift that leaves the string as it is.
    pub period: usize,
}

/// Takes linear time and no memory: when one of two candidates loses a comparison, so does every
/// start within the stretch that they shared.
pub(super) fn least_rotation<T: Ord>(string: &[T]) -> LeastRotation {
    let length = string.len();
    let at = |index: usize| &string[if index < length { index } else { index - length }];
    let (mut best, mut rival, mut shared) = (0, 1, 0);
    while rival < length && shared < length {
        (best, rival, shared) = match at(best + shared).cmp(at(rival + shared)) {
            Ordering::Equal => (best, rival, shared + 1),
            Ordering::Less => (best, rival + shared + 1, 0),
            Ordering::Greater => {
                let next = rival.max(best + shared + 1);
                (next, next + 1, 0)
            }
        };
    }
    LeastRotation { start: best, period: if rival < length { rival - best } else { length.max(1) } }
}

/// The string with its first `shift` items moved to the end.
pub(super) fn rotated<T>(string: &[T], shift: usize) -> impl Iterator<Item = &T> {
    string[shift..].iter().chain(&string[..shift])
}

/// What may be done to a string besides rotating it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moves {
    pub flip: bool,
    pub caesar: bool,
}

impl Moves {
    /// Whether the string is read backwards: never, or either way.
    pub fn directions(self) -> impl Iterator<Item = bool> + Clone {
        std::iter::once(false).chain(self.flip.then_some(true))
    }

    /// The distances that letters may move.
    pub fn distances(self) -> std::ops::Range<u8> {
        0..if self.caesar { LETTERS } else { 1 }
    }

    /// Each direction with each distance.
    pub fn all(self) -> impl Iterator<Item = (bool, u8)> {
        itertools::iproduct!(self.directions(), self.distances())
    }

    /// The string in one direction. Under `caesar` each letter becomes its distance from the letter
    /// before it round the ring, so that one comparison does for all 26 shifts.
    pub fn reading(self, string: &[Symbol], flipped: bool) -> Cow<'_, [Symbol]> {
        let mut reading = Cow::Borrowed(string);
        if flipped {
            reading.to_mut().reverse();
        }
        if self.caesar
            && let Some(mut previous) = reading.iter().rev().find_map(|&symbol| rank(symbol))
        {
            for symbol in reading.to_mut() {
                let back = LETTERS - previous;
                previous = rank(*symbol).unwrap_or(previous);
                *symbol = moved(*symbol, back);
            }
        }
        reading
    }

    /// A form that two strings share exactly when they are one necklace.
    pub fn canonical(self, string: &[Symbol]) -> Vec<Symbol> {
        let least = |flipped| {
            let reading = self.reading(string, flipped);
            rotated(&reading, least_rotation(&reading).start).copied().collect::<Vec<_>>()
        };
        self.directions().map(least).min().unwrap_or_default()
    }
}

/// The string, perhaps backwards, with its letters moved. This is the rule as stated, for checkers.
pub(super) fn altered(string: &[Symbol], flipped: bool, distance: u8) -> Vec<Symbol> {
    let mut altered: Vec<_> = string.iter().map(|&symbol| moved(symbol, distance)).collect();
    if flipped {
        altered.reverse();
    }
    altered
}

#[test]
fn the_least_rotation_is_that_of_trying_them_all() {
    use itertools::Itertools;
    for string in (1..=8).flat_map(|length| std::iter::repeat_n(0..3, length).multi_cartesian_product()) {
        let length = string.len();
        let starts = (0..length).min_set_by_key(|&shift| rotated(&string, shift).collect_vec());
        assert_eq!(least_rotation(&string), LeastRotation { start: starts[0], period: length / starts.len() });
    }
    assert_eq!(least_rotation::<u8>(&[]), LeastRotation { start: 0, period: 1 });
}
