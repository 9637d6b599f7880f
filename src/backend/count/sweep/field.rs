//! Where each open rule keeps its state in a key, which is a row of words.

use crate::model::counting::State;

/// The longest key.
pub(super) const MOST_WORDS: usize = 32;

/// A run of bits within one word, or all of one word and the low bits of the next.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Field {
    word: usize,
    shift: u32,
    low: u64,
    high: u64,
}

impl Field {
    /// Takes the first room for this many bits that `used` leaves.
    pub fn allocate(bits: u32, used: &mut [u64; MOST_WORDS]) -> Option<Self> {
        let ones = |bits: u32| u64::MAX.checked_shr(u64::BITS.saturating_sub(bits)).unwrap_or(0);
        let (low, high) = (ones(bits), ones(bits.saturating_sub(u64::BITS)));
        let words = (0..MOST_WORDS - usize::from(high != 0)).filter(|&word| used[word] != u64::MAX);
        let places =
            words.flat_map(|word| (0..=low.leading_zeros().min(63)).map(move |shift| Self { word, shift, low, high }));
        let field = places.into_iter().find(|field| field.get(used) == 0)?;
        field.fill(used);
        Some(field)
    }

    pub fn bits(self) -> u32 {
        self.low.count_ones() + self.high.count_ones()
    }

    /// The length of the shortest key that has it.
    pub fn words(self) -> usize {
        self.word + 1 + usize::from(self.high != 0)
    }

    /// The number of one of its bits in the whole key.
    pub fn position(self, bit: u32) -> u32 {
        self.word as u32 * u64::BITS + self.shift + bit
    }

    #[inline]
    pub fn get(self, key: &[u64]) -> State {
        let low = State::from(key[self.word] >> self.shift & self.low);
        if self.high == 0 { low } else { low | State::from(key[self.word + 1] & self.high) << u64::BITS }
    }

    /// Flips the bits of a state, which writes it where the field is empty.
    #[inline]
    pub fn toggle(self, key: &mut [u64], state: State) {
        debug_assert!(state.checked_shr(self.bits()).unwrap_or(0) == 0, "a state fits its field");
        key[self.word] ^= (state as u64) << self.shift;
        if self.high != 0 {
            key[self.word + 1] ^= (state >> u64::BITS) as u64;
        }
    }

    /// Sets all its bits.
    pub fn fill(self, key: &mut [u64]) {
        self.toggle(key, self.get(key) ^ (State::from(self.high) << u64::BITS | State::from(self.low)));
    }
}
