//! Integer variables and constraints, in a form that names no solver.
//!
//! ```
//! use gordian::model::{Model, eq};
//!
//! // Three different weights, of which a balances b and c together.
//! let mut m = Model::new();
//! let [a, b, c] = ["a", "b", "c"].map(|name| m.int(name, 1..=3));
//! m.all_different([a, b, c]);
//! m.require(eq(a, b + c));
//! m.require(eq(2 * b, c));
//!
//! assert!(m.accepts(&[3, 1, 2]));
//! assert!(!m.accepts(&[3, 2, 1]));
//! ```

mod branching;
pub(crate) mod constraints;
pub(crate) mod counting;
pub(crate) mod decompose;
mod domain;
mod domains;
mod expr;
mod graph;
mod halt;
mod int_var;
pub(crate) mod interval;
mod invalid;
mod lex_leader;
mod lit;
#[expect(clippy::module_inception, reason = "a file is named for its main type")]
mod model;
pub(crate) mod propagation;
#[cfg(test)]
pub(crate) mod random;
mod reify;
mod symmetry;
#[cfg(test)]
mod tests;
mod unit;

pub use crate::search::{Sense, Value};
pub use branching::{Branching, ValueChoice, VarChoice};
pub use constraints::all_different::Shifted;
pub use constraints::linear::{Guarded, Relation, eq, ge, gt, le, lt, ne};
pub use constraints::*;
pub use domain::Domain;
pub(crate) use domains::Domains;
pub use expr::{Expr, MAX_MAGNITUDE};
pub use graph::Graph;
pub use halt::Halt;
pub use int_var::IntVar;
pub use interval::Interval;
pub(crate) use invalid::Invalid;
pub use lit::{Lit, Test};
pub use model::{Model, Objective, Role};
pub(crate) use reify::Negate;
pub use symmetry::{Pair, Symmetries, Symmetry};
pub(crate) use unit::{Sums, Unit};

/// Holds any sum that a valid model's decomposition leads to.
pub(crate) type Wide = i128;
