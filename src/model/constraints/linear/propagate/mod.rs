//! Choosing the propagator for a comparison. The commonest forms have their own, with no loop over terms.

mod apart;
mod bounds;
mod clauses;
mod explain;
mod not_equal;
mod ordered;
mod pair;
mod sum;

use itertools::Itertools;
use num_integer::Integer;

pub(crate) use self::apart::Apart;
pub(crate) use self::bounds::{LinearBounds, at_most};
use self::not_equal::NotEqual;
use self::ordered::Ordered;
use self::sum::Sum;
use super::{Linear, Relation};
use crate::model::propagation::{Narrowed, Poster, Propagate};
use crate::model::{IntVar, Value};

/// A coefficient and its variable.
type Term = (Value, IntVar);

impl Propagate for Linear {
    fn post(&self, poster: &mut impl Poster) -> Narrowed {
        let (sum, store) = (self.sum.clone().simplified(), poster.store());
        let (mut terms, mut limit) = (Vec::with_capacity(sum.terms().len()), -sum.constant());
        for &(coefficient, var) in sum.terms() {
            if store.is_fixed(var) { limit -= coefficient * store.min(var) } else { terms.push((coefficient, var)) }
        }
        let divisor = terms.iter().fold(0, |divisor, term| term.0.gcd(&divisor)).max(1);
        let (mut limit, remainder) = limit.div_mod_floor(&divisor);
        terms.iter_mut().for_each(|term| term.0 /= divisor);
        if remainder != 0 && self.relation != Relation::AtMost {
            // The two sides are never equal, just as 0 is never 1.
            (terms, limit) = (Vec::new(), 1);
        }
        // A reason leaves out the terms that it can spare in this order, so the small ones come first.
        terms.sort_by_key(|&(coefficient, _)| (coefficient.abs(), coefficient));
        let has_bitsets = terms.iter().all(|&(_, var)| store.has_bitset(var));
        let guard = self.guard.filter(|&guard| store.truth(guard) != Some(true));
        if poster.learns() && clauses::post(&terms, self.relation, limit, guard, poster).is_some() {
            return Ok(());
        }
        match (self.relation, &terms[..], guard.is_none() && has_bitsets) {
            (Relation::AtMost, &[(-1, upper), (1, lower)], _) => {
                poster.add(Ordered { lower, upper, offset: limit, guard });
            }
            (Relation::NotEqual, &[(-1, y), (1, x)], true) => poster.differ(x, y.shifted(limit)),
            (Relation::Equal, &[(-1, total), (1, left), (1, right)], true) => {
                poster.add(Sum { left, right, total, offset: limit });
            }
            (Relation::Equal, &[(-1, left), (-1, right), (1, total)], true) => {
                poster.add(Sum { left, right, total, offset: -limit });
            }
            (Relation::NotEqual, ..) => poster.add(NotEqual { terms, total: limit, guard }),
            (relation, ..) => {
                poster.add(LinearBounds { terms, limit, is_equality: relation == Relation::Equal, guard })
            }
        }
        Ok(())
    }
}

/// The same terms with the opposite signs.
fn negated(terms: &[Term]) -> Vec<Term> {
    terms.iter().map(|&(coefficient, var)| (-coefficient, var)).collect_vec()
}
