//! Comparisons of weighted sums.

mod count;
mod decompose;
pub(crate) mod propagate;

use std::ops::{Deref, Not};

use crate::model::{Constraint, Domain, Domains, Expr, IntVar, Invalid, Lit, Model, Sums, Unit, Value, Wide};

/// An equation of up to three variables prunes single values if none has more values than this.
const SMALL_SUM: u64 = 1024;

/// How a sum compares with zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    /// `sum == 0`
    Equal,
    /// `sum != 0`
    NotEqual,
    /// `sum <= 0`
    AtMost,
}

/// A comparison of a simplified sum with zero. `!` negates it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Linear {
    /// The left side minus the right side.
    pub(crate) sum: Expr,
    /// The comparison with zero.
    pub(crate) relation: Relation,
    /// If given, the comparison need hold only when this literal does.
    pub(crate) guard: Option<Lit>,
}

/// A comparison that is required only when a literal holds. It takes no second guard, and cannot be negated:
///
/// ```compile_fail
/// let x = gordian::model::Model::new().int("x", 0..=9);
/// gordian::model::eq(x, 1).when(x.is(2)).when(x.is(3));
/// ```
#[derive(Clone, Debug)]
pub struct Guarded(Linear);

impl Deref for Guarded {
    type Target = Linear;

    fn deref(&self) -> &Linear {
        &self.0
    }
}

impl From<Guarded> for Constraint {
    fn from(guarded: Guarded) -> Self {
        guarded.0.into()
    }
}

impl Linear {
    fn new(sum: Expr, relation: Relation) -> Self {
        Self { sum: sum.simplified(), relation, guard: None }
    }

    /// The same comparison, required only when `guard` holds.
    ///
    /// # Panics
    /// If it was copied out of a [`Guarded`] one.
    pub fn when(self, guard: Lit) -> Guarded {
        assert!(self.guard.is_none(), "a comparison takes one guard");
        Guarded(Self { guard: Some(guard), ..self })
    }

    /// Narrows the domains to `sign * sum <= 0`.
    fn narrow_side(&self, sign: Wide, domains: &mut Domains) {
        let terms = self.sum.terms().iter().map(|&(factor, var)| (sign * Wide::from(factor), var));
        let least: Wide = terms.clone().map(|(factor, var)| domains.span(factor, var).0).sum();
        let slack = -least - sign * Wide::from(self.sum.constant());
        for (factor, var) in terms.filter(|&(factor, _)| factor != 0) {
            let ((min, max), reach) = (domains.span(1, var), slack.div_euclid(factor.abs()));
            if factor > 0 { domains.cut(var, min, min + reach) } else { domains.cut(var, max - reach, max) }
        }
    }
}

impl Unit for Linear {
    fn holds(&self, assignment: &[Value]) -> bool {
        let sum = self.sum.value(assignment);
        let compares = match self.relation {
            Relation::Equal => sum == 0,
            Relation::NotEqual => sum != 0,
            Relation::AtMost => sum <= 0,
        };
        compares || self.guard.is_some_and(|guard| !guard.holds(assignment))
    }

    fn vars(&self) -> Vec<IntVar> {
        self.sum.terms().iter().map(|&(_, var)| var).chain(self.guard.map(|guard| guard.var)).collect()
    }

    fn validate(&self, model: &Model) -> Result<(), Invalid> {
        Invalid::Overflow.unless(model.bounds(&self.sum).is_some())
    }

    fn narrow(&self, domains: &mut Domains) {
        let signs: &[Wide] = match (self.guard, self.relation) {
            (Some(_), _) | (None, Relation::NotEqual) => &[],
            (None, Relation::AtMost) => &[1],
            (None, Relation::Equal) => &[1, -1],
        };
        signs.iter().for_each(|&sign| self.narrow_side(sign, domains));
    }

    fn makes_holes(&self, domains: &[Domain]) -> bool {
        let terms = self.sum.terms();
        match self.relation {
            Relation::Equal => terms.len() <= 3 && terms.iter().all(|term| domains[term.1.index()].size() <= SMALL_SUM),
            Relation::NotEqual => true,
            Relation::AtMost => false,
        }
    }

    fn as_sums(&self) -> Option<Sums<'_>> {
        self.guard.is_none().then_some(Sums::Compared(self))
    }
}

impl Not for Linear {
    type Output = Self;

    fn not(self) -> Self {
        match self.relation {
            Relation::Equal => Self { relation: Relation::NotEqual, ..self },
            Relation::NotEqual => Self { relation: Relation::Equal, ..self },
            Relation::AtMost => Self { sum: -self.sum + 1, ..self },
        }
    }
}

/// `left == right`
pub fn eq(left: impl Into<Expr>, right: impl Into<Expr>) -> Linear {
    Linear::new(left.into() - right, Relation::Equal)
}

/// `left != right`
pub fn ne(left: impl Into<Expr>, right: impl Into<Expr>) -> Linear {
    !eq(left, right)
}

/// `left <= right`
pub fn le(left: impl Into<Expr>, right: impl Into<Expr>) -> Linear {
    Linear::new(left.into() - right, Relation::AtMost)
}

/// `left >= right`
pub fn ge(left: impl Into<Expr>, right: impl Into<Expr>) -> Linear {
    le(right, left)
}

/// `left < right`
pub fn lt(left: impl Into<Expr>, right: impl Into<Expr>) -> Linear {
    !ge(left, right)
}

/// `left > right`
pub fn gt(left: impl Into<Expr>, right: impl Into<Expr>) -> Linear {
    !le(left, right)
}
