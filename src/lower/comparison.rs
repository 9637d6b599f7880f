//! One form for each comparison, so that equal ones are found to be equal and simple ones become literals.

use num_integer::Integer;

use crate::model::{
    Expr, IntVar, Linear, Lit, MAX_MAGNITUDE, Model, Relation, Role, Test, Unit, Value, eq, gt, le, ne,
};

/// A comparison, as simple as it can be made.
pub enum Normalized {
    Known(bool),
    Lit(Lit),
    /// A [`primitive`] sum of several variables, compared with a constant.
    Sum(Expr, Test, Value),
}

pub fn normalize(model: &Model, comparison: &Linear) -> Normalized {
    let (factor, sum) = primitive(&comparison.sum);
    let limit = -comparison.sum.constant();
    if factor == 0 {
        return Normalized::Known(comparison.holds(&[]));
    }
    let (test, value) = match comparison.relation {
        Relation::AtMost if factor > 0 => (Test::AtMost, Integer::div_floor(&limit, &factor)),
        Relation::AtMost => (Test::Above, Integer::div_ceil(&limit, &factor) - 1),
        relation if limit % factor != 0 => return Normalized::Known(relation == Relation::NotEqual),
        Relation::Equal => (Test::Is, limit / factor),
        Relation::NotEqual => (Test::IsNot, limit / factor),
    };
    let &[(_, var)] = sum.terms() else {
        return decided_within(span(model, &sum), test, value)
            .map_or(Normalized::Sum(sum, test, value), Normalized::Known);
    };
    normalize_literal(model, Lit { var, test, value })
}

pub fn normalize_literal(model: &Model, lit: Lit) -> Normalized {
    let var = lit.var;
    match decided(model, lit) {
        Some(holds) => Normalized::Known(holds),
        None if is_flag(model, var) => Normalized::Lit(if lit.admits(1) { var.is(1) } else { var.is_not(1) }),
        None => Normalized::Lit(lit),
    }
}

/// The comparison that a literal would make if `sum` were its variable.
pub fn linear(sum: Expr, test: Test, value: Value) -> Linear {
    match test {
        Test::Is => eq(sum, value),
        Test::IsNot => ne(sum, value),
        Test::AtMost => le(sum, value),
        Test::Above => gt(sum, value),
    }
}

/// A simplified sum's terms, as a factor times terms that have no common divisor and start with a positive one.
fn primitive(sum: &Expr) -> (Value, Expr) {
    if let [(factor, var)] = *sum.terms() {
        return (factor, var.into());
    }
    let divisor = sum.terms().iter().fold(0, |divisor: Value, (coefficient, _)| divisor.gcd(coefficient));
    let factor = divisor * sum.terms().first().map_or(0, |(coefficient, _)| coefficient.signum());
    (factor, sum.terms().iter().map(|&(coefficient, var)| coefficient / factor * var).sum())
}

/// Whether the literal holds, if its variable's domain tells.
pub fn decided(model: &Model, lit: Lit) -> Option<bool> {
    let domain = model.domain(lit.var);
    match lit.test {
        Test::Is | Test::IsNot if !domain.contains(lit.value) => Some(lit.test == Test::IsNot),
        _ => decided_within((domain.min(), domain.max()), lit.test, lit.value),
    }
}

fn decided_within((low, high): (Value, Value), test: Test, value: Value) -> Option<bool> {
    match test {
        Test::Is | Test::IsNot if value < low || value > high => Some(test == Test::IsNot),
        Test::Is | Test::IsNot => (low == high).then_some(test == Test::Is),
        Test::AtMost | Test::Above => {
            (high <= value || low > value).then_some((high <= value) == (test == Test::AtMost))
        }
    }
}

/// Bounds on a sum. One too large to have any is refused by [`Model::validate`] if it comes to be used.
pub fn span(model: &Model, sum: &Expr) -> (Value, Value) {
    model.bounds(sum).unwrap_or((-MAX_MAGNITUDE, MAX_MAGNITUDE))
}

/// The role of a variable that is a function of `inputs`.
pub fn role_over(model: &Model, inputs: impl IntoIterator<Item = IntVar>) -> Role {
    if inputs.into_iter().any(|var| model.role(var) == Role::Hidden) { Role::Hidden } else { Role::Derived }
}

pub fn is_flag(model: &Model, var: IntVar) -> bool {
    (model.domain(var).min(), model.domain(var).max()) == (0, 1)
}

/// The sum that is 1 when a literal holds and otherwise 0, if its variable is 0 or 1 itself.
pub fn as_flag(model: &Model, lit: Lit) -> Option<Expr> {
    let (at_zero, at_one) = (Value::from(lit.admits(0)), Value::from(lit.admits(1)));
    is_flag(model, lit.var).then(|| ((at_one - at_zero) * lit.var + at_zero).simplified())
}
