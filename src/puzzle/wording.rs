//! Phrases that the families and the command line share.

use std::fmt::Display;

/// A number with its noun, as in `1 letter` or `3 letters`.
pub(crate) fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
