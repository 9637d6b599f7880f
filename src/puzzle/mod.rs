//! What a puzzle family provides, and what families share: reading input and pointing at its faults.

mod claim;
pub mod drawing;
mod error;
mod family;
mod instance;
pub(crate) mod json;
#[expect(clippy::module_inception, reason = "a file is named for its main type")]
mod puzzle;
mod source;
mod table;
pub mod tokens;
mod wording;
mod worksheet;

pub use claim::Claim;
pub use error::{InputError, nearest};
pub use family::{Entry, Family, Generator};
pub use instance::{Instance, Places};
pub use json::Step;
pub use puzzle::{Detail, Fault, Judgement, Ladder, Leaders, Order, Preview, Puzzle};
pub use source::Source;
pub use table::{Row, Separator, Table};
pub(crate) use wording::counted;
pub use worksheet::{Cell, Clue, Clues, OPEN, Spelling, Work, Worksheet};

pub use crate::search::Solutions;
