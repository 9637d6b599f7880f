//! Writing out arithmetic, comparisons and logic.

use std::rc::Rc;

use super::expander::{Expanded, Expander, length};
use super::item::{Item, Number, Truth};
use crate::lower::Circuit;
use crate::model::{Expr, Value, eq, ge, gt, le, lt, ne};
use crate::query::syntax::{Comparison, Factor, Kind, Node, Span};

impl Expander<'_> {
    pub fn item(&mut self, node: &Node) -> Expanded<Item> {
        let span = &node.span;
        let item = match &node.kind {
            Kind::Number(value) => self.exact(value.abs(), span).map(|()| Item::Number(self.constant(*value))),
            Kind::Truth(holds) => Ok(Item::Truth(Truth { holds: self.circuit.known(*holds), is_constant: true })),
            Kind::Name(slot) => Ok(self.slots[*slot].clone()),
            Kind::Missing => unreachable!("every param has been given a value"),
            Kind::Index(list, indices) => self.index(list, indices, span),
            Kind::Negate(operand) => self.number(operand).map(|number| Item::Number(negated(number))),
            Kind::Abs(operand) => self.abs(operand),
            Kind::Len(list) => self.len(list),
            Kind::Terms(terms) => self.terms(terms, span),
            Kind::Factors(first, rest) => self.factors(first, rest),
            Kind::Range(ends) => self.range(ends, false, span),
            Kind::Run(ends) => self.range(ends, true, span),
            Kind::Compare(comparison, sides) => self.compare(*comparison, sides),
            Kind::Not(operand) => self.truth(operand).map(|truth| Item::Truth(Truth { holds: !truth.holds, ..truth })),
            Kind::And(parts) => self.connect(parts, true),
            Kind::Or(parts) => self.connect(parts, false),
            Kind::If(parts) => self.branch(parts, span),
            Kind::Gather(collector, items) => self.gather(*collector, items, span),
        }?;
        self.spend(item.steps(), span)?;
        Ok(item)
    }

    fn abs(&mut self, operand: &Node) -> Expanded<Item> {
        let number = self.number(operand)?;
        Ok(Item::Number(Number { sum: self.circuit.abs(number.sum), ..number }))
    }

    fn len(&mut self, list: &Node) -> Expanded<Item> {
        let members = match self.item(list)? {
            Item::List(list) => list.members.len() as Value,
            other => self.as_range(&other, "a list", &list.span).map(|(first, last)| length(first, last) as Value)?,
        };
        self.exact(members, &list.span)?;
        Ok(Item::Number(self.constant(members)))
    }

    fn terms(&mut self, terms: &[(bool, Node)], span: &Span) -> Expanded<Item> {
        let signed = terms.iter().map(|(subtracted, term)| {
            self.number(term).map(|number| if *subtracted { negated(number) } else { number })
        });
        let numbers = signed.collect::<Expanded<_>>()?;
        self.total(numbers, span).map(Item::Number)
    }

    pub fn total(&mut self, numbers: Vec<Number>, span: &Span) -> Expanded<Number> {
        self.exact(numbers.iter().map(|number| self.reach(&number.sum)).fold(0, Value::saturating_add), span)?;
        let is_constant = numbers.iter().all(|number| number.is_constant);
        let always = self.circuit.known(true);
        let defined =
            self.circuit.all(numbers.iter().map(|number| number.defined).filter(|&lit| lit != always).collect());
        Ok(Number {
            sum: numbers.into_iter().map(|number| number.sum).sum::<Expr>().simplified(),
            defined,
            is_constant,
        })
    }

    fn factors(&mut self, first: &Node, rest: &[(Factor, Node)]) -> Expanded<Item> {
        let mut left = self.number(first)?;
        for (factor, node) in rest {
            let (mut right, span) = (self.number(node)?, first.span.start..node.span.end);
            let op: fn(&mut Circuit, Expr, Expr) -> Expr = match factor {
                Factor::Times => Circuit::product,
                Factor::Over => Circuit::quotient,
                Factor::Modulo => Circuit::remainder,
            };
            if *factor != Factor::Times {
                right = self.divisor(right, &node.span)?;
            }
            // A model checks a division by multiplying back, so an unknown divisor needs the room of a product.
            if *factor == Factor::Times || !right.is_constant {
                self.exact(self.reach(&left.sum).saturating_mul(self.reach(&right.sum)), &span)?;
            }
            self.spend(left.sum.terms().len() as u64, &span)?;
            left = Number {
                sum: op(&mut self.circuit, left.sum, right.sum),
                defined: self.circuit.both(left.defined, right.defined),
                is_constant: left.is_constant && right.is_constant,
            };
        }
        Ok(Item::Number(left))
    }

    /// The same number, but undefined in place of 0.
    fn divisor(&mut self, number: Number, span: &Span) -> Expanded<Number> {
        if number.constant() == Some(0) {
            return Err(self.error(span, "this divisor is 0").help("skip that case with `if`"));
        }
        let nonzero = self.circuit.compare(&ne(number.sum.clone(), 0));
        let sum = self.circuit.choose(nonzero, number.sum, 1.into());
        Ok(Number { sum, defined: self.circuit.both(number.defined, nonzero), ..number })
    }

    fn range(&mut self, [first, second]: &[Node; 2], is_count: bool, span: &Span) -> Expanded<Item> {
        let (first, mut last) = (self.number(first)?, self.number(second)?);
        if is_count {
            last = self.total(vec![first.clone(), last, self.constant(-1)], span)?;
        }
        Ok(Item::Range(Rc::new([first, last])))
    }

    fn compare(&mut self, comparison: Comparison, [left, right]: &[Node; 2]) -> Expanded<Item> {
        let (left, right) = match (self.item(left)?, self.item(right)?, comparison) {
            (Item::Truth(first), Item::Truth(second), Comparison::Equal | Comparison::Unequal) => {
                let same = self.circuit.choose_truth(first.holds, second.holds, !second.holds);
                let holds = if comparison == Comparison::Equal { same } else { !same };
                return Ok(Item::Truth(Truth { holds, is_constant: first.is_constant && second.is_constant }));
            }
            (first, second, _) => (self.as_number(first, &left.span)?, self.as_number(second, &right.span)?),
        };
        Ok(Item::Truth(self.relate(comparison, left, right)))
    }

    pub fn relate(&mut self, comparison: Comparison, left: Number, right: Number) -> Truth {
        let relation: fn(Expr, Expr) -> _ = match comparison {
            Comparison::Equal => eq,
            Comparison::Unequal => ne,
            Comparison::Less => lt,
            Comparison::AtMost => le,
            Comparison::Greater => gt,
            Comparison::AtLeast => ge,
        };
        let defined = self.circuit.both(left.defined, right.defined);
        let holds = self.circuit.compare(&relation(left.sum, right.sum));
        Truth { holds: self.circuit.both(defined, holds), is_constant: left.is_constant && right.is_constant }
    }

    fn connect(&mut self, parts: &[Node], is_and: bool) -> Expanded<Item> {
        let parts = parts.iter().map(|part| self.truth(part)).collect::<Expanded<Vec<_>>>()?;
        let lits = parts.iter().map(|part| part.holds).collect();
        let holds = if is_and { self.circuit.all(lits) } else { self.circuit.any(lits) };
        Ok(Item::Truth(Truth { holds, is_constant: parts.iter().all(|part| part.is_constant) }))
    }

    fn branch(&mut self, [condition, then, otherwise]: &[Node; 3], span: &Span) -> Expanded<Item> {
        let Truth { holds, is_constant } = self.truth(condition)?;
        if is_constant {
            return self.item(if holds == self.circuit.known(true) { then } else { otherwise });
        }
        match self.item(then)? {
            Item::Truth(then) => {
                let otherwise = self.truth(otherwise)?;
                Ok(Item::Truth(Truth {
                    holds: self.circuit.choose_truth(holds, then.holds, otherwise.holds),
                    is_constant,
                }))
            }
            other => {
                let (then, otherwise) = (self.as_number(other, &then.span)?, self.number(otherwise)?);
                let defined = self.circuit.choose_truth(holds, then.defined, otherwise.defined);
                let sum = self.circuit.choose(holds, then.sum, otherwise.sum);
                self.exact(self.reach(&sum), span)?;
                Ok(Item::Number(Number { sum, defined, is_constant }))
            }
        }
    }
}

fn negated(number: Number) -> Number {
    Number { sum: -number.sum, ..number }
}
