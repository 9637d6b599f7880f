//! A word as a row of integers.
//!
//! Each value is a letter's code: 0 and 1 are the clockwise and anticlockwise turns round the first nail, 2 and 3
//! those round the second, and so on. A model with room to spare fills the end of its row with [`BLANK`].

use super::word::{Letter, Word};
use crate::search::Value;

/// No letter.
pub const BLANK: Value = -1;

pub fn value_of(letter: Letter) -> Value {
    letter.code() as Value
}

pub fn row_of(word: &[Letter]) -> Vec<Value> {
    word.iter().copied().map(value_of).collect()
}

/// The letters in a row that holds only letters and blanks.
pub fn letters_in(row: &[Value]) -> impl Iterator<Item = Letter> {
    row.iter().filter(|&&value| value != BLANK).map(|&value| Letter::from_code(value as usize))
}

/// The word in any row, or `None` if a value is no turn round one of so many nails.
pub fn word_in(row: &[Value], nails: usize) -> Option<Word> {
    row.iter().all(|value| (BLANK..2 * nails as Value).contains(value)).then(|| letters_in(row).collect())
}
