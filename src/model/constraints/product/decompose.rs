//! A guarded equation for each value of one factor, or long multiplication.

use super::Product;
use crate::model::decompose::{Decompose, Primitives, Use, literals};
use crate::model::{Domain, Expr, Halt, IntVar, Model, Unit, eq};

/// A product is stated value by value while its factors have at most this many pairs of values.
const MOST_FACTOR_PAIRS: u64 = 4096;

impl Decompose for Product {
    fn decompose(&self, out: &mut dyn Primitives) -> Result<(), Halt> {
        let Self { left, right, result } = *self;
        let (narrow, wide) =
            if out.domain(left).size() <= out.domain(right).size() { (left, right) } else { (right, left) };
        let (few, many) = (out.domain(narrow).clone(), out.domain(wide).clone());
        let pairs = if narrow == wide { few.size() } else { few.size().saturating_mul(many.size()) };
        if few.size() <= 4 || pairs <= MOST_FACTOR_PAIRS {
            return few.values().try_for_each(|value| {
                let multiple = if narrow == wide { Expr::from(value * value) } else { value * wide };
                out.linear(&eq(result, multiple).when(narrow.is(value)))
            });
        }
        // Long multiplication: each binary digit of the narrow factor selects a copy of the wide one.
        let (mut digits, mut total) = (Expr::from(few.min()), few.min() * wide);
        for place in 0..=few.max().abs_diff(few.min()).ilog2() {
            let digit = out.helper((0..=1).into())?;
            let copy = out.helper((many.min().min(0)..=many.max().max(0)).into())?;
            out.linear(&eq(copy, wide).when(digit.is(1)))?;
            out.linear(&eq(copy, 0).when(digit.is(0)))?;
            digits = digits + (1 << place) * digit;
            total = total + (1 << place) * copy;
        }
        out.linear(&eq(narrow, digits))?;
        out.linear(&eq(result, total))
    }

    fn uses(&self, _: &[Domain], note: &mut dyn FnMut(IntVar, Use)) {
        self.vars().into_iter().for_each(|var| note(var, Use::Value));
    }

    fn encoded_size(&self, model: &Model) -> u64 {
        literals(model, self.vars())
    }
}
