//! Choosing the propagators for an all-different constraint.

mod collisions;
mod combinations;
mod distinct_sums;
mod elimination;
mod pigeonhole;
mod regin;
mod word;

use self::collisions::Collisions;
pub(crate) use self::combinations::Combinations;
pub(crate) use self::distinct_sums::{DistinctSums, TwoTerms};
use self::elimination::Elimination;
use self::pigeonhole::Pigeonhole;
pub(crate) use self::pigeonhole::is_tight;
use self::regin::Regin;
use self::word::AllDifferentWord;
use super::AllDifferent;
use crate::model::propagation::{Narrowed, Poster, Propagate};

/// With more items than this, the constraint is only checked.
const MOST_PRUNED: usize = 2500;

impl Propagate for AllDifferent {
    fn post(&self, poster: &mut impl Poster) -> Narrowed {
        if self.0.len() > MOST_PRUNED {
            poster.add(Collisions(self.0.clone()));
            return Ok(());
        }
        if let Some(propagator) = AllDifferentWord::new(&self.0, poster.store()) {
            if let Some(regin) = Regin::beside(&propagator, poster.store()) {
                poster.add(regin);
            }
            poster.add(propagator);
            return Ok(());
        }
        let propagator = Elimination::new(self.0.clone(), poster.store());
        poster.add(propagator);
        if let Some(propagator) = Pigeonhole::new(&self.0, poster.store()) {
            poster.add(propagator);
        }
        Ok(())
    }
}
