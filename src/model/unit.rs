//! What every constraint must say of itself. No method has a default, so none can be forgotten.

use super::counting::Countable;
use super::decompose::Decompose;
use super::{Domain, Domains, IntVar, Invalid, Linear, Lit, Model, Shifted, Value};

/// One kind of constraint.
pub(crate) trait Unit: Countable + Decompose {
    /// Its meaning: whether a full assignment satisfies it.
    fn holds(&self, assignment: &[Value]) -> bool;

    /// The variables that it names, with any repeats.
    fn vars(&self) -> Vec<IntVar>;

    /// Refuses it if it is malformed or its arithmetic could overflow. Its variables are the model's, and small
    /// enough. All the other methods may rely on this one.
    fn validate(&self, model: &Model) -> Result<(), Invalid>;

    /// Cuts the domains down, cheaply, before any solver is built.
    fn narrow(&self, domains: &mut Domains);

    /// Whether its propagator can remove values from the middle of a domain.
    fn makes_holes(&self, domains: &[Domain]) -> bool;

    /// Its form for local search and the linear relaxation. Without one, local search stays out of the model.
    fn as_sums(&self) -> Option<Sums<'_>>;
}

/// A constraint that only limits sums, so that how badly it is broken is a number.
#[derive(Clone, Copy)]
pub(crate) enum Sums<'a> {
    /// A comparison without a guard.
    Compared(&'a Linear),
    /// The true literals number at most one.
    AtMostOne(&'a [Lit]),
    /// For each value, the items that take it number at most one.
    Distinct(&'a [Shifted]),
}
