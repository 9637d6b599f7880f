//! The states between two steps, each with the number of ways to reach it.

use num_bigint::BigUint;

pub(super) type Key<const W: usize> = [u64; W];

/// The fewest slots of an index.
const FEWEST_SLOTS: usize = 16;

/// A hash table. Its entries lie in the order that they came, in which those with like successors are close.
#[derive(Default)]
pub(super) struct Layer<const W: usize> {
    keys: Vec<Key<W>>,
    /// `digits` for each key, the lowest first.
    counts: Vec<u64>,
    digits: usize,
    /// One more than the number of an entry, or 0. At least half are 0, and collisions go to the next slot.
    slots: Vec<u32>,
}

#[inline]
pub(super) fn hash<const W: usize>(key: &Key<W>) -> u64 {
    key.iter().fold(0, |hash, &word| {
        let product = u128::from(hash ^ word) * 0x9E37_79B9_7F4A_7C15;
        product as u64 ^ (product >> 64) as u64
    })
}

impl<const W: usize> Layer<W> {
    /// Empties it, for about `expected` counts that will fit in this many digits.
    pub fn reset(&mut self, digits: usize, expected: usize) {
        self.keys.clear();
        self.counts.clear();
        self.slots.clear();
        self.slots.resize((3 * expected).next_power_of_two().max(FEWEST_SLOTS), 0);
        self.digits = digits;
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// The most bytes that an entry takes.
    pub fn entry_bytes(&self) -> usize {
        size_of::<Key<W>>() + self.digits * size_of::<u64>() + 4 * size_of::<u32>()
    }

    #[inline]
    pub fn entry(&self, number: usize) -> (&Key<W>, &[u64]) {
        (&self.keys[number], &self.counts[number * self.digits..][..self.digits])
    }

    /// The length in bits of the largest count.
    pub fn count_bits(&self) -> usize {
        let bits = |digit: usize| {
            let all = self.counts.iter().skip(digit).step_by(self.digits).fold(0, |all, digit| all | digit);
            (all != 0).then(|| 64 * (digit + 1) - all.leading_zeros() as usize)
        };
        (0..self.digits).rev().find_map(bits).unwrap_or(0)
    }

    pub fn total(&self) -> BigUint {
        let number =
            |count: &[u64]| BigUint::from_bytes_le(&Vec::from_iter(count.iter().flat_map(|d| d.to_le_bytes())));
        (0..self.len()).map(|entry| number(self.entry(entry).1)).sum()
    }

    /// Adds `times` a count to that of a key.
    #[inline]
    pub fn add(&mut self, key: &Key<W>, hash: u64, count: &[u64], times: u64) {
        let slot = self.find(key, hash);
        if self.slots[slot] == 0 {
            self.keys.push(*key);
            self.counts.extend(std::iter::repeat_n(0, self.digits));
            self.slots[slot] = self.keys.len() as u32;
        }
        let sum = &mut self.counts[(self.slots[slot] as usize - 1) * self.digits..][..self.digits];
        let mut carry = 0;
        for (place, digit) in sum.iter_mut().enumerate() {
            carry += u128::from(*digit) + u128::from(count.get(place).copied().unwrap_or(0)) * u128::from(times);
            (*digit, carry) = (carry as u64, carry >> 64);
        }
        debug_assert_eq!(carry, 0, "a count has digits enough");
        if 2 * self.keys.len() > self.slots.len() {
            self.grow();
        }
    }

    /// The key's slot, or the empty one where it belongs.
    #[inline]
    fn find(&self, key: &Key<W>, hash: u64) -> usize {
        let mask = self.slots.len() - 1;
        let mut slot = hash as usize & mask;
        while self.slots[slot] != 0 && self.keys[self.slots[slot] as usize - 1] != *key {
            slot = (slot + 1) & mask;
        }
        slot
    }

    #[cold]
    fn grow(&mut self) {
        self.slots = vec![0; 2 * self.slots.len()];
        for (number, key) in (1..).zip(&self.keys) {
            let slot = self.find(key, hash(key));
            self.slots[slot] = number;
        }
    }
}
