//! The machine of a clause, and of an at-most-one: a bit for whether a literal has held.

use itertools::Itertools;
use smallvec::SmallVec;

use super::{Coding, Reader, Reading, State};
use crate::model::{Lit, Value};

pub(crate) struct Literals {
    by_place: Vec<SmallVec<[Lit; 1]>>,
    /// How many of the fixed literals hold.
    held: usize,
    is_clause: bool,
    /// The value that all open literals name, if each variable has just one.
    common: Option<Value>,
}

impl Literals {
    pub fn at_least_one(lits: &[Lit], reading: &Reading) -> Self {
        Self { is_clause: true, ..Self::at_most_one(lits, reading) }
    }

    pub fn at_most_one(lits: &[Lit], reading: &Reading) -> Self {
        let (mut by_place, mut held) = (vec![SmallVec::new(); reading.len()], 0);
        for &lit in lits {
            match reading.place(lit.var) {
                Some(place) => by_place[place].push(lit),
                None => held += usize::from(reading.truth(lit) == Some(true)),
            }
        }
        let only = |lits: &SmallVec<[Lit; 1]>| (lits.len() == 1).then(|| lits[0].value);
        let common = by_place.iter().map(only).all_equal_value().ok().flatten();
        Self { by_place, held, is_clause: false, common }
    }
}

impl Reader for Literals {
    fn start(&self) -> Option<State> {
        (self.is_clause || self.held <= 1).then_some((self.held > 0).into())
    }

    fn bits(&self) -> u32 {
        1
    }

    fn read(&self, place: usize, state: State, value: Value) -> Option<State> {
        let held = state as usize + self.by_place[place].iter().filter(|lit| lit.admits(value)).count();
        let may_hold = if self.is_clause { held > 0 || place + 1 < self.by_place.len() } else { held <= 1 };
        may_hold.then_some((held > 0).into())
    }

    fn breadth(&self, _: usize) -> f64 {
        1.0
    }

    fn part(&self, place: usize) -> Option<(Coding, Value)> {
        let coding = if self.is_clause { Coding::Satisfied } else { Coding::Seen };
        Some((coding(self.common?), self.by_place[place][0].test as Value))
    }
}
