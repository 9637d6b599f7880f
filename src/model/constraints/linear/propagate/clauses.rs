//! Comparisons that are a few clauses. Watched literals propagate those faster than any propagator could.

use smallvec::SmallVec;

use super::{Term, negated};
use crate::model::propagation::bits::ones;
use crate::model::propagation::{Poster, Store};
use crate::model::{Lit, Relation, Value};

/// A sum of this many truth values is at most ten clauses each way.
const MOST_ENUMERATED: usize = 5;

/// `sum <= room`, where each literal adds its weight to the sum. The lightest come first.
struct Knapsack {
    items: SmallVec<[(Value, Lit); MOST_ENUMERATED]>,
    room: Value,
}

/// Posts the comparison as clauses, or returns `None` and posts nothing. The terms are open, have no common divisor,
/// and are in rising order of size.
pub fn post(
    terms: &[Term],
    relation: Relation,
    limit: Value,
    guard: Option<Lit>,
    poster: &mut impl Poster,
) -> Option<()> {
    let unless = guard.map(|guard| !guard);
    if let &[(sign, var)] = terms {
        let lit = match relation {
            Relation::Equal => var.is(sign * limit),
            Relation::NotEqual => var.is_not(sign * limit),
            Relation::AtMost if sign > 0 => var.at_most(limit),
            Relation::AtMost => var.at_least(-limit),
        };
        poster.clause(unless.into_iter().chain([lit]));
        return Some(());
    }
    let upper = Knapsack::new(terms, limit, poster.store())?;
    match relation {
        Relation::NotEqual => upper.forbid_exact_fits(unless, poster)?,
        Relation::AtMost => upper.forbid_covers(unless, poster),
        Relation::Equal => {
            let lower = Knapsack::new(&negated(terms), -limit, poster.store())?;
            [upper, lower].iter().for_each(|side| side.forbid_covers(unless, poster));
        }
    }
    Some(())
}

impl Knapsack {
    /// `None` unless every variable has two values, and they are few or make one clause.
    fn new(terms: &[Term], limit: Value, store: &Store) -> Option<Self> {
        let mut knapsack = Self { items: SmallVec::new(), room: limit };
        for &(coefficient, var) in terms {
            let (min, max) = Some(store.bounds(var)).filter(|(min, max)| max - min == 1)?;
            let (light, heavy) = if coefficient > 0 { (min, max) } else { (max, min) };
            knapsack.room -= coefficient * light;
            knapsack.items.push((coefficient.abs(), var.is(heavy)));
        }
        let total: Value = knapsack.items.iter().map(|item| item.0).sum();
        let is_clause = || total > knapsack.room && total - knapsack.items[0].0 <= knapsack.room;
        (terms.len() <= MOST_ENUMERATED || is_clause()).then_some(knapsack)
    }

    fn weight(&self, set: u64) -> Value {
        ones(set).map(|item| self.items[item as usize].0).sum()
    }

    /// Forbids each set of items that is too heavy, and would not be without its lightest.
    fn forbid_covers(&self, unless: Option<Lit>, poster: &mut impl Poster) {
        if self.items.len() > MOST_ENUMERATED {
            return poster.clause(self.items.iter().map(|item| !item.1).chain(unless));
        }
        for set in (0..1 << self.items.len()).filter(|&set| self.weight(set) > self.room) {
            if set == 0 || self.weight(set & (set - 1)) <= self.room {
                poster.clause(ones(set).map(|item| !self.items[item as usize].1).chain(unless));
            }
        }
    }

    fn forbid_exact_fits(&self, unless: Option<Lit>, poster: &mut impl Poster) -> Option<()> {
        (self.items.len() <= MOST_ENUMERATED).then_some(())?;
        for set in (0..1 << self.items.len()).filter(|&set| self.weight(set) == self.room) {
            let items = self.items.iter().enumerate();
            poster.clause(items.map(|(item, &(_, lit))| if set >> item & 1 != 0 { !lit } else { lit }).chain(unless));
        }
        Some(())
    }
}
