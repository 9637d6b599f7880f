//! The methods of C#'s lists, each as the expression that a query would have for it.

use std::sync::Arc;

use super::{Parsed, Parser};
use crate::query::builtin::{Builtin, Collector, Shape};
use crate::query::lexer::Class;
use crate::query::syntax::{Comparison, Kind, Loop, Node, Pattern};

const METHODS: &str =
    "Where, Select, Except, Concat, Distinct, Contains, All, Any, Count, Sum, Min, Max, Length, ToArray and ToList";

impl Parser<'_> {
    /// What follows the dot after a list.
    pub(super) fn method(&mut self, list: Node) -> Parsed<Kind> {
        let (start, name) = (self.next, self.take().text);
        self.is_csharp = true;
        let is_call = self.eat("(");
        let is_empty = self.sees(0, ")");
        let kind = match (name, is_call, is_empty) {
            ("Length" | "Count", false, _) => return Ok(Kind::Apply(Builtin::Len, vec![list])),
            ("Count", true, true) => Kind::Apply(Builtin::Len, vec![list]),
            ("Any", true, true) => {
                let sides = [Kind::Apply(Builtin::Len, vec![list]), Kind::Number(0)].map(|side| self.node(start, side));
                Kind::Compare(Comparison::Greater, Box::new(sides))
            }
            ("ToArray" | "ToList", true, true) => Kind::Apply(Builtin::Shape(Shape::Array), vec![list]),
            ("Distinct", true, true) => {
                let (each, member) = self.each(list, start);
                self.seen.is_sequence = false;
                Kind::list(Collector::Set, vec![member], vec![each])
            }
            ("Contains", true, false) => Kind::In(Box::new([self.expression()?, list])),
            ("Concat", true, false) => {
                self.seen.is_sequence = true;
                Kind::Terms(vec![(false, list), (false, self.expression()?)])
            }
            ("Except", true, false) => {
                let (others, (each, member)) = (self.expression()?, self.each(list, start));
                let is_among = self.node(start, Kind::In(Box::new([self.last_member(start), others])));
                self.seen.is_sequence = false;
                Kind::list(Collector::Set, vec![member], vec![each, Loop::If(is_among.negated())])
            }
            ("Where", true, false) => {
                let (each, member, condition) = self.lambda(list)?;
                Kind::list(Collector::List, vec![member], vec![each, Loop::If(condition)])
            }
            ("Select", true, false) => {
                let (each, _, value) = self.lambda(list)?;
                self.seen.is_sequence = true;
                Kind::list(Collector::List, vec![value], vec![each])
            }
            (_, true, _) if let Some(collector) = collector_of(name) => match is_empty {
                true => Kind::gather(collector, vec![list], Vec::new()),
                false => self.lambda(list).map(|(each, _, value)| Kind::gather(collector, vec![value], vec![each]))?,
            },
            _ => return Err(self.refuse(name, &format!(".{name}"), &format!("a list has {METHODS}"))),
        };
        self.expect(")").map(|()| kind)
    }

    /// A loop over a list, and its member.
    fn each(&mut self, list: Node, start: usize) -> (Loop, Node) {
        (Loop::For(Pattern::Name(self.scope.add("")), Arc::new(list)), self.last_member(start))
    }

    fn last_member(&self, start: usize) -> Node {
        self.node(start, Kind::Name(self.scope.names.len() - 1))
    }

    /// Reads `x => value`. Gives a loop over the list, its member, and the value.
    fn lambda(&mut self, list: Node) -> Parsed<(Loop, Node, Node)> {
        let (start, is_bracketed) = (self.next, self.sees(2, ")") && self.eat("("));
        if self.peek().class != Class::Name || !self.sees(1 + usize::from(is_bracketed), "=>") {
            return Err(self.expected("a lambda of one name, such as `x => x != a`"));
        }
        let name = self.take().text;
        self.next += 1 + usize::from(is_bracketed);
        let slot = self.scope.add(name);
        let member = self.last_member(start);
        self.scope.locals.push(slot);
        let value = self.expression()?;
        self.scope.locals.pop();
        Ok((Loop::For(Pattern::Name(slot), Arc::new(list)), member, value))
    }
}

fn collector_of(method: &str) -> Option<Collector> {
    let names = ["All", "Any", "Count", "Sum", "Min", "Max"];
    let collectors = [Collector::All, Collector::Any, Collector::Count, Collector::Sum, Collector::Min, Collector::Max];
    names.iter().position(|&name| name == method).map(|place| collectors[place])
}
