//! For the counter, the state says which points on the frontier are the ends of the same path.

use super::Loop;
use crate::model::counting::{Countable, Paths, Reader, Reading};
use crate::model::{Domain, IntVar};

impl Countable for Loop {
    fn reader(&self, reading: &Reading) -> Option<Box<dyn Reader>> {
        Paths::of_loop(self.points, self.edges.iter().copied(), false, reading)
    }

    fn ties(&self, _: &[Domain]) -> Option<Vec<Vec<IntVar>>> {
        Some(self.stars().into_iter().map(|star| star.into_iter().map(|lit| lit.var).collect()).collect())
    }
}
