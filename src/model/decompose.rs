//! Constraints in terms of clauses, at-most-one and guarded linear constraints.
//!
//! The pieces go to the encoder as they are made, so that a large constraint is never held whole.

use super::{Domain, Halt, IntVar, Linear, Lit, Model, Test};

/// Wider domains and sums are encoded in binary, and so cost no more than this many values.
pub(super) const WIDEST: u64 = 1024;

/// What the encoders need of a constraint.
pub(crate) trait Decompose {
    /// States it in primitives. The helpers are in no answer, so they may have many values for one solution.
    fn decompose(&self, out: &mut dyn Primitives) -> Result<(), Halt>;

    /// Tells what those primitives ask of each variable, which decides its encoding.
    fn uses(&self, domains: &[Domain], note: &mut dyn FnMut(IntVar, Use));

    /// Roughly how many clauses it takes, from which the portfolio prices a SAT solver.
    fn encoded_size(&self, model: &Model) -> u64;
}

/// What is asked of a variable.
#[derive(Clone, Copy)]
pub(crate) enum Use {
    /// Whether it has some value.
    Value,
    /// Whether it has a value, for every one of them, so that binary digits would save nothing.
    EachValue,
    /// Whether it is above some value.
    Bound,
}

impl Use {
    pub fn of(lit: Lit) -> Self {
        match lit.test {
            Test::Is | Test::IsNot => Self::Value,
            Test::AtMost | Test::Above => Self::Bound,
        }
    }
}

/// How many literals the variables have in all.
pub(super) fn literals(model: &Model, vars: impl IntoIterator<Item = IntVar>) -> u64 {
    vars.into_iter().map(|var| model.domain(var).size().min(WIDEST)).sum()
}

/// An encoder, as the constraints see it.
pub(crate) trait Primitives {
    /// The values that a variable may take, of which there is at least one.
    fn domain(&self, var: IntVar) -> &Domain;
    /// A new variable for the current constraint alone.
    fn helper(&mut self, domain: Domain) -> Result<IntVar, Halt>;
    /// A new truth value for the current constraint alone.
    fn flag(&mut self) -> Result<Lit, Halt> {
        Ok(self.helper((0..=1).into())?.is(1))
    }
    /// Warns that at least this many literals are on their way.
    fn expect(&mut self, literals: u64) -> Result<(), Halt>;
    /// Requires at least one of the literals.
    fn clause(&mut self, lits: &[Lit]) -> Result<(), Halt>;
    /// Allows at most one of the literals.
    fn at_most_one(&mut self, lits: &[Lit]) -> Result<(), Halt>;
    /// Requires a comparison, whose arithmetic may need more than 64 bits.
    fn linear(&mut self, linear: &Linear) -> Result<(), Halt>;
}
