//! Sixteen words that are worked on at once, written so that the compiler makes vector code of them.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// The most rows, and the most columns, that a bitboard holds.
pub const SIDE: usize = 16;

/// A word for each row. Bit `c` of a word is about X in column `c`, and bit `SIDE + c` about O.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub struct Lanes(pub [u32; SIDE]);

impl Lanes {
    pub const ZERO: Self = Self([0; SIDE]);

    #[inline(always)]
    pub fn splat(word: u32) -> Self {
        Self([word; SIDE])
    }

    #[inline(always)]
    pub fn zip(self, other: Self, combine: impl Fn(u32, u32) -> u32) -> Self {
        Self(from_fn(|row| combine(self.0[row], other.0[row])))
    }

    /// With X and O exchanged.
    #[inline(always)]
    pub fn swapped(self) -> Self {
        Self(from_fn(|row| self.0[row].rotate_left(SIDE as u32)))
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) != 0
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }
}

macro_rules! lane_by_lane {
    ($($Trait:ident $method:ident $operation:expr;)*) => {$(
        impl $Trait for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, $operation)
            }
        }
    )*};
}

lane_by_lane! {
    BitAnd bitand u32::bitand;
    BitOr bitor u32::bitor;
    BitXor bitxor u32::bitxor;
    Shl shl |word, by| word.checked_shl(by).unwrap_or(0);
    Shr shr |word, by| word.checked_shr(by).unwrap_or(0);
}

impl Not for Lanes {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::splat(u32::MAX)
    }
}
