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

mod constraint;
pub(crate) mod decompose;
mod domain;
mod leader;
mod linear;
mod literal;
mod store;
mod symmetry;

pub use crate::search::{Sense, Value};
pub use constraint::{Constraint, Shifted};
pub use domain::Domain;
pub use linear::{Expr, Linear, MAX_MAGNITUDE, Relation, eq, ge, gt, le, lt, ne};
pub use literal::{IntVar, Lit, Test};
pub use store::{Model, Objective, Role};
pub use symmetry::{Pair, Symmetries, Symmetry};
