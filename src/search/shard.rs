//! One of several machines' shares of a search.

use std::fmt;
use std::str::FromStr;

/// Part `index` (from 1) of `total`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    total: usize,
}

impl Shard {
    /// The whole search.
    pub const WHOLE: Self = Self { index: 1, total: 1 };
    /// The most shards that a search is cut into.
    pub const MOST: usize = 100_000;

    /// Which shard this is, from 1.
    pub fn index(self) -> usize {
        self.index
    }

    /// How many shards there are.
    pub fn total(self) -> usize {
        self.total
    }

    /// Whether a numbered part of the work is this shard's.
    ///
    /// Each run of `total` parts is dealt out from a scrambled starting point, since the cost of
    /// parts often repeats with a period that would load the same shard each time.
    pub fn owns(self, part: usize) -> bool {
        let round = (part / self.total) as u64;
        let start = (round.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as usize;
        (part + start) % self.total == self.index - 1
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').map(|(index, total)| (index.trim().parse(), total.trim().parse()));
        match numbers {
            Some((Ok(index), Ok(total))) if (1..=total).contains(&index) && total <= Self::MOST => {
                Ok(Self { index, total })
            }
            _ => Err(format!("write I/N with 1 <= I <= N <= {}, as in 3/64", Self::MOST)),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.total)
    }
}

#[test]
fn every_part_has_exactly_one_owner() {
    for total in 1..20 {
        for part in 0..500 {
            assert_eq!((1..=total).filter(|&index| Shard { index, total }.owns(part)).count(), 1);
        }
    }
}
