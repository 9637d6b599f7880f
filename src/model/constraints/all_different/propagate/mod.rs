//! Choosing the propagators for an all-different constraint.

mod collisions;
mod combinations;
mod distinct_sums;
mod elimination;
mod pigeonhole;
mod regin;
mod word;

use itertools::Itertools;

use self::collisions::Collisions;
pub(crate) use self::combinations::Combinations;
pub(crate) use self::distinct_sums::{DistinctSums, TwoTerms};
use self::elimination::Elimination;
use self::pigeonhole::Pigeonhole;
pub(crate) use self::pigeonhole::is_tight;
use self::regin::Regin;
use self::word::AllDifferentWord;
use super::AllDifferent;
use crate::model::propagation::{Conflict, Narrowed, Poster, Propagate};

/// With more items than this, the constraint is only checked. Pruning for this many may take a gigabyte of trail.
const MOST_PRUNED: usize = 6000;

impl Propagate for AllDifferent {
    fn post(&self, poster: &mut impl Poster) -> Narrowed {
        if self.0.len() > MOST_PRUNED {
            let store = poster.store();
            let ends =
                self.0.iter().flat_map(|item| [store.min(item.var), store.max(item.var)].map(|end| end + item.offset));
            let (min, max) = ends.minmax().into_option().unwrap_or_default();
            poster.add(Collisions(self.0.clone()));
            return if max.abs_diff(min) + 1 < self.0.len() as u64 { Err(Conflict) } else { Ok(()) };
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
