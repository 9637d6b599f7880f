//! Operators, from the loosest to the tightest.

use super::{Parsed, Parser};
use crate::query::limits::MAX_VALUE;
use crate::query::syntax::{Comparison, Connective, Factor, Kind, Node, Subscript};

/// The loosest first. The signs bind as in C#, and the words as in logic: `and` is `&`, and `or` is `||`.
const CONNECTIVES: [(&str, Connective); 6] = [
    (IMPLIES, Connective::Or),
    ("or", Connective::Or),
    ("&&", Connective::And),
    ("|", Connective::Or),
    ("xor", Connective::Xor),
    ("and", Connective::And),
];

const IMPLIES: &str = "implies";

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
            let (start, first) = (parser.next, parser.connected(0)?);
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

    /// Conditions that are joined by connectives from the `loosest` on, by precedence climbing.
    fn connected(&mut self, loosest: usize) -> Parsed<Node> {
        let (start, mut left) = (self.next, self.negation()?);
        while let Some(level) = (loosest..CONNECTIVES.len()).find(|&level| self.sees(0, CONNECTIVES[level].0)) {
            let ((word, connective), mut parts) = (CONNECTIVES[level], Vec::new());
            while self.eat(word) {
                parts.push(if word == IMPLIES { left.negated() } else { left });
                left = self.connected(level + 1)?;
            }
            parts.push(left);
            left = self.node(start, Kind::Connect(connective, parts));
        }
        Ok(left)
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
        let is_denied = self.eat_all(&["not", "in"]);
        let comparison = if is_denied || self.eat("in") {
            None
        } else {
            let Some(comparison) = self.operator(&COMPARISONS) else { return Ok(left) };
            Some(comparison)
        };
        let sides = Box::new([left, self.range()?]);
        if self.operator(&COMPARISONS).is_some() {
            self.range()?;
            let error = self.source.error(self.span_from(start), "comparisons cannot be chained");
            return Err(error.help("write `a < b and b < c`"));
        }
        let kind = if let Some(comparison) = comparison { Kind::Compare(comparison, sides) } else { Kind::In(sides) };
        let node = self.node(start, kind);
        Ok(if is_denied { node.negated() } else { node })
    }

    fn range(&mut self) -> Parsed<Node> {
        let (start, first) = (self.next, self.terms()?);
        // A slice may leave out its end.
        if self.sees(1, ",") || self.sees(1, "]") || !self.eat("..") {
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
        let (start, was_real) = (self.next, std::mem::take(&mut self.seen.is_real));
        let (first, mut rest) = (self.unary()?, Vec::new());
        while let Some(factor) = self.operator(&FACTORS) {
            rest.push((factor, self.unary()?));
            if factor == Factor::Over && self.seen.is_real {
                let error = self.source.error(self.span_from(start), "after `Math.Pow`, C# divides with fractions");
                return Err(error.help("multiply the other side instead, or write `(int)Math.Pow(…)` to drop them"));
            }
        }
        self.seen.is_real |= was_real;
        Ok(if rest.is_empty() { first } else { self.node(start, Kind::Factors(Box::new(first), rest)) })
    }

    /// A number, or its opposite.
    pub(super) fn signed(is_negated: bool, operand: Node) -> Kind {
        let zero = Node { kind: Kind::Number(0), span: operand.span.clone() };
        Kind::Terms(vec![(false, zero), (is_negated, operand)])
    }

    pub(super) fn unary(&mut self) -> Parsed<Node> {
        let start = self.next;
        self.eat("+");
        let kind = if self.eat("-") {
            Self::signed(true, self.nested(Self::unary)?)
        } else if self.eat("!") {
            Kind::Not(Box::new(self.nested(Self::unary)?))
        } else if let Some(cast) = self.cast()? {
            cast
        } else {
            return self.postfix(start);
        };
        Ok(self.node(start, kind))
    }

    /// An operand, with the indices and methods that follow it.
    fn postfix(&mut self, start: usize) -> Parsed<Node> {
        let (outer, depth) = (std::mem::take(&mut self.seen), self.depth);
        let mut node = self.operand()?;
        loop {
            let kind = if self.eat(".") {
                self.descend()?;
                self.method(node)?
            } else if self.sees(0, "[") {
                Kind::Index(Box::new(node), self.subscripts()?)
            } else {
                self.seen.include(outer);
                self.depth = depth;
                return Ok(node);
            };
            node = self.node(start, kind);
        }
    }

    /// The indices that come next, written `[i, j]` or `[i][j]`.
    fn subscripts(&mut self) -> Parsed<Vec<Subscript>> {
        let mut subscripts = Vec::new();
        while self.eat("[") {
            let nodes = self.separated(Self::subscript)?;
            let last = nodes.len() - 1;
            subscripts
                .extend(nodes.into_iter().enumerate().map(|(place, node)| Subscript { node, closes: place == last }));
            self.expect("]")?;
        }
        Ok(subscripts)
    }

    fn subscript(&mut self) -> Parsed<Node> {
        let start = self.next;
        let first = if self.sees(0, "..") { None } else { Some(self.expression()?) };
        let first = match (first, self.eat("..")) {
            (Some(index), false) => return Ok(index),
            (first, _) => first.unwrap_or_else(|| self.node(start, Kind::Number(-MAX_VALUE))),
        };
        let is_open = self.sees(0, ",") || self.sees(0, "]");
        let last = if is_open { self.node(start, Kind::Number(MAX_VALUE)) } else { self.expression()? };
        Ok(self.node(start, Kind::Range(Box::new([first, last]))))
    }
}

impl Node {
    pub(super) fn negated(self) -> Self {
        Self { span: self.span.clone(), kind: Kind::Not(Box::new(self)) }
    }
}
