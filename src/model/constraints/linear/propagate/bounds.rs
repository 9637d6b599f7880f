//! Bounds reasoning on a weighted sum.

use num_integer::Integer;

use super::explain::{BOUND, MISSED, TOO_HIGH, TOO_LOW, explain};
use super::{Term, pair};
use crate::model::propagation::{
    ANY, Engine, Events, FIXED, Lazy, MAX, MIN, Narrowed, Past, Propagator, Status, Store, on_decided, refute,
};
use crate::model::{IntVar, Lit, Value};

/// The least and greatest value of a sum, and the widest range of any one term.
#[inline]
fn extent(terms: &[Term], store: &Store) -> (Value, Value, Value) {
    terms.iter().fold((0, 0, 0), |(low, high, widest), &(coefficient, var)| {
        let (min, max) = store.bounds(var);
        let (one, other) = (coefficient * min, coefficient * max);
        (low + one.min(other), high + one.max(other), widest.max((one - other).abs()))
    })
}

/// Lets no term be more than `rise` above its least value, nor more than `fall` below its greatest.
#[inline]
fn squeeze(terms: &[Term], engine: &mut impl Engine, rise: Value, fall: Value) -> Narrowed {
    for &(coefficient, var) in terms {
        let (min, max) = engine.bounds(var);
        let scale = coefficient.abs();
        if scale * (max - min) > rise.min(fall) {
            let (up, down) = if coefficient > 0 { (rise, fall) } else { (fall, rise) };
            let (up, down) = if scale == 1 { (up, down) } else { (up / scale, down / scale) };
            engine.set_bounds(var, max.saturating_sub(down), min.saturating_add(up), BOUND)?;
        }
    }
    Ok(())
}

/// Narrows domains so that the sum can be at most `limit`.
pub fn at_most(terms: &[Term], engine: &mut impl Engine, limit: Value) -> Narrowed<Status> {
    let (low, high, widest) = extent(terms, engine);
    if low > limit {
        return Err(engine.fail(TOO_HIGH));
    }
    if high <= limit {
        return Ok(Status::Entailed);
    }
    if widest <= limit - low {
        return Ok(Status::Settled);
    }
    squeeze(terms, engine, limit - low, Value::MAX)?;
    Ok(if extent(terms, engine).1 <= limit { Status::Entailed } else { Status::Settled })
}

fn exactly(terms: &[Term], engine: &mut impl Engine, total: Value) -> Narrowed<Status> {
    // Bounds can creep for billions of rounds, so the engine gets a turn now and then.
    for _ in 0..16 {
        let (low, high, widest) = extent(terms, engine);
        if low > total || high < total {
            return Err(engine.fail(if low > total { TOO_HIGH } else { TOO_LOW }));
        }
        if widest <= (total - low).min(high - total) {
            return if low == high { Ok(Status::Entailed) } else { match_values(terms, engine, high - low, widest) };
        }
        squeeze(terms, engine, total - low, high - total)?;
    }
    if divides(terms, engine, total) { Ok(Status::Unsettled) } else { Err(engine.fail(MISSED)) }
}

/// Goes beyond bounds if just two terms are open, with factors of one size. The bounds are consistent.
#[inline]
fn match_values(terms: &[Term], engine: &mut impl Engine, range: Value, widest: Value) -> Narrowed<Status> {
    let mut open = terms.iter().filter(|term| !engine.is_fixed(term.1));
    if range == 2 * widest
        && let (Some(&(a, x)), Some(&(b, y)), None) = (open.next(), open.next(), open.next())
        && a.abs() == b.abs()
        && engine.has_bitset(x)
        && engine.has_bitset(y)
    {
        // The least value of one is the partner of an end of the other.
        return if a == b {
            pair::mirror(engine, x, y, engine.min(x) + engine.max(y))
        } else {
            pair::shift(engine, x, y, engine.min(y) - engine.min(x))
        };
    }
    Ok(Status::AwaitingBounds)
}

/// Whether the open terms' common divisor divides what the fixed ones leave of the total.
fn divides(terms: &[Term], store: &Store, total: Value) -> bool {
    let (divisor, rest) = terms.iter().fold((0, total), |(divisor, rest), &(coefficient, var)| {
        if store.is_fixed(var) {
            (divisor, rest - coefficient * store.min(var))
        } else {
            (coefficient.gcd(&divisor), rest)
        }
    });
    Integer::is_multiple_of(&rest, &divisor)
}

/// The events that raise a term's least value, or may show that a sum is always small enough.
fn on_rise(&(coefficient, var): &Term) -> (IntVar, Events) {
    (var, FIXED | if coefficient > 0 { MIN } else { MAX })
}

/// `sum <= limit` or `sum == limit`, when the guard holds. No variable has two terms.
pub struct LinearBounds {
    pub terms: Vec<Term>,
    pub limit: Value,
    pub is_equality: bool,
    pub guard: Option<Lit>,
}

impl LinearBounds {
    /// Whether the comparison is sure to hold, sure to fail for some reason, or neither.
    fn truth(&self, store: &Store) -> Option<Result<(), Lazy>> {
        let (low, high, widest) = extent(&self.terms, store);
        if low > self.limit || self.is_equality && high < self.limit {
            return Some(Err(if low > self.limit { TOO_HIGH } else { TOO_LOW }));
        }
        if !self.is_equality || low == high {
            return (high <= self.limit).then_some(Ok(()));
        }
        if widest == high - low {
            let &(coefficient, var) = self.terms.iter().find(|term| !store.is_fixed(term.1))?;
            let start = if coefficient > 0 { store.min(var) } else { store.max(var) };
            let (steps, remainder) = (self.limit - low).div_rem(&coefficient);
            return (remainder != 0 || !store.contains(var, start + steps)).then_some(Err(MISSED));
        }
        None
    }
}

impl Propagator for LinearBounds {
    fn triggers(&self, store: &Store) -> Vec<(IntVar, Events)> {
        let terms = self.terms.iter().map(|term| if self.is_equality { (term.1, ANY) } else { on_rise(term) });
        terms.chain(self.guard.map(|guard| on_decided(store, guard))).collect()
    }

    fn propagate(&self, engine: &mut impl Engine) -> Narrowed<Status> {
        if let Some(guard) = self.guard {
            match engine.truth(guard) {
                Some(true) => {}
                Some(false) => return Ok(Status::Entailed),
                None => {
                    return match self.truth(engine) {
                        Some(Ok(())) => Ok(Status::Entailed),
                        Some(Err(reason)) => refute(engine, guard, reason),
                        None => Ok(Status::Settled),
                    };
                }
            }
        }
        if self.is_equality {
            exactly(&self.terms, engine, self.limit)
        } else {
            at_most(&self.terms, engine, self.limit)
        }
    }

    fn explain(&self, lit: Option<Lit>, tag: u32, past: &impl Past, why: &mut Vec<Lit>) {
        explain((&self.terms, self.limit, self.guard), lit, tag, past, why);
    }
}
