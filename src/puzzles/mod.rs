//! The puzzle families, and the registry that names them.
//!
//! Each family's folder has the same files, which are best read in this order.
//!
//! | File | What it holds |
//! |---|---|
//! | `mod.rs` | The rule, what an answer is, and the [`Puzzle`](crate::puzzle::Puzzle) that ties the rest together |
//! | `fields.rs` | The public type: an instance's fields, their builders and their checks |
//! | `model.rs` | The rule as constraints. It shares no pruning with the methods |
//! | `check.rs` | The rule as a judge of answers. It shares no code with the model |
//! | `text.rs`, `picture.rs` | Instances and answers as text, and answers as SVG |
//! | `methods.rs` | The table of the family's own algorithms, in the order that `auto` tries them |
//! | `generate.rs`, `tests.rs` | New instances, and the methods against the model, brute force and published results |
//!
//! A long one is a folder of that name. Any other file is named for the type that it holds.

mod cnf;
mod flatzinc;
mod genres;
mod hanging;
mod literals;
mod mobile;
mod necklace;
mod opb;
mod queens;
mod squares;
#[cfg(test)]
mod testing;
mod wcnf;

pub(crate) use self::cnf::as_stored_cnf;
pub use hanging::{Construction, Hanging};
pub(crate) use hanging::{with_new_nail, without_nail};
pub use mobile::{Mobile, MobileItem};
pub use necklace::{Beads, NecklacePair, NecklaceWords};
pub use queens::Queens;
pub use squares::{Shape, Squares};

pub(crate) use self::flatzinc::MZNLIB;
use self::genres::Genre;
use crate::puzzle::Entry;

/// Every family, in the order that `gordian list` shows.
pub const FAMILIES: &[Entry] = &[
    Entry::of::<Hanging>(),
    Entry::of::<Mobile>(),
    Entry::of::<Queens>(),
    Entry::of::<Squares>(),
    Entry::of::<NecklacePair>(),
    Entry::of::<NecklaceWords>(),
    Entry::of::<Beads>(),
    Entry::of::<Genre<0>>(),
    Entry::of::<Genre<1>>(),
    Entry::of::<Genre<2>>(),
    Entry::of::<Genre<3>>(),
    Entry::of::<Genre<4>>(),
    Entry::of::<Genre<5>>(),
    Entry::of::<Genre<6>>(),
    Entry::of::<Genre<7>>(),
    Entry::of::<Genre<8>>(),
    Entry::of::<Genre<9>>(),
    Entry::of::<Genre<10>>(),
    Entry::of::<Genre<11>>(),
    Entry::of::<crate::query::Fields>(),
    Entry::of::<cnf::Fields>(),
    Entry::of::<wcnf::Fields>(),
    Entry::of::<opb::Fields>(),
    Entry::of::<flatzinc::Fields>(),
];

/// The family of this name, in any case.
pub fn family(name: &str) -> Option<&'static Entry> {
    FAMILIES.iter().find(|family| family.name.eq_ignore_ascii_case(name))
}
