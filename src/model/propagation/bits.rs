//! Sets of up to 64 small numbers, held in a word.

use crate::model::Value;

/// The bits from `bit % 64` up.
#[inline]
pub fn above(bit: usize) -> u64 {
    !0 << (bit % 64)
}

/// The bits up to and including `bit % 64`.
#[inline]
pub fn below(bit: usize) -> u64 {
    !0 >> (63 - bit % 64)
}

/// The set with `distance`, of any size or sign, taken from each member.
#[inline]
pub fn shifted_down(word: u64, distance: Value) -> u64 {
    match distance {
        0..64 => word >> distance,
        -63..0 => word << -distance,
        _ => 0,
    }
}

/// Whether the set has no second member.
#[inline]
pub fn is_single(word: u64) -> bool {
    word & word.wrapping_sub(1) == 0
}

/// The members in rising order.
#[inline]
pub fn ones(mut word: u64) -> impl Iterator<Item = Value> + Clone {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros().into());
        word &= word.wrapping_sub(1);
        bit
    })
}
