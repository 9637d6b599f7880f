//! How large a query may be.

use crate::model::MAX_MAGNITUDE;
use crate::search::Value;

/// The length of the text.
pub const MAX_TEXT_BYTES: usize = 10_000_000;

/// Brackets, signs and loops within one another, and lists within lists. Every walk of a query recurses this deep.
pub const MAX_NESTING: usize = 100;

/// Expressions within one another at the moment when a function is called, counting those of its callers.
pub const MAX_CALL_DEPTH: usize = 300;

/// Unknowns, with each cell of an array counted.
pub const MAX_UNKNOWNS: usize = 1_000_000;

/// The work of writing out all loops: about one step for each name, number and operator that results.
pub const MAX_STEPS: u64 = 30_000_000;

/// The size of any value on the way to a result. The two sides of a comparison then fit a model together.
pub const MAX_VALUE: Value = MAX_MAGNITUDE / 2;

/// The exponent of a power.
pub const MAX_EXPONENT: Value = 4096;

/// What is said of an expression that could pass [`MAX_VALUE`].
pub const TOO_LARGE: &str = "this could pass 2^60, the limit for exact arithmetic";
