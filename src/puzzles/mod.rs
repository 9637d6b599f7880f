//! The puzzle families, and the registry that names them.

use crate::puzzle::Entry;

/// Every family, in the order that `gordian list` shows.
pub const FAMILIES: &[Entry] = &[];
