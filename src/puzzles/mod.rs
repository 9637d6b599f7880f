//! The puzzle families, and the registry that names them.

mod hanging;
mod mobile;
mod queens;
mod query;
mod squares;

use crate::puzzle::Entry;

/// Every family, in the order that `gordian list` shows.
pub const FAMILIES: &[Entry] = &[
    Entry::of::<hanging::Fields>(),
    Entry::of::<mobile::Fields>(),
    Entry::of::<queens::Fields>(),
    Entry::of::<squares::Fields>(),
    Entry::of::<query::Fields>(),
];

/// The family of this name, in any case.
pub fn family(name: &str) -> Option<&'static Entry> {
    FAMILIES.iter().find(|family| family.name.eq_ignore_ascii_case(name))
}
