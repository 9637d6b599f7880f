//! Choosing the propagators for the sizes of regions.

mod growth;
mod owners;
mod pieces;
mod radius;

use self::growth::Growth;
use super::Regions;
use crate::model::propagation::{Narrowed, Poster, Propagate};
use crate::model::{ge, le};

impl Propagate for Regions {
    fn post(&self, poster: &mut impl Poster) -> Narrowed {
        for &(vertex, size) in &self.sizes {
            poster.store().set_min(size, 0)?;
            match self.graph.vertices[vertex] {
                Some(present) => {
                    ge(size, 1).when(present).post(poster)?;
                    le(size, 0).when(!present).post(poster)?;
                }
                None => poster.store().set_min(size, 1)?,
            }
        }
        let growth = Growth::new(self);
        if self.has_one_each
            && poster.learns()
            && let Some(balls) = growth.balls(poster.store())
        {
            return growth.post_owners(&balls, poster);
        }
        poster.add(growth);
        Ok(())
    }
}
