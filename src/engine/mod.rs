//! The tasks (solve, enumerate, count, optimise, cross-check) and the choice of method. Names no family.

mod auto;
mod classes;
mod crosscheck;
mod finding;
mod forced;
mod gate;
mod givens;
mod hint;
mod listing;
mod optimum;
mod oracle;
mod order;
mod question;
mod reason;
mod route;
mod sample;
mod sieve;
mod solution;
mod solve;
#[cfg(test)]
mod tests;
mod unique;

pub use auto::Auto;
pub use crosscheck::{Agreement, Comparison, Run, contenders, crosscheck};
pub use finding::Finding;
pub use forced::Forced;
pub(crate) use givens::thin_out;
pub use hint::{Hint, Progress};
pub use listing::Counted;
pub(crate) use oracle::{Oracle, Reply};
pub use question::Question;
pub use route::Engine;
pub use sample::Sample;
pub use solution::Solution;
pub use solve::{Outcome, Status};
pub use unique::Uniqueness;
