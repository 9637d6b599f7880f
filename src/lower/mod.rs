//! Lowering: from nested expressions to a flat [`Model`](crate::model::Model).
//!
//! A [`Circuit`] holds the expressions, each common subexpression once. [`Circuit::lower`] then states the conditions
//! that must hold: directly where it can, as tables where they are small, and otherwise by reification.
//!
//! ```
//! use gordian::lower::Circuit;
//! use gordian::model::{eq, lt};
//!
//! // A right-angled triangle with a side of 12 or 13.
//! let mut circuit = Circuit::new();
//! let [a, b, c] = ["a", "b", "c"].map(|name| circuit.int(name, 1..=13));
//! let [aa, bb, cc] = [a, b, c].map(|side| circuit.product(side, side));
//! let is_right = circuit.compare(&eq(aa + bb, cc));
//! let is_sorted = circuit.compare(&lt(a, b));
//! let has_side = circuit.any(vec![b.is(12), c.is(13)]);
//!
//! let model = circuit.lower([is_right, is_sorted, has_side], [])?.into_model();
//! assert_eq!(model.answer_vars().len(), 3);
//! # Ok::<(), gordian::search::Failure>(())
//! ```

mod builder;
mod circuit;
mod cliques;
mod comparison;
mod definitions;
mod facts;
mod gate;
mod global;
mod lowering;
mod tabulate;

pub use circuit::Circuit;
pub use lowering::Lowering;
