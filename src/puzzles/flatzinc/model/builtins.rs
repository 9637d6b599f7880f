//! The built-in predicates on numbers and truth values.

use itertools::Itertools;

use super::{Builder, Form, Image};
use crate::model::{Domain, Expr, Linear, Lit, Value, eq, ge, le, lt, ne};
use crate::puzzles::flatzinc::predicate::{Comparison, Op};
use crate::puzzles::flatzinc::program::{Constraint, Kind, Term, Var};

const OVERFLOW: &str = "may pass the limit of ±2^61; give its variables tighter bounds";
/// Past this, every power but those of -1, 0 and 1 overflows.
const MAX_EXPONENT: Value = 64;
/// Up to this many values of a set, or of a gap in it, are named one by one.
const FEW: u64 = 8;

fn linear(comparison: Comparison, left: Expr, right: Expr) -> Linear {
    match comparison {
        Comparison::Eq => eq(left, right),
        Comparison::Ne => ne(left, right),
        Comparison::Le => le(left, right),
        Comparison::Lt => lt(left, right),
    }
}

impl Builder<'_> {
    pub fn compare(&mut self, comparison: Linear) -> Result<Lit, &'static str> {
        self.circuit.wires().bounds(&comparison.sum).ok_or(OVERFLOW)?;
        Ok(self.circuit.compare(&comparison))
    }

    fn bounded(&self, sum: Expr) -> Result<Expr, &'static str> {
        let sum = sum.simplified();
        self.circuit.wires().bounds(&sum).map(|_| sum).ok_or(OVERFLOW)
    }

    fn is_truth(&self, term: Term) -> bool {
        matches!(term, Term::Int(0 | 1))
            || self.program.kind(term) == Kind::Bool
            || term.var().is_some_and(|var| matches!(self.images[var], Image::Truth(_)))
    }

    /// Whether a constraint multiplies two truth values.
    pub fn is_conjunction(&self, constraint: &Constraint) -> bool {
        constraint.op == Op::Times && self.program.arguments(constraint).iter().all(|factor| self.is_truth(factor[0]))
    }

    /// The image of a variable that is the constraint's result or a side of its equation.
    pub fn solve_for(&mut self, var: Var, constraint: &Constraint) -> Result<Image, &'static str> {
        let (arguments, own) = (self.program.arguments(constraint), Term::Var(var));
        match constraint.op {
            op if constraint.result == own && op.is_relation() => {
                self.relation(op, &arguments).map(|form| Image::Truth(self.literal(form)))
            }
            op if constraint.result == own => self.function(op, &arguments),
            Op::Compare(comparison) => {
                let other = if arguments[0][0] == own { arguments[1][0] } else { arguments[0][0] };
                Ok(match (comparison, other) {
                    (Comparison::Eq, Term::Var(other)) => self.images[other].clone(),
                    (Comparison::Eq, _) => Image::Number(self.number(other)),
                    _ => Image::Truth(!self.truth(other)),
                })
            }
            _ => {
                let place = arguments[1].iter().position(|&term| term == own);
                let factor = place.and_then(|place| arguments[0][place].int()).unwrap_or(-1);
                self.images[var] = Image::Number(0.into());
                let rest = self.weighted_sum(&arguments) - self.number(arguments[2][0]);
                self.bounded(rest * -factor).map(Image::Number)
            }
        }
    }

    fn weighted_sum(&mut self, arguments: &[&[Term]]) -> Expr {
        let factors = arguments[0].iter().filter_map(|factor| factor.int());
        factors.zip(arguments[1]).map(|(factor, &term)| self.number(term) * factor).sum()
    }

    pub fn relation(&mut self, op: Op, arguments: &[&[Term]]) -> Result<Form, &'static str> {
        Ok(match op {
            Op::Compare(comparison) if arguments.iter().all(|side| self.is_truth(side[0])) => {
                let [left, right] = [0, 1].map(|side| self.truth(arguments[side][0]));
                match comparison {
                    Comparison::Eq => Form::Same(left, right),
                    Comparison::Ne => Form::Same(left, !right),
                    Comparison::Le => Form::Any(vec![!left, right]),
                    Comparison::Lt => Form::All(vec![!left, right]),
                }
            }
            Op::Compare(comparison) => {
                let [left, right] = [0, 1].map(|side| self.number(arguments[side][0]));
                Form::of(self.compare(linear(comparison, left, right))?)
            }
            Op::Linear(comparison) => {
                let (left, right) = (self.weighted_sum(arguments), self.number(arguments[2][0]));
                Form::of(self.compare(linear(comparison, left, right))?)
            }
            Op::All => Form::All(self.truths(&arguments.concat())),
            Op::Any => Form::Any(self.truths(&arguments.concat())),
            Op::Clause => {
                let mut lits = self.truths(arguments[0]);
                lits.extend(arguments[1].iter().map(|&term| !self.truth(term)));
                Form::Any(lits)
            }
            Op::Parity => {
                let mut odd = Form::Any(Vec::new());
                for lit in self.truths(arguments[0]) {
                    odd = Form::Same(self.literal(odd), !lit);
                }
                odd
            }
            Op::Member if let Term::Set(set) = arguments[1][0] => {
                self.within(arguments[0][0], &self.program.sets[set])?
            }
            _ => self.set_relation(op, arguments)?,
        })
    }

    /// Whether a number is in a constant set.
    pub fn within(&mut self, term: Term, set: &Domain) -> Result<Form, &'static str> {
        let number = self.number(term);
        let (low, high) = self.circuit.span(&number);
        let set = set.intersection(&(low..=high).into());
        if set.is_empty() || (!set.is_range() && set.size() <= FEW) {
            return set.values().map(|value| self.compare(eq(number.clone(), value))).try_collect().map(Form::Any);
        }
        let mut lits = vec![self.compare(ge(number.clone(), set.min()))?, self.compare(le(number.clone(), set.max()))?];
        let listed = (!set.is_range()).then(|| set.values()).into_iter().flatten();
        for (below, above) in listed.tuple_windows() {
            if below.abs_diff(above) > FEW {
                let sides = vec![self.compare(le(number.clone(), below))?, self.compare(ge(number.clone(), above))?];
                lits.push(self.circuit.any(sides));
            } else {
                for hole in below + 1..above {
                    lits.push(self.compare(ne(number.clone(), hole))?);
                }
            }
        }
        Ok(Form::All(lits))
    }

    /// The result of an operation. What it needs in order to have one is required.
    pub fn function(&mut self, op: Op, arguments: &[&[Term]]) -> Result<Image, &'static str> {
        let result = match op {
            Op::Element => return self.element(arguments[0][0], arguments[1]),
            Op::Card | Op::Combine(_) => return Ok(self.set_function(op, arguments)),
            Op::Times if arguments.iter().all(|factor| self.is_truth(factor[0])) => {
                let factors = self.truths(&arguments.concat());
                return Ok(Image::Truth(self.circuit.all(factors)));
            }
            _ => {
                let operands = self.numbers(&arguments.concat());
                self.arithmetic(op, operands)?
            }
        };
        self.bounded(result).map(Image::Number)
    }

    fn arithmetic(&mut self, op: Op, operands: Vec<Expr>) -> Result<Expr, &'static str> {
        let Some((left, right)) = operands.first().cloned().zip(operands.last().cloned()) else {
            self.require(Form::Any(Vec::new()));
            return Ok(0.into());
        };
        if matches!(op, Op::Div | Op::Mod) {
            let can_divide = self.compare(ne(right.clone(), 0))?;
            self.conditions.push(can_divide);
        }
        Ok(match op {
            Op::Plus => left + right,
            Op::Times => self.circuit.product(left, right),
            Op::Div => self.circuit.quotient(left, right),
            Op::Mod => self.circuit.remainder(left, right),
            Op::Pow => self.power(&left, &right)?,
            Op::Abs => self.circuit.abs(left),
            Op::Min => self.circuit.min(operands),
            Op::Max => self.circuit.max(operands),
            _ => unreachable!("{op:?} is no arithmetic"),
        })
    }

    /// Chooses among the powers that the exponent's bounds allow.
    fn power(&mut self, base: &Expr, exponent: &Expr) -> Result<Expr, &'static str> {
        let (low, high) = self.circuit.span(exponent);
        if low < -MAX_EXPONENT || high > MAX_EXPONENT {
            return Err("has an exponent that may pass the limit of ±64; give it tighter bounds");
        }
        let [is_one, is_minus_one] = [1, -1].map(|unit| self.circuit.compare(&eq(base.clone(), unit)));
        let (mut options, mut power) = (Vec::new(), Expr::from(1));
        for negative in low..0.min(high + 1) {
            let sign = if negative % 2 == 0 { 1 } else { -1 };
            options.push(self.circuit.flag(is_one) + self.circuit.flag(is_minus_one) * sign);
        }
        for exponent in 0..=high {
            if exponent > 0 {
                let product = self.circuit.product(power, base.clone());
                power = self.bounded(product)?;
            }
            options.extend((exponent >= low).then(|| power.clone()));
        }
        let has_value = vec![self.compare(ge(exponent.clone(), 0))?, self.compare(ne(base.clone(), 0))?];
        self.require(Form::Any(has_value));
        Ok(self.circuit.element(exponent.clone() - low, options))
    }

    /// Only the items that the index can reach are taken, since one large array often serves many constraints.
    fn element(&mut self, index: Term, items: &[Term]) -> Result<Image, &'static str> {
        let is_in_range = self.within(index, &(1..=items.len() as Value).into())?;
        self.require(is_in_range);
        let index = self.number(index);
        let (low, high) = self.circuit.span(&index);
        let first = low.clamp(1, items.len() as Value);
        let reached = &items[first as usize - 1..high.clamp(first, items.len() as Value) as usize];
        if self.program.kind(reached[0]) == Kind::Set {
            return Ok(self.set_element(&(index - first), reached));
        }
        let options = self.numbers(reached);
        Ok(Image::Number(self.circuit.element(index - first, options)))
    }
}
