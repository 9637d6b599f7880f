//! The best few things found so far, by their faults.

use fastrand::Rng;

/// Enough for variety, and few enough that each is picked often.
const KEPT: usize = 24;

pub struct Elite<T>(Vec<(i64, T)>);

impl<T> Elite<T> {
    pub const EMPTY: Self = Self(Vec::new());

    pub fn fewest(&self) -> Option<i64> {
        self.0.first().map(|best| best.0)
    }

    /// Takes the place of one with as many faults, so that the elite stays varied and keeps moving.
    pub fn add(&mut self, faults: i64, thing: T) {
        match self.0.binary_search_by_key(&faults, |kept| kept.0) {
            Ok(place) => self.0[place].1 = thing,
            Err(place) => self.0.insert(place, (faults, thing)),
        }
        self.0.truncate(KEPT);
    }

    /// A random one, more often a good one.
    pub fn pick(&self, rng: &mut Rng) -> Option<&T> {
        Some(&self.0.get((self.0.len() as f64 * rng.f64().powi(2)) as usize)?.1)
    }
}
