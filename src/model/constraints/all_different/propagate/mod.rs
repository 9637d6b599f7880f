//! Choosing the propagators for an all-different constraint.

mod combinations;
mod distinct_sums;
mod elimination;
mod pigeonhole;
mod regin;
mod word;

pub(crate) use self::combinations::Combinations;
pub(crate) use self::distinct_sums::{DistinctSums, TwoTerms};
use self::elimination::{Elimination, MOST_PRUNED};
use self::pigeonhole::Pigeonhole;
pub(crate) use self::pigeonhole::is_tight;
use self::regin::Regin;
use self::word::AllDifferentWord;
use super::AllDifferent;
use crate::model::propagation::{Narrowed, Poster, Propagate};

impl Propagate for AllDifferent {
    fn post(&self, poster: &mut impl Poster) -> Narrowed {
        if let Some(propagator) = AllDifferentWord::new(&self.0, poster.store()) {
            if let Some(regin) = Regin::beside(&propagator, poster.store()) {
                poster.add(regin);
            }
            poster.add(propagator);
            return Ok(());
        }
        let propagator = Elimination::new(self.0.clone(), poster.store());
        poster.add(propagator);
        if self.0.len() <= MOST_PRUNED
            && let Some(propagator) = Pigeonhole::new(&self.0, poster.store())
        {
            poster.add(propagator);
        }
        Ok(())
    }
}
