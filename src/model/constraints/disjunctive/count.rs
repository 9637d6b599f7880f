//! For the counter it has no compact state, so only a small one is swept.

use super::Disjunctive;
use crate::model::counting::{Countable, Mdd, Reader, Reading};

impl Countable for Disjunctive {
    fn reader(&self, reading: &Reading) -> Option<Box<dyn Reader>> {
        Mdd::by_meaning(self, reading)
    }
}
