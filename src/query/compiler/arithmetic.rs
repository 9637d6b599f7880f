//! Arithmetic on items, refused where it could overflow.

use super::algebra::Algebra;
use super::symbol::{Item, Presence, Scalar, Sort, Symbol};
use crate::model::{Expr, Lit, Value, ne};
use crate::puzzle::InputError;
use crate::query::Output;
use crate::query::datum::{Datum, Tried, fail};
use crate::query::limits::{MAX_EXPONENT, MAX_VALUE, TOO_LARGE};
use crate::query::lists::number_in;
use crate::query::syntax::Factor;

/// A sum, as far as it is added up.
#[derive(Default)]
pub struct Total {
    constant: Value,
    /// The greatest size that its terms can have together.
    reach: Value,
    /// The terms that are no constants, and when they are defined.
    open: Option<(Expr, Vec<Lit>)>,
}

/// Refuses arithmetic that can reach this far, if that is past the limit.
#[inline]
pub fn exact(reach: Value) -> Tried<()> {
    if reach <= MAX_VALUE {
        return Ok(());
    }
    Err(InputError::new(TOO_LARGE).help("narrow the ranges of its unknowns, or scale its numbers down").into())
}

impl Algebra {
    /// The greatest size that the terms of a sum can have together.
    pub fn reach(&self, sum: &Expr) -> Value {
        sum.terms().iter().fold(sum.constant().saturating_abs(), |reach, &(coefficient, wire)| {
            let domain = self.circuit.wires().domain(wire);
            let size = domain.min().saturating_abs().max(domain.max().saturating_abs()).max(1);
            reach.saturating_add(coefficient.saturating_abs().saturating_mul(size))
        })
    }

    /// Adds a number, or subtracts it.
    #[inline]
    pub fn add(&mut self, total: &mut Total, is_subtracted: bool, term: &Item) -> Tried<()> {
        let sign = if is_subtracted { -1 } else { 1 };
        if let Datum::Number(number) = *term {
            total.reach = total.reach.saturating_add(number.abs());
            total.constant = total.constant.saturating_add(sign * number);
            return Ok(());
        }
        let term = self.scalar(term, Sort::Number)?;
        total.reach = total.reach.saturating_add(self.reach(&term.sum));
        let (sum, defined) = total.open.get_or_insert_default();
        *sum = std::mem::take(sum) + term.sum * sign;
        defined.extend(Some(term.defined).filter(|&defined| defined != self.always()));
        Ok(())
    }

    #[inline]
    pub fn finish(&mut self, total: Total) -> Tried<Item> {
        exact(total.reach)?;
        let Some((sum, defined)) = total.open else { return Ok(Datum::Number(total.constant)) };
        Ok(Scalar { defined: self.circuit.all(defined), ..self.number((sum + total.constant).simplified()) }.into())
    }

    /// Multiplies or divides numbers. The caller refuses a constant divisor of 0.
    pub fn factor(&mut self, factor: Factor, left: &Item, right: &Item) -> Tried<Item> {
        if let (&Datum::Number(left), &Datum::Number(right)) = (left, right) {
            return Ok(Datum::Number(match factor {
                Factor::Times => exact(left.saturating_mul(right).saturating_abs()).map(|()| left * right)?,
                Factor::Over => left / right,
                Factor::Modulo => left % right,
            }));
        }
        let (is_open, left, mut right) =
            (right.is_open(), self.scalar(left, Sort::Number)?, self.scalar(right, Sort::Number)?);
        if factor != Factor::Times {
            let nonzero = self.circuit.compare(&ne(right.sum.clone(), 0));
            right.sum = self.circuit.choose(nonzero, right.sum, 1.into());
            right.defined = self.circuit.both(right.defined, nonzero);
        }
        // A model checks a division by multiplying back, so an unknown divisor needs the room of a product.
        if factor == Factor::Times || is_open {
            exact(self.reach(&left.sum).saturating_mul(self.reach(&right.sum)))?;
        }
        let sum = match factor {
            Factor::Times => self.circuit.product(left.sum, right.sum),
            Factor::Over => self.circuit.quotient(left.sum, right.sum),
            Factor::Modulo => self.circuit.remainder(left.sum, right.sum),
        };
        Ok(Scalar { defined: self.circuit.both(left.defined, right.defined), ..self.number(sum) }.into())
    }

    pub fn abs(&mut self, number: &Item) -> Tried<Item> {
        number.expect(Sort::Number)?;
        if let Datum::Number(number) = number {
            return Ok(Datum::Number(number.abs()));
        }
        let number = self.scalar(number, Sort::Number)?;
        Ok(Scalar { sum: self.circuit.abs(number.sum), ..number }.into())
    }

    pub fn pow(&mut self, base: &Item, exponent: &Item) -> Tried<Item> {
        base.expect(Sort::Number).and_then(|()| exponent.expect(Sort::Number))?;
        let Datum::Number(exponent) = *exponent else {
            return self.map_values(exponent, |this, exponent| this.pow(base, &Datum::of(exponent)));
        };
        if !(0..=MAX_EXPONENT).contains(&exponent) {
            return fail(format!("an exponent must lie in 0..{MAX_EXPONENT}, and this one can be {exponent}"));
        }
        match exponent {
            0 if base.is_open() => Ok(Scalar { defined: self.defined(base)?, ..self.number(1) }.into()),
            0 => Ok(Datum::Number(1)),
            1 => Ok(base.clone()),
            _ => {
                let root = self.pow(base, &Datum::Number(exponent / 2))?;
                let square = self.factor(Factor::Times, &root, &root)?;
                if exponent % 2 == 0 { Ok(square) } else { self.factor(Factor::Times, &square, base) }
            }
        }
    }

    /// Each truth value as 0 or 1, and each text as the number that it spells.
    pub fn int(&mut self, item: &Item) -> Tried<Item> {
        self.spend(1)?;
        let read = |value: &Output| match value {
            Output::Text(text) => number_in(text),
            _ => value.numbers().pop(),
        };
        match (item, Sort::of(item)) {
            (_, None) => item.members(&mut self.meter)?.map(|member| self.int(member)),
            (_, Some(Sort::Number)) => Ok(item.clone()),
            (Datum::Open(_), Some(Sort::Truth)) => {
                Ok(Scalar { sort: Sort::Number, ..self.scalar(item, Sort::Truth)? }.into())
            }
            (Datum::Open(_), _) => {
                self.map_values(item, |_, value| Ok(read(value).map_or(Datum::Undefined, Datum::Number)))
            }
            _ => Ok(Datum::Number(item.output().as_ref().and_then(read).ok_or_else(|| item.mismatch("digits"))?)),
        }
    }

    pub fn len(&mut self, list: &Item) -> Tried<Item> {
        match list {
            Datum::Range(..) => exact(list.size() as Value).map(|()| Datum::Number(list.size() as Value)),
            Datum::Open(Symbol::Scalar(text)) if text.sort == Sort::Text => {
                self.map_values(list, |_, text| Ok(Datum::Number(text.to_string().chars().count() as Value)))
            }
            Datum::Open(symbol) => {
                let present =
                    self.entries(list)?.into_iter().map(|(presence, _)| presence.unwrap_or(self.always())).collect();
                let defined = if let Symbol::Range(_) = symbol { self.defined(list)? } else { self.always() };
                Ok(Scalar { defined, ..self.count(present) }.into())
            }
            _ => Ok(Datum::Number(list.members(&mut self.meter)?.members.len() as Value)),
        }
    }

    /// How many of the literals hold.
    pub fn count(&mut self, lits: Vec<Lit>) -> Scalar {
        let sum: Expr = lits.into_iter().map(|lit| self.circuit.flag(lit)).sum();
        self.number(sum.simplified())
    }

    /// A number if it is there, and otherwise `neutral`.
    pub fn or_else(&mut self, presence: Presence, number: &Item, neutral: Value) -> Tried<Item> {
        let Some(present) = presence else { return Ok(number.clone()) };
        let Scalar { sum, defined, sort } = self.scalar(number, Sort::Number)?;
        let defined = !self.circuit.both(present, !defined);
        Ok(Scalar { sort, sum: self.circuit.choose(present, sum, neutral.into()), defined }.into())
    }
}
