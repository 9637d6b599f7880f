//! Operators, from the loosest to the tightest.

use super::{Parsed, Parser};
use crate::query::syntax::{Comparison, Factor, Kind, Node};

const COMPARISONS: [(&str, Comparison); 6] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::Unequal),
    ("<", Comparison::Less),
    ("<=", Comparison::AtMost),
    (">", Comparison::Greater),
    (">=", Comparison::AtLeast),
];

const FACTORS: [(&str, Factor); 3] = [("*", Factor::Times), ("/", Factor::Over), ("%", Factor::Modulo)];

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Node> {
        self.nested(|parser| {
            let start = parser.next;
            let first = parser.joined("or", Kind::Or, |parser| parser.joined("and", Kind::And, Self::negation))?;
            if !parser.eat("?") {
                return Ok(first);
            }
            let kind = parser.branches(first, ":")?;
            Ok(parser.node(start, kind))
        })
    }

    /// The two branches that follow a condition.
    pub(super) fn branches(&mut self, condition: Node, between: &str) -> Parsed<Kind> {
        let then = self.expression()?;
        self.expect(between)?;
        Ok(Kind::If(Box::new([condition, then, self.expression()?])))
    }

    fn operator<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        table.iter().find(|(sign, _)| self.eat(sign)).map(|&(_, meaning)| meaning)
    }

    fn joined(&mut self, word: &str, kind: fn(Vec<Node>) -> Kind, part: fn(&mut Self) -> Parsed<Node>) -> Parsed<Node> {
        let (start, first) = (self.next, part(self)?);
        if !self.sees(0, word) {
            return Ok(first);
        }
        let mut parts = vec![first];
        while self.eat(word) {
            parts.push(part(self)?);
        }
        Ok(self.node(start, kind(parts)))
    }

    fn negation(&mut self) -> Parsed<Node> {
        let start = self.next;
        if !self.eat("not") {
            return self.comparison();
        }
        let operand = self.nested(Self::negation)?;
        Ok(self.node(start, Kind::Not(Box::new(operand))))
    }

    fn comparison(&mut self) -> Parsed<Node> {
        let (start, left) = (self.next, self.range()?);
        let Some(comparison) = self.operator(&COMPARISONS) else { return Ok(left) };
        let sides = Box::new([left, self.range()?]);
        if self.operator(&COMPARISONS).is_some() {
            self.range()?;
            let error = self.source.error(self.span_from(start), "comparisons cannot be chained");
            return Err(error.help("write `a < b and b < c`"));
        }
        Ok(self.node(start, Kind::Compare(comparison, sides)))
    }

    fn range(&mut self) -> Parsed<Node> {
        let (start, first) = (self.next, self.terms()?);
        if !self.eat("..") {
            return Ok(first);
        }
        let ends = Box::new([first, self.terms()?]);
        Ok(self.node(start, Kind::Range(ends)))
    }

    fn terms(&mut self) -> Parsed<Node> {
        let (start, first) = (self.next, self.factors()?);
        if !self.sees(0, "+") && !self.sees(0, "-") {
            return Ok(first);
        }
        let mut terms = vec![(false, first)];
        while let Some(subtracted) = self.operator(&[("+", false), ("-", true)]) {
            terms.push((subtracted, self.factors()?));
        }
        Ok(self.node(start, Kind::Terms(terms)))
    }

    fn factors(&mut self) -> Parsed<Node> {
        let (start, first) = (self.next, self.unary()?);
        let mut rest = Vec::new();
        while let Some(factor) = self.operator(&FACTORS) {
            rest.push((factor, self.unary()?));
        }
        Ok(if rest.is_empty() { first } else { self.node(start, Kind::Factors(Box::new(first), rest)) })
    }

    fn unary(&mut self) -> Parsed<Node> {
        let start = self.next;
        self.eat("+");
        let signs: [(_, fn(_) -> _); 2] = [("-", Kind::Negate), ("!", Kind::Not)];
        if let Some(kind) = self.operator(&signs) {
            let operand = self.nested(Self::unary)?;
            return Ok(self.node(start, kind(Box::new(operand))));
        }
        let (operand, indices) = (self.operand()?, self.indices()?);
        Ok(if indices.is_empty() { operand } else { self.node(start, Kind::Index(Box::new(operand), indices)) })
    }

    /// Any indices that come next, written `[i, j]` or `[i][j]`.
    pub(super) fn indices(&mut self) -> Parsed<Vec<Node>> {
        let mut indices = Vec::new();
        while self.eat("[") {
            indices.extend(self.separated(Self::expression)?);
            self.expect("]")?;
        }
        Ok(indices)
    }
}
