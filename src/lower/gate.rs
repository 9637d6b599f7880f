//! The operations of a circuit.

use itertools::Itertools;

use super::comparison::{decided, span};
use crate::model::{Expr, IntVar, Lit, Model, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// The one sum, as it is.
    Sum,
    /// 1 if all the literals hold, and otherwise 0.
    All,
    /// 1 if no two of the sums are equal, and otherwise 0.
    Distinct,
    /// The first sum if the one literal holds, and otherwise the second.
    If,
    Product,
    /// Its divisor is never 0 in a solution.
    Quotient,
    /// Its divisor is never 0 in a solution.
    Remainder,
    Abs,
    Min,
    Max,
    /// The first sum chooses among the rest, from 0. It is never out of range in a solution.
    Element,
    /// 1 if the circuit's global constraint of this number holds, and otherwise 0.
    Global(u32),
}

/// An operation on simplified sums and literals.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Gate {
    pub op: Op,
    pub sums: Vec<Expr>,
    pub lits: Vec<Lit>,
}

impl Gate {
    pub fn new(op: Op, sums: impl IntoIterator<Item = Expr>) -> Self {
        Self { op, sums: sums.into_iter().map(Expr::simplified).collect(), lits: Vec::new() }
    }

    pub fn all(lits: Vec<Lit>) -> Self {
        Self { op: Op::All, sums: Vec::new(), lits }
    }

    /// The same gate with its operands sorted. All-different is also blind to a common shift and to a change of sign.
    pub fn canonical(self) -> Self {
        let sorted = |sign: Value| {
            let sums = self.sums.iter().map(|sum| sum.clone() * sign);
            let mut sums = sums
                .sorted_by_key(|sum| (vars_of(sum).collect_vec(), sum.terms().to_vec(), sum.constant()))
                .collect_vec();
            let shift = sums.first().filter(|_| self.op == Op::Distinct).map_or(0, Expr::constant);
            sums.iter_mut().for_each(|sum| *sum = sum.clone() - shift);
            sums
        };
        let sums = sorted(1);
        let starts_negative = sums.iter().flat_map(Expr::terms).next().is_some_and(|&(factor, _)| factor < 0);
        Self::new(self.op, if self.op == Op::Distinct && starts_negative { sorted(-1) } else { sums })
    }

    /// The variables that it reads, with any repeats.
    pub fn inputs(&self) -> impl Iterator<Item = IntVar> {
        self.sums.iter().flat_map(vars_of).chain(self.lits.iter().map(|lit| lit.var))
    }

    /// The result, or `None` for operands that no solution has.
    pub fn value(&self, assignment: &[Value]) -> Option<Value> {
        let operand = |place: usize| self.sums[place].value(assignment);
        let mut operands = self.sums.iter().map(|sum| sum.value(assignment));
        match self.op {
            Op::Sum => Some(operand(0)),
            Op::All => Some(self.lits.iter().all(|lit| lit.holds(assignment)).into()),
            Op::Distinct => Some(operands.all_unique().into()),
            Op::If => Some(operand(usize::from(!self.lits[0].holds(assignment)))),
            Op::Product => operand(0).checked_mul(operand(1)),
            Op::Quotient => operand(0).checked_div(operand(1)),
            Op::Remainder => operand(0).checked_rem(operand(1)),
            Op::Abs => Some(operand(0).abs()),
            Op::Global(_) => unreachable!("no table is made of a global constraint"),
            Op::Min => operands.min(),
            Op::Max => operands.max(),
            Op::Element => self.sums[1..].get(usize::try_from(operand(0)).ok()?).map(|sum| sum.value(assignment)),
        }
    }

    /// Bounds on the result, which saturate where it could overflow.
    pub fn bounds(&self, model: &Model) -> (Value, Value) {
        let operands = self.sums.iter().map(|sum| span(model, sum)).collect_vec();
        let hull = |spans: &[(Value, Value)]| extremes(spans.iter().flat_map(|&(low, high)| [low, high]));
        match (self.op, &operands[..]) {
            (Op::All | Op::Distinct | Op::Global(_), _) => (0, 1),
            (Op::Sum | Op::If, _) => hull(&operands),
            (Op::Element, _) => hull(&operands[1..]),
            (Op::Min, _) => (hull(&operands).0, extremes(operands.iter().map(|span| span.1)).0),
            (Op::Max, _) => (extremes(operands.iter().map(|span| span.0)).1, hull(&operands).1),
            (Op::Abs, &[(low, high)]) => (low.max(-high).max(0), high.max(-low)),
            (Op::Product, &[(a, b), (c, d)]) => {
                let (low, high) = extremes([(a, c), (a, d), (b, c), (b, d)].map(|(x, y)| x.saturating_mul(y)));
                (if self.sums[0] == self.sums[1] { low.max(0) } else { low }, high)
            }
            (Op::Quotient, &[(a, b), (c, d)]) => {
                let divisors = [c, -1, 1, d].into_iter().filter(|divisor| *divisor != 0 && (c..=d).contains(divisor));
                extremes(divisors.flat_map(|divisor| [a / divisor, b / divisor]))
            }
            (Op::Remainder, &[(a, b), (c, d)]) => {
                let most = (d.max(-c) - 1).max(0);
                (a.clamp(-most, 0), b.clamp(0, most))
            }
            _ => unreachable!("a gate has as many operands as its operation takes"),
        }
    }

    /// The result as a plain sum, where constants or bounds make it one.
    pub fn folded(&self, model: &Model) -> Option<Expr> {
        let constant = |place: usize| self.sums[place].terms().is_empty().then(|| self.sums[place].constant());
        let operand = |place: usize| self.sums[place].clone();
        if self.inputs().next().is_none() && self.op != Op::Product {
            return Some(self.value(&[]).unwrap_or(0).into());
        }
        match self.op {
            Op::Sum => Some(operand(0)),
            Op::If if self.sums[0] == self.sums[1] => Some(operand(0)),
            Op::If => decided(model, self.lits[0]).map(|holds| operand(usize::from(!holds))),
            Op::Product => constant(0).map(|by| operand(1) * by).or_else(|| constant(1).map(|by| operand(0) * by)),
            Op::Quotient => constant(1).filter(|by| by.abs() <= 1).map(|by| operand(0) * by),
            Op::Remainder => constant(1).filter(|by| by.abs() <= 1).map(|_| 0.into()),
            Op::Abs => match span(model, &self.sums[0]) {
                (0.., _) => Some(operand(0)),
                (_, ..=0) => Some(-operand(0)),
                _ => None,
            },
            Op::Min | Op::Max => self.sums.iter().all_equal().then(|| operand(0)),
            Op::Element => constant(0).map(|index| operand(index.clamp(0, self.sums.len() as Value - 2) as usize + 1)),
            Op::Distinct => (self.sums.len() < 2).then(|| 1.into()),
            Op::All | Op::Global(_) => None,
        }
    }
}

pub fn vars_of(sum: &Expr) -> impl Iterator<Item = IntVar> {
    sum.terms().iter().map(|&(_, var)| var)
}

fn extremes(values: impl IntoIterator<Item = Value>) -> (Value, Value) {
    values.into_iter().minmax().into_option().unwrap_or_default()
}
