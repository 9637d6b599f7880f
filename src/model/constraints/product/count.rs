//! For the counter, a product is its multiplication table.

use itertools::Itertools;

use super::Product;
use crate::model::Table;
use crate::model::counting::{Countable, Reader, Reading};

/// The largest table that is written out.
const MOST_ROWS: u64 = 1 << 18;

impl Countable for Product {
    fn reader(&self, reading: &Reading) -> Option<Box<dyn Reader>> {
        let (left, right) = (reading.domain(self.left), reading.domain(self.right));
        let is_square = self.left == self.right;
        (left.size().saturating_mul(if is_square { 1 } else { right.size() }) <= MOST_ROWS).then_some(())?;
        let rows = match is_square {
            true => left.values().flat_map(|a| [a, a, a * a]).collect(),
            false => left.values().cartesian_product(right.values()).flat_map(|(a, b)| [a, b, a * b]).collect(),
        };
        Table { vars: vec![self.left, self.right, self.result], rows }.reader(reading)
    }
}
