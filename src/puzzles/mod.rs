//! The puzzle families, and the registry that names them.

mod squares;

use crate::puzzle::Entry;

/// Every family, in the order that `gordian list` shows.
pub const FAMILIES: &[Entry] = &[Entry::of::<squares::Fields>()];
