//! Constraints in terms of clauses, at-most-one and guarded linear constraints.
//!
//! The pieces go to the encoder as they are made, so that a large constraint is never held whole.

use itertools::Itertools;

use super::{Domain, Expr, Halt, IntVar, Linear, Lit, Model, Test, Value, le};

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
    /// Warns that at least this many literals are on their way.
    fn expect(&mut self, literals: u64) -> Result<(), Halt>;
    /// Requires at least one of the literals.
    fn clause(&mut self, lits: &[Lit]) -> Result<(), Halt>;
    /// Allows at most one of the literals.
    fn at_most_one(&mut self, lits: &[Lit]) -> Result<(), Halt>;
    /// Requires a comparison, whose arithmetic may need more than 64 bits.
    fn linear(&mut self, linear: &Linear) -> Result<(), Halt>;
}

/// What decompositions build from the primitives.
impl dyn Primitives + '_ {
    /// A new truth value for the current constraint alone.
    pub fn flag(&mut self) -> Result<Lit, Halt> {
        Ok(self.helper((0..=1).into())?.is(1))
    }

    pub fn flags(&mut self, count: usize) -> Result<Vec<Lit>, Halt> {
        (0..count).map(|_| self.flag()).collect()
    }

    /// A new flag that can be true only if the comparison holds.
    pub fn only_if(&mut self, comparison: Linear) -> Result<Lit, Halt> {
        let flag = self.flag()?;
        self.linear(&comparison.when(flag))?;
        Ok(flag)
    }

    /// A new flag that can be true only if what `state` states holds.
    pub fn case(&mut self, state: impl FnOnce(&mut dyn Primitives) -> Result<(), Halt>) -> Result<Lit, Halt> {
        let guard = self.flag()?;
        state(&mut When { guard, out: self })?;
        Ok(guard)
    }

    /// How many of the literals hold.
    pub fn count(&mut self, lits: impl IntoIterator<Item = Lit>) -> Result<Expr, Halt> {
        let mut count = Expr::default();
        for lit in lits {
            let (min, max) = (self.domain(lit.var).min(), self.domain(lit.var).max());
            if (0..=1).contains(&min) && (0..=1).contains(&max) {
                let (at_zero, at_one) = (Value::from(lit.admits(0)), Value::from(lit.admits(1)));
                count = count + (at_one - at_zero) * lit.var + at_zero;
            } else {
                let flag = self.flag()?;
                self.clause(&[!lit, flag])?;
                self.clause(&[lit, !flag])?;
                count = count + flag.var;
            }
        }
        Ok(count)
    }

    /// Requires one of `options` when `premise` holds.
    pub fn implies_any(&mut self, premise: Lit, options: impl IntoIterator<Item = Lit>) -> Result<(), Halt> {
        self.clause(&options.into_iter().chain([!premise]).collect_vec())
    }

    /// Lets `var` take a value only if one of the literals paired with that value holds.
    pub fn supports(&mut self, var: IntVar, pairs: impl Iterator<Item = (Value, Lit)>) -> Result<(), Halt> {
        let pairs = pairs.sorted_unstable().dedup().collect_vec();
        let mut supported = Vec::new();
        for group in pairs.chunk_by(|a, b| a.0 == b.0) {
            let taken = var.is(group[0].0);
            self.implies_any(taken, group.iter().map(|&(_, support)| support))?;
            supported.push(taken);
        }
        if (supported.len() as u64) < self.domain(var).size() { self.clause(&supported) } else { Ok(()) }
    }
}

/// Passes each primitive on, to be required only when the guard holds.
pub(super) struct When<'a> {
    pub guard: Lit,
    pub out: &'a mut dyn Primitives,
}

impl Primitives for When<'_> {
    fn domain(&self, var: IntVar) -> &Domain {
        self.out.domain(var)
    }

    fn helper(&mut self, domain: Domain) -> Result<IntVar, Halt> {
        self.out.helper(domain)
    }

    fn expect(&mut self, literals: u64) -> Result<(), Halt> {
        self.out.expect(literals)
    }

    fn clause(&mut self, lits: &[Lit]) -> Result<(), Halt> {
        self.out.implies_any(self.guard, lits.iter().copied())
    }

    fn at_most_one(&mut self, lits: &[Lit]) -> Result<(), Halt> {
        let count = self.out.count(lits.iter().copied())?;
        self.linear(&le(count, 1))
    }

    fn linear(&mut self, linear: &Linear) -> Result<(), Halt> {
        let mut guard = self.guard;
        if let Some(own) = linear.guard {
            guard = self.out.flag()?;
            self.clause(&[!own, guard])?;
        }
        self.out.linear(&Linear { guard: Some(guard), ..linear.clone() })
    }
}
