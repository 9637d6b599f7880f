//! The puzzle families, and the registry that names them.

mod cnf;
mod hanging;
mod mobile;
mod necklace;
mod queens;
mod squares;
#[cfg(test)]
mod testing;

pub(crate) use self::cnf::as_stored_cnf;
use crate::puzzle::Entry;

/// Every family, in the order that `gordian list` shows.
pub const FAMILIES: &[Entry] = &[
    Entry::of::<hanging::Fields>(),
    Entry::of::<mobile::Fields>(),
    Entry::of::<queens::Fields>(),
    Entry::of::<squares::Fields>(),
    Entry::of::<necklace::pair::Fields>(),
    Entry::of::<necklace::words::Fields>(),
    Entry::of::<necklace::beads::Fields>(),
    Entry::of::<crate::query::Fields>(),
    Entry::of::<cnf::Fields>(),
];

/// The family of this name, in any case.
pub fn family(name: &str) -> Option<&'static Entry> {
    FAMILIES.iter().find(|family| family.name.eq_ignore_ascii_case(name))
}
