//! The limits on a mobile, which every form of it shares. Each check says what is wrong, and the caller says where.

use crate::model::Value;

/// The deepest that bars may be nested, which keeps every walk of the tree well within the stack.
const MAX_DEPTH: usize = 1000;
/// The most weights on one mobile.
pub const MAX_WEIGHTS: usize = 100_000;
/// The heaviest weight. With [`MAX_WEIGHTS`], this keeps every load within 64 bits.
pub const MAX_WEIGHT: Value = 1_000_000_000_000;
/// The greatest distance from a pivot.
const MAX_ARM: Value = 1_000_000;

pub fn weight(weight: Value) -> Result<Value, String> {
    match weight {
        ..0 => Err(format!("a weight cannot be negative, as {weight} is")),
        0..=MAX_WEIGHT => Ok(weight),
        _ => Err("this weight is past the limit of 10^12".into()),
    }
}

pub fn distance(at: Value) -> Result<Value, String> {
    (-MAX_ARM..=MAX_ARM)
        .contains(&at)
        .then_some(at)
        .ok_or_else(|| format!("this distance is past the limit of {MAX_ARM}"))
}

pub fn depth(depth: usize) -> Result<(), String> {
    (depth <= MAX_DEPTH).then_some(()).ok_or_else(|| format!("bars are nested deeper than the limit of {MAX_DEPTH}"))
}

pub fn weights(count: usize) -> Result<(), String> {
    (count <= MAX_WEIGHTS)
        .then_some(())
        .ok_or_else(|| format!("this mobile has more weights than the limit of {MAX_WEIGHTS}"))
}
