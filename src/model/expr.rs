//! Weighted sums of variables, written with ordinary operators.

use std::iter::Sum;
use std::ops::{Add, Mul, Neg, Sub};

use smallvec::{SmallVec, smallvec};

use super::{IntVar, Value};

/// No value, and no sum of the sizes of a constraint's terms, may pass this. Solvers can then
/// add two such numbers in 64 bits without checking.
pub const MAX_MAGNITUDE: Value = 1 << 61;

/// A constant plus multiples of variables.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Expr {
    /// Most sums have one or two, which then need no allocation.
    terms: SmallVec<[(Value, IntVar); 2]>,
    constant: Value,
    /// Set for good once any arithmetic has overflowed; a model then refuses the expression.
    overflowed: bool,
}

impl Expr {
    /// The coefficients and their variables.
    pub fn terms(&self) -> &[(Value, IntVar)] {
        &self.terms
    }

    /// The constant term.
    pub fn constant(&self) -> Value {
        self.constant
    }

    /// The same sum with its variables in order, each once, and no zero coefficient.
    pub fn simplified(mut self) -> Self {
        self.terms.sort_by_key(|&(_, var)| var);
        self.terms.dedup_by(|later, first| {
            let same = later.1 == first.1;
            if same {
                first.0 = exact(first.0.checked_add(later.0), &mut self.overflowed);
            }
            same
        });
        self.terms.retain(|&mut (coefficient, _)| coefficient != 0);
        self
    }

    /// The sum under a full assignment.
    pub fn value(&self, assignment: &[Value]) -> Value {
        self.constant
            + self.terms.iter().map(|&(coefficient, var)| coefficient * assignment[var.index()]).sum::<Value>()
    }

    pub(super) fn overflowed(&self) -> bool {
        self.overflowed
    }
}

fn exact(result: Option<Value>, overflowed: &mut bool) -> Value {
    *overflowed |= result.is_none();
    result.unwrap_or(0)
}

impl From<Value> for Expr {
    fn from(constant: Value) -> Self {
        Self { constant, ..Self::default() }
    }
}

impl From<IntVar> for Expr {
    fn from(var: IntVar) -> Self {
        Self { terms: smallvec![(1, var)], ..Self::default() }
    }
}

impl<T: Into<Expr>> Add<T> for Expr {
    type Output = Self;

    fn add(mut self, other: T) -> Self {
        let other = other.into();
        self.terms.extend_from_slice(&other.terms);
        self.overflowed = self.overflowed || other.overflowed;
        self.constant = exact(self.constant.checked_add(other.constant), &mut self.overflowed);
        self
    }
}

impl Mul<Value> for Expr {
    type Output = Self;

    fn mul(mut self, factor: Value) -> Self {
        for number in self.terms.iter_mut().map(|term| &mut term.0).chain([&mut self.constant]) {
            *number = exact(number.checked_mul(factor), &mut self.overflowed);
        }
        self
    }
}

impl Neg for Expr {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1
    }
}

impl<T: Into<Expr>> Sub<T> for Expr {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        self.add(other.into().neg())
    }
}

impl<T: Into<Expr>> Add<T> for IntVar {
    type Output = Expr;

    fn add(self, other: T) -> Expr {
        Expr::from(self) + other
    }
}

impl<T: Into<Expr>> Sub<T> for IntVar {
    type Output = Expr;

    fn sub(self, other: T) -> Expr {
        Expr::from(self) - other
    }
}

impl Mul<IntVar> for Value {
    type Output = Expr;

    fn mul(self, var: IntVar) -> Expr {
        Expr::from(var) * self
    }
}

impl Mul<Expr> for Value {
    type Output = Expr;

    fn mul(self, expr: Expr) -> Expr {
        expr * self
    }
}

impl<T: Into<Expr>> Sum<T> for Expr {
    fn sum<I: Iterator<Item = T>>(items: I) -> Self {
        items.fold(Self::default(), Add::add)
    }
}
