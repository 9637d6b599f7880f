//! Exhaustive search for the words of one length.

mod listing;
mod stacks;
mod walk;

pub use listing::Listing;
pub use walk::{Walk, Wanted};
