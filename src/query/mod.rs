//! Queries: unknowns and conditions on them, written in a small language of which LINQ is a dialect.
//!
//! ```
//! use gordian::query::Query;
//!
//! let queens = Query::parse(
//!     "param n = 8
//!      from q[1..n] in 1..n
//!      where distinct(q) and distinct(q[i] + i for i in 1..n) and distinct(q[i] - i for i in 1..n)
//!      where q[1] < q[n]",
//! )?;
//! let solution = queens.with("n", 4).solve()?.expect("four queens fit");
//! assert_eq!(solution["q"].numbers(), [2, 4, 1, 3]);
//! assert_eq!(queens.count()?, 46u32.into());
//! # Ok::<(), gordian::query::Error>(())
//! ```

// The parser makes a syntax tree. The compiler turns that into a model, and the interpreter checks answers against
// it. Besides the tree, those two share only how lists are stored and rearranged (`datum`, `lists`, `meter`).

mod builtin;
mod claim;
mod compiler;
mod conflict;
pub(crate) mod data;
mod datum;
mod draw;
mod fields;
mod generate;
mod interpreter;
mod lexer;
mod limits;
mod lists;
mod meter;
mod output;
mod params;
mod parser;
mod program;
#[expect(clippy::module_inception, reason = "a file is named for its main type")]
mod query;
mod quote;
mod symmetry;
mod syntax;
#[cfg(test)]
mod tests;
mod witness;
mod worksheet;

pub(crate) use fields::{Fields, build};
pub(crate) use generate::generate;
pub use output::Output;
use program::Program;
pub use query::{Error, Query, Solution};
