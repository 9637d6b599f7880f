//! Marking numbers.

use super::code::Code;
use super::trail::Trail;

/// A set of numbers that is emptied in constant time.
#[derive(Default)]
pub struct Stamps {
    stamps: Vec<u64>,
    now: u64,
}

impl Stamps {
    pub fn clear(&mut self) {
        self.now += 1;
    }

    /// Says whether the number is new.
    #[inline]
    pub fn insert(&mut self, number: usize) -> bool {
        if number >= self.stamps.len() {
            self.stamps.resize(2 * number + 1, 0);
        }
        std::mem::replace(&mut self.stamps[number], self.now) != self.now
    }

    #[inline]
    pub fn contains(&self, number: usize) -> bool {
        self.stamps.get(number) == Some(&self.now)
    }

    pub fn count_levels(&mut self, codes: &[Code], trail: &Trail) -> u32 {
        self.clear();
        codes.iter().map(|&code| u32::from(self.insert(trail.level_of(code) as usize))).sum()
    }
}
