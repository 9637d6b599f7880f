//! A cache line of words that are worked on at once.

use std::array::from_fn;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Not};

use num_traits::{ConstZero, PrimInt};

/// Within [`Vectors::run`](super::Vectors::run), each operator is as few instructions as the processor allows.
///
/// Unlike an explicit vector it names no instruction set, so a search can keep it in its nodes and tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Lanes<W, const N: usize>(pub [W; N]);

impl<W: PrimInt + ConstZero, const N: usize> Lanes<W, N> {
    pub const ZERO: Self = Self([W::ZERO; N]);

    #[inline(always)]
    pub fn splat(word: W) -> Self {
        Self([word; N])
    }

    #[inline(always)]
    pub fn zip(self, other: Self, combine: impl Fn(W, W) -> W) -> Self {
        Self(from_fn(|lane| combine(self.0[lane], other.0[lane])))
    }

    /// Whether any bit is set.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.into_iter().fold(W::ZERO, W::bitor) != W::ZERO
    }

    /// How many bits are set.
    #[inline(always)]
    pub fn count(self) -> u32 {
        self.0.into_iter().map(W::count_ones).sum()
    }
}

macro_rules! operator {
    ($name:ident $method:ident $(, $assign_name:ident $assign:ident)?) => {
        impl<W: PrimInt + ConstZero, const N: usize> $name for Lanes<W, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, W::$method)
            }
        }

        $(impl<W: PrimInt + ConstZero, const N: usize> $assign_name for Lanes<W, N> {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        })?
    };
}

operator!(BitAnd bitand, BitAndAssign bitand_assign);
operator!(BitOr bitor, BitOrAssign bitor_assign);
operator!(BitXor bitxor);

impl<W: PrimInt + ConstZero, const N: usize> Not for Lanes<W, N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::splat(!W::ZERO)
    }
}
