//! What a puzzle family provides, and what families share: reading input and pointing at its faults.

mod claim;
pub mod drawing;
mod error;
mod family;
mod instance;
mod json;
mod rules;
mod source;
mod wording;

pub use claim::Claim;
pub use error::{InputError, nearest};
pub use family::{Entry, Family, Generator};
pub use instance::{Instance, Places};
pub use json::Step;
pub use rules::{Detail, Fault, Judgement, Ladder, Leaders, Puzzle, Solutions};
pub use source::Source;
pub(crate) use wording::counted;
