//! Sets of nails, and the nails' names.

use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};

use itertools::Itertools;

/// The most nails in one rule.
pub const MAX_NAILS: usize = u128::BITS as usize;

/// A set of nails, which are numbered from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Nails(u128);

impl Nails {
    pub const NONE: Self = Self(0);

    pub fn only(nail: usize) -> Self {
        Self(1 << nail)
    }

    /// The nails `0..count`.
    pub fn below(count: usize) -> Self {
        (0..count).collect()
    }

    pub fn has(self, nail: usize) -> bool {
        self.0 >> nail & 1 == 1
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn is_within(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub fn first(self) -> Option<usize> {
        (!self.is_empty()).then(|| self.0.trailing_zeros() as usize)
    }

    pub fn iter(mut self) -> impl Iterator<Item = usize> + Clone {
        std::iter::from_fn(move || self.first().inspect(|_| self.0 &= self.0 - 1))
    }

    /// The set after each nail has become `image[nail]`.
    pub fn renamed(self, image: &[usize]) -> Self {
        self.iter().map(|nail| image[nail]).collect()
    }
}

impl BitOr for Nails {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Nails {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Nails {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<usize> for Nails {
    fn from_iter<I: IntoIterator<Item = usize>>(nails: I) -> Self {
        nails.into_iter().map(Self::only).collect()
    }
}

/// The union.
impl FromIterator<Self> for Nails {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::NONE, Self::bitor)
    }
}

/// A capital with an optional number. Names run A to Z, then A1 to Z1, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name {
    number: Option<u32>,
    capital: char,
}

impl Name {
    /// What to tell someone who wrote something else.
    pub const HELP: &str = "a nail is one letter, perhaps with digits after it: A, B, A1";

    /// The name of the nail with this number in a rule such as `3 of 5`.
    pub fn nth(nail: usize) -> Self {
        Self { number: (nail >= 26).then_some(nail as u32 / 26), capital: char::from(b'A' + (nail % 26) as u8) }
    }

    /// Reads a name in either case.
    pub fn read(text: &str) -> Option<Self> {
        let capital = text.chars().next().filter(char::is_ascii_alphabetic)?.to_ascii_uppercase();
        let number = match &text[1..] {
            "" => None,
            digits => Some(digits.parse().ok().filter(|number: &u32| number.to_string() == digits)?),
        };
        Some(Self { number, capital })
    }

    /// Appends the name, in lower case for an anticlockwise turn.
    pub fn spell(self, clockwise: bool, out: &mut String) {
        out.push(if clockwise { self.capital } else { self.capital.to_ascii_lowercase() });
        if let Some(number) = self.number {
            out.push_str(itoa::Buffer::new().format(number));
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut name = String::new();
        self.spell(true, &mut name);
        f.write_str(&name)
    }
}

/// The names of a rule's nails. A nail's number is its place in their order.
#[derive(Clone, Debug)]
pub struct Names(Vec<Name>);

impl Names {
    pub fn new(names: impl IntoIterator<Item = Name>) -> Self {
        Self(names.into_iter().unique().sorted().collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn of(&self, nail: usize) -> Name {
        self.0[nail]
    }

    pub fn find(&self, name: Name) -> Option<usize> {
        self.0.binary_search(&name).ok()
    }

    /// The names of some nails, with `separator` between them.
    pub fn join(&self, nails: Nails, separator: &str) -> String {
        nails.iter().map(|nail| self.of(nail)).join(separator)
    }

    /// The names as a sentence has them: `no nail`, `A`, `A, B and C`.
    pub fn in_words(&self, nails: Nails) -> String {
        match self.join(nails, ", ").rsplit_once(", ") {
            Some((others, last)) => format!("{others} and {last}"),
            None => nails.first().map_or("no nail".into(), |nail| self.of(nail).to_string()),
        }
    }
}

#[test]
fn names_go_on_past_z_and_read_back() {
    let names = [0, 25, 26, 27, 127].map(|nail| Name::nth(nail).to_string());
    assert_eq!(names, ["A", "Z", "A1", "B1", "X4"]);
    assert!((0..MAX_NAILS).all(|nail| Name::read(&Name::nth(nail).to_string()) == Some(Name::nth(nail))));
    assert!(["", "AB", "A01", "A+1", "1", "É"].iter().all(|text| Name::read(text).is_none()));
}
