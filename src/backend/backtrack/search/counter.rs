//! Adding up counts of any size, in a machine word for as long as they fit.

use num_bigint::BigUint;

#[derive(Clone, Default)]
pub struct Counter {
    small: u64,
    large: BigUint,
}

impl Counter {
    #[inline]
    pub fn add_product(&mut self, factors: &[u64]) {
        let product = factors.iter().try_fold(1, |product: u64, &factor| product.checked_mul(factor));
        match product.and_then(|product| product.checked_add(self.small)) {
            Some(sum) => self.small = sum,
            None => self.large += factors.iter().product::<BigUint>(),
        }
    }

    pub fn total(&self) -> BigUint {
        &self.large + self.small
    }
}
