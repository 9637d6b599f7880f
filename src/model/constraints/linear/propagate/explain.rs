//! The reasons for what is inferred from a weighted sum.

use num_integer::Integer;

use super::Term;
use crate::model::propagation::{Lazy, Past};
use crate::model::{Lit, Test, Value};

/// A term's bound follows from the other terms' bounds.
pub const BOUND: Lazy = Lazy(0);
/// A term's value has no partner in the one other term that is open.
pub const UNPAIRED: Lazy = Lazy(1);
/// The least sum is above the limit.
pub const TOO_HIGH: Lazy = Lazy(2);
/// The greatest sum is below the limit.
pub const TOO_LOW: Lazy = Lazy(3);
/// The open terms cannot make up what the fixed ones leave.
pub const MISSED: Lazy = Lazy(4);

/// Explains an inference from comparing the terms' sum with the limit. The last three tags explain a failure, or that
/// the guard is false.
pub fn explain(
    (terms, limit, guard): (&[Term], Value, Option<Lit>),
    lit: Option<Lit>,
    tag: u32,
    past: &impl Past,
    why: &mut Vec<Lit>,
) {
    let narrowed = lit.filter(|_| tag <= UNPAIRED.0);
    if lit.is_none() || narrowed.is_some() {
        why.extend(guard);
    }
    if tag == UNPAIRED.0 || tag == MISSED.0 {
        return missed(terms, limit, narrowed, past, why);
    }
    let is_upper = match narrowed {
        Some(lit) => terms.iter().any(|term| term.1 == lit.var && (term.0 > 0) == (lit.test == Test::AtMost)),
        None => tag == TOO_HIGH.0,
    };
    exceeded(terms, if is_upper { 1 } else { -1 }, limit, narrowed, past, why);
}

/// Why `sign * sum` is above `sign * limit`, if `narrowed` is false. The bounds are as weak as will do.
fn exceeded(terms: &[Term], sign: Value, limit: Value, narrowed: Option<Lit>, past: &impl Past, why: &mut Vec<Lit>) {
    let (start, mut slack) = (why.len(), -sign * limit - 1);
    for &(coefficient, var) in terms {
        let factor = sign * coefficient;
        let least = match narrowed.filter(|lit| lit.var == var) {
            Some(lit) => lit.value + Value::from(factor > 0),
            None if factor > 0 => past.min(var),
            None => past.max(var),
        };
        slack += factor * least;
        why.push(var.is(least));
    }
    debug_assert!(slack >= 0, "the bounds break the comparison");
    let mut end = start;
    for (place, &(coefficient, var)) in (start..).zip(terms) {
        let (factor, least) = (sign * coefficient, why[place].value);
        if narrowed.is_some_and(|lit| lit.var == var) {
            continue;
        }
        let rise = factor * (least - if factor > 0 { past.root().min(var) } else { past.root().max(var) });
        if rise <= slack {
            slack -= rise;
            continue;
        }
        let steps = if slack < factor.abs() { 0 } else { slack / factor };
        slack -= steps * factor;
        why[end] = if factor > 0 { var.at_least(least - steps) } else { var.at_most(least - steps) };
        end += 1;
    }
    why.truncate(end);
}

/// Why the sum is not `total`, if `narrowed`'s variable has the value that it removes.
fn missed(terms: &[Term], total: Value, narrowed: Option<Lit>, past: &impl Past, why: &mut Vec<Lit>) {
    let (mut rest, mut open, mut count) = (total, None, 0);
    for &(coefficient, var) in terms {
        if let Some(lit) = narrowed.filter(|lit| lit.var == var) {
            rest -= coefficient * lit.value;
        } else if let Some(value) = past.value(var) {
            rest -= coefficient * value;
            why.push(var.is(value));
        } else {
            (open, count) = (Some((coefficient, var)), count + 1);
        }
    }
    if let Some((coefficient, var)) = open.filter(|_| count == 1)
        && let (value, 0) = rest.div_rem(&coefficient)
    {
        why.push(var.is_not(value));
    }
}
