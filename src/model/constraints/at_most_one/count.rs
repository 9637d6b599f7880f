//! For the counter, the state is whether a literal has held.

use super::AtMostOne;
use crate::model::counting::{Countable, Literals, Reader, Reading};

impl Countable for AtMostOne {
    fn reader(&self, reading: &Reading) -> Option<Box<dyn Reader>> {
        Some(Box::new(Literals::at_most_one(&self.0, reading)))
    }
}
