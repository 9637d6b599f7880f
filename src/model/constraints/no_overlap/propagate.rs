//! Pairs are kept apart, and what lies across any one line must fit along it.

use super::NoOverlap;
use crate::model::constraints::cumulative::propagate::{Capacity, TimeTable};
use crate::model::propagation::{Narrowed, Poster, Propagate};

impl Propagate for NoOverlap {
    fn post(&self, poster: &mut impl Poster) -> Narrowed {
        self.boxes().post(poster)?;
        for (along, across) in [(0, 1), (1, 0)] {
            let (store, sides) = (poster.store(), self.0.iter().map(|sides| sides[across]));
            let low = sides.clone().map(|side| store.min(side.start)).min();
            let high = sides.map(|side| store.max(side.start) + store.max(side.length)).max();
            if let Some((low, high)) = low.zip(high) {
                let tasks = self.0.iter().map(|sides| (sides[along], sides[across].length)).collect();
                poster.add(TimeTable { tasks, capacity: Capacity::Fixed(high - low) });
            }
        }
        Ok(())
    }
}
