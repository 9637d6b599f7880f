//! A necklace as text: a letter for each bead.

use serde::Deserialize;

use crate::puzzle::tokens::characters;
use crate::puzzle::{Claim, InputError, Source};
use crate::search::Value;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    beads: String,
}

/// Reads letters of either case. Spaces, commas, quotes and brackets mean nothing.
pub(super) fn read(claim: &Claim) -> Result<Vec<Value>, InputError> {
    let source = match claim.json()? {
        Some(Written { beads }) => &Source::new("beads", beads),
        None => claim.source(),
    };
    let color = |bead: &str| match bead.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Ok((letter.to_ascii_lowercase() - b'a').into()),
        _ => Err(source.error_on(bead, "this is not a colour").help("write the beads as letters, such as aab")),
    };
    characters(source.text()).map(color).collect()
}

pub(super) fn letter(&color: &Value) -> char {
    char::from(b'a' + color as u8)
}
