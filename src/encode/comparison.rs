//! Linear constraints in lowest terms, as both encoders want them.

use num_integer::Integer;

use super::Wide;
use crate::model::decompose::Primitives;
use crate::model::{Expr, Halt, IntVar, Linear, Relation, Value};

/// The terms of `sign * sum` whose variables are not fixed, and the constant that the rest comes to.
pub(super) fn open_terms(sum: &Expr, sign: Value, encoder: &impl Primitives) -> (Vec<(Wide, IntVar)>, Wide) {
    let mut constant = Wide::from(sum.constant()) * Wide::from(sign);
    let mut terms = Vec::with_capacity(sum.terms().len());
    for &(factor, var) in sum.terms() {
        let (factor, domain) = (Wide::from(factor) * Wide::from(sign), encoder.domain(var));
        if domain.size() == 1 {
            constant += factor * Wide::from(domain.min());
        } else {
            terms.push((factor, var));
        }
    }
    (terms, constant)
}

/// A comparison of two or more open variables with a bound, which their ranges alone do not decide.
pub(super) struct Comparison {
    /// The factors have no common divisor.
    pub terms: Vec<(Wide, IntVar)>,
    pub relation: Relation,
    pub bound: Wide,
}

impl Comparison {
    /// Reduces a constraint. One that comes down to a clause is given to the encoder as that, and `None` is returned.
    pub fn reduce(linear: &Linear, encoder: &mut impl Primitives) -> Result<Option<Self>, Halt> {
        let (mut terms, constant) = open_terms(&linear.sum, 1, encoder);
        let divisor = terms.iter().fold(0, |divisor, (factor, _)| factor.gcd(&divisor)).max(1);
        let (bound, remainder) = (-constant).div_mod_floor(&divisor);
        let (mut least, mut most) = (0, 0);
        for (factor, var) in &mut terms {
            *factor /= divisor;
            let (low, high) = encoder.domain(*var).span(*factor);
            (least, most) = (least + low, most + high);
        }
        let relation = linear.relation;
        let decided = match relation {
            Relation::AtMost => (most <= bound || least > bound).then_some(most <= bound),
            _ if remainder != 0 || !(least..=most).contains(&bound) => Some(relation == Relation::NotEqual),
            _ => terms.is_empty().then_some(relation == Relation::Equal),
        };
        let lit = match (decided, &terms[..]) {
            (Some(true), _) => return Ok(None),
            (Some(false), _) => None,
            (None, &[(sign, var)]) => {
                let value = (sign * bound) as Value;
                Some(match relation {
                    Relation::Equal => var.is(value),
                    Relation::NotEqual => var.is_not(value),
                    Relation::AtMost if sign > 0 => var.at_most(value),
                    Relation::AtMost => var.at_least(value),
                })
            }
            (None, _) => return Ok(Some(Self { terms, relation, bound })),
        };
        encoder.clause(&Vec::from_iter(linear.guard.map(|guard| !guard).into_iter().chain(lit)))?;
        Ok(None)
    }

    /// The terms with their signs changed.
    pub fn negated_terms(&self) -> Vec<(Wide, IntVar)> {
        self.terms.iter().map(|&(factor, var)| (-factor, var)).collect()
    }
}
