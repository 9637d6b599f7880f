//! What operators work on: numbers, names, calls, lists and their loops.

use super::{Parsed, Parser};
use crate::query::lexer::{Class, Token};
use crate::query::syntax::{Collector, Items, Kind, Loop, Node};

const COLLECTORS: [(&str, Collector); 7] = [
    ("sum", Collector::Sum),
    ("min", Collector::Min),
    ("max", Collector::Max),
    ("all", Collector::All),
    ("any", Collector::Any),
    ("count", Collector::Count),
    ("distinct", Collector::Distinct),
];

impl Parser<'_> {
    pub(super) fn operand(&mut self) -> Parsed<Node> {
        let start = self.next;
        let kind = if let Class::Number(value) = self.peek().class {
            self.take();
            Kind::Number(value)
        } else if self.eat("true") {
            Kind::Truth(true)
        } else if self.eat("false") {
            Kind::Truth(false)
        } else if self.eat("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            inner.kind
        } else if self.eat("[") {
            self.gather(Collector::List, "]")?
        } else if self.eat("{") || self.eat_all(&["new", "[", "]", "{"]) || self.eat_all(&["new", "int", "[", "]", "{"])
        {
            self.gather(Collector::Set, "}")?
        } else if self.eat("if") {
            let condition = self.expression()?;
            self.expect("then")?;
            self.branches(condition, "else")?
        } else if self.eat_all(&["Enumerable", ".", "Range", "("]) {
            Kind::Run(self.arguments(start, "`Enumerable.Range` takes a start and a count")?)
        } else if self.peek().class != Class::Name {
            return Err(self.expected("a value"));
        } else if self.eat_all(&["Math", "."]) || self.sees(1, "(") {
            self.call()?
        } else {
            self.reference()?
        };
        Ok(self.node(start, kind))
    }

    fn reference(&mut self) -> Parsed<Kind> {
        let name = self.take().text;
        self.scope.find(name).map(Kind::Name).ok_or_else(|| {
            let error = self.source.error_on(name, format!("`{name}` is not declared"));
            let error = error.help("declare it first, with `from`, `let`, `param` or `for`");
            let declares = |pair: &[Token]| {
                matches!(pair[0].class, Class::Fixed("from" | "join" | "let" | "param")) && pair[1].text == name
            };
            let is_declared_later = self.tokens[self.next..].windows(2).any(declares);
            if is_declared_later { error } else { error.suggest(name, self.scope.visible()) }
        })
    }

    fn call(&mut self) -> Parsed<Kind> {
        let (start, name) = (self.next, self.name()?);
        self.expect("(")?;
        let function = name.to_ascii_lowercase();
        if let Some(&(_, collector)) = COLLECTORS.iter().find(|(known, _)| *known == function) {
            return self.gather(collector, ")");
        }
        let kind = match &*function {
            "abs" => Kind::Abs,
            "len" => Kind::Len,
            _ if self.scope.find(name).is_some() => {
                let error = self.source.error_on(name, format!("`{name}` is not a function"));
                return Err(error.help(format!("write `{name}[…]` for an index, or `{name} * (…)` for a product")));
            }
            "alldifferent" | "all_different" | "alldiff" | "unique" => {
                let error = self.source.error_on(name, format!("there is no function `{name}`"));
                return Err(error.help("did you mean `distinct`?"));
            }
            _ => {
                let known = [&["abs", "len"], &COLLECTORS.map(|(known, _)| known)[..]].concat();
                let error = self.source.error_on(name, format!("there is no function `{name}`"));
                return Err(error.help(format!("the functions are {}", known.join(", "))).suggest(name, known));
            }
        };
        let [argument] = *self.arguments(start, &format!("`{function}` takes one value"))?;
        Ok(kind(Box::new(argument)))
    }

    fn arguments<const N: usize>(&mut self, start: usize, rule: &str) -> Parsed<Box<[Node; N]>> {
        let arguments = self.separated(Self::expression)?;
        self.expect(")")?;
        arguments.try_into().map_err(|_| self.source.error(self.span_from(start), rule))
    }

    /// What follows an opening bracket: values, or one value and its loops.
    fn gather(&mut self, collector: Collector, close: &str) -> Parsed<Kind> {
        let items = match self.find_outside_brackets(0, "for") {
            Some(distance) => self.nested(|parser| parser.comprehension(distance))?,
            None if self.sees(0, close) => Items { values: Vec::new(), loops: Vec::new() },
            None => Items { values: self.separated(Self::expression)?, loops: Vec::new() },
        };
        self.expect(close)?;
        Ok(Kind::Gather(collector, Box::new(items)))
    }

    /// Reads the loops first, since they declare names that the value before them uses.
    fn comprehension(&mut self, distance: usize) -> Parsed<Items> {
        let (value_start, loops_start) = (self.next, self.next + distance);
        self.next = loops_start;
        let (mut loops, mut declared) = (Vec::new(), 0);
        loop {
            if self.eat("for") || self.eat(",") {
                let names = self.separated(|parser| parser.descend().and_then(|()| parser.name()))?;
                self.expect("in")?;
                let list = self.expression()?;
                declared += names.len();
                loops.push(Loop::For(names.into_iter().map(|name| self.scope.enter_loop(name)).collect(), list));
            } else if self.eat("if") {
                self.descend()?;
                loops.push(Loop::If(self.expression()?));
            } else {
                break;
            }
        }
        let end = std::mem::replace(&mut self.next, value_start);
        let value = self.expression()?;
        if self.next != loops_start {
            return Err(self.expected("`for`"));
        }
        self.next = end;
        self.scope.leave_loops(declared);
        Ok(Items { values: vec![value], loops })
    }

    /// How far ahead `wanted` is, from distance `from` on, directly within the bracket that is open there.
    pub(super) fn find_outside_brackets(&self, from: usize, wanted: &'static str) -> Option<usize> {
        let mut depth = 0_usize;
        for (distance, token) in self.tokens[self.next..].iter().enumerate().skip(from) {
            match token.class {
                Class::Fixed("(" | "[" | "{") => depth += 1,
                Class::Fixed(")" | "]" | "}") => depth = depth.checked_sub(1)?,
                Class::Fixed("where" | "from" | "let" | "param" | "select") => break,
                class if depth == 0 && class == Class::Fixed(wanted) => return Some(distance),
                _ => {}
            }
        }
        None
    }
}
