//! What operators work on: numbers, text, names, calls, lists and their loops.

use std::sync::Arc;

use itertools::Itertools;

use super::{Parsed, Parser};
use crate::puzzle::{InputError, counted};
use crate::query::builtin::{BUILTINS, Builtin, COLLECTORS, Collector, Shape};
use crate::query::lexer::{Class, Token, unquoted};
use crate::query::syntax::{Items, Kind, Loop, Node, Slot};

impl Kind {
    /// A collector of items. One that can compare or hold tuples keeps whole those that are written as such.
    pub(super) fn gather(collector: Collector, values: Vec<Node>, loops: Vec<Loop>) -> Self {
        let is_tuple = |value: &Node| matches!(value.kind, Self::Gather(Collector::Tuple, _));
        let takes_tuples = matches!(collector, Collector::List | Collector::Set | Collector::Distinct);
        let flattens = !(takes_tuples && values.iter().all(is_tuple));
        Self::Gather(collector, Box::new(Items { values, loops, flattens }))
    }

    /// A list or tuple of just these members.
    pub(super) fn list(collector: Collector, values: Vec<Node>, loops: Vec<Loop>) -> Self {
        Self::Gather(collector, Box::new(Items { values, loops, flattens: false }))
    }
}

impl Parser<'_> {
    pub(super) fn operand(&mut self) -> Parsed<Node> {
        let (start, token) = (self.next, self.peek());
        let kind = if let Class::Number(value) = token.class {
            self.take();
            Kind::Number(value)
        } else if token.class == Class::Text {
            let bad_escape =
                || self.source.error_on(token.text, "this text has an unknown escape").help(r"write `\\` for `\`");
            let text = unquoted(token.text).ok_or_else(bad_escape)?;
            self.take();
            Kind::Text(text.into())
        } else if self.eat("true") || self.eat("false") {
            Kind::Truth(token.class == Class::Fixed("true"))
        } else if self.eat("(") {
            self.bracketed()?
        } else if self.eat("[") {
            self.items("]").map(|(values, loops)| Kind::list(Collector::List, values, loops))?
        } else if self.eat("{") {
            self.items("}").map(|(values, loops)| Kind::gather(Collector::List, values, loops))?
        } else if self.eat("if") {
            let condition = self.expression()?;
            self.expect("then")?;
            self.branches(condition, "else")?
        } else if token.class != Class::Name {
            return Err(self.expected("a value"));
        } else if let Some(kind) = self.csharp_operand()? {
            kind
        } else if self.sees(1, "(") {
            self.call()?
        } else {
            self.reference()?
        };
        Ok(self.node(start, kind))
    }

    /// What follows `(`: one value, or a tuple.
    pub(super) fn bracketed(&mut self) -> Parsed<Kind> {
        let mut values = self.separated(Self::expression)?;
        self.expect(")")?;
        Ok(if values.len() == 1 { values.remove(0).kind } else { Kind::list(Collector::Tuple, values, Vec::new()) })
    }

    fn use_name(&mut self, slot: Slot) {
        self.scope.names[slot].is_used = true;
        self.seen.include(self.scope.names[slot].traits);
    }

    fn reference(&mut self) -> Parsed<Kind> {
        let (start, name) = (self.next, self.take().text);
        match self.scope.find(name) {
            Some(slot) if self.scope.names[slot].function.is_some() => {
                Err(self.source.error_on(name, format!("`{name}` is a function")).help(format!("write `{name}(…)`")))
            }
            Some(slot) => {
                self.use_name(slot);
                Ok(Kind::Name(slot))
            }
            None if name.eq_ignore_ascii_case("bool") => {
                let values = [false, true].map(|truth| self.node(start, Kind::Truth(truth)));
                Ok(Kind::list(Collector::List, values.into(), Vec::new()))
            }
            None => Err(self.undeclared(name)),
        }
    }

    fn undeclared(&self, name: &str) -> InputError {
        let error = self.source.error_on(name, format!("`{name}` is not declared"));
        let error = error.help("declare it first, with `from`, `let`, `param` or `for`; text stands in quotes");
        let declares = |pair: &[Token]| {
            matches!(pair[0].class, Class::Fixed("from" | "join" | "let" | "param")) && pair[1].text == name
        };
        let is_declared_later = self.tokens[self.next..].windows(2).any(declares);
        if is_declared_later { error } else { error.suggest(name, self.scope.visible()) }
    }

    fn call(&mut self) -> Parsed<Kind> {
        let (start, name) = (self.next, self.name()?);
        self.expect("(")?;
        let own = self.scope.find(name).and_then(|slot| Some((slot, self.scope.names[slot].function?)));
        let Some((slot, (function, wanted))) = own else { return self.builtin(start, name) };
        self.use_name(slot);
        let arguments = self.arguments()?;
        if arguments.len() != wanted {
            return Err(self
                .source
                .error(self.span_from(start), format!("`{name}` takes {}", counted(wanted, "value"))));
        }
        Ok(Kind::Call(function, arguments))
    }

    /// What follows the name and `(` of a function that every query has.
    pub(super) fn builtin(&mut self, start: usize, name: &str) -> Parsed<Kind> {
        let function = name.to_ascii_lowercase().replace("neighbors", "neighbours");
        if let Some(&(_, collector)) = COLLECTORS.iter().find(|(known, _)| *known == function) {
            return self.items(")").map(|(values, loops)| Kind::gather(collector, values, loops));
        }
        if function == "table" {
            return self.table(start);
        }
        let Some(&(_, builtin, forms)) = BUILTINS.iter().find(|(known, ..)| *known == function) else {
            return Err(self.no_function(name, &function));
        };
        let arguments = self.arguments()?;
        if forms.iter().all(|form| form.split(',').count() != arguments.len()) {
            let error = self
                .source
                .error(self.span_from(start), format!("`{function}` is given {}", counted(arguments.len(), "value")));
            return Err(error
                .help(format!("write {}", forms.iter().map(|form| format!("`{function}({form})`")).format(" or "))));
        }
        Ok(Kind::Apply(builtin, arguments))
    }

    fn no_function(&self, name: &str, lowered: &str) -> InputError {
        if self.scope.find(name).is_some() {
            let error = self.source.error_on(name, format!("`{name}` is not a function"));
            return error.help(format!("write `{name}[…]` for an index, or `{name} * (…)` for a product"));
        }
        let error = self.source.error_on(name, format!("there is no function `{name}`"));
        if matches!(lowered, "alldifferent" | "all_different" | "alldiff" | "unique") {
            return error.help("did you mean `distinct`?");
        }
        let known = COLLECTORS.iter().map(|known| known.0).chain(BUILTINS.iter().map(|known| known.0)).chain(["table"]);
        let own = self.scope.names.iter().filter(|name| name.function.is_some()).map(|name| name.text);
        let error = error.help(format!("the functions are {}", known.clone().format(", ")));
        // Among words of three letters, a near one is mostly another function altogether.
        error.suggest(name, own.chain(known).filter(|known| known.len() > 3))
    }

    fn table(&mut self, start: usize) -> Parsed<Kind> {
        let columns = self.separated(Self::shown)?;
        self.expect(")")?;
        let headings = columns.iter().map(|column| self.node(start, Kind::Text(column.label.as_str().into())));
        let headings = self.node(start, Kind::list(Collector::List, headings.collect(), Vec::new()));
        let arguments = [headings].into_iter().chain(columns.into_iter().map(|column| column.value.node));
        Ok(Kind::Apply(Builtin::Shape(Shape::Table), arguments.collect()))
    }

    /// What follows `(`. A value with loops is one argument, a list.
    pub(super) fn arguments(&mut self) -> Parsed<Vec<Node>> {
        let (start, (values, loops)) = (self.next, self.items(")")?);
        Ok(if loops.is_empty() {
            values
        } else {
            vec![self.node(start - 1, Kind::list(Collector::List, values, loops))]
        })
    }

    /// What follows an opening bracket: values, or one value and its loops.
    fn items(&mut self, close: &str) -> Parsed<(Vec<Node>, Vec<Loop>)> {
        let Some(distance) = self.find_outside_brackets(0, "for") else {
            return Ok((self.until(close, Self::expression)?, Vec::new()));
        };
        let items = self.nested(|parser| parser.comprehension(distance))?;
        self.expect(close).map(|()| items)
    }

    /// Reads the loops first, since they declare names that the value before them uses.
    fn comprehension(&mut self, distance: usize) -> Parsed<(Vec<Node>, Vec<Loop>)> {
        let (value_start, loops_start, outer) = (self.next, self.next + distance, self.scope.locals.len());
        self.next = loops_start;
        let mut loops = Vec::new();
        loop {
            if self.eat("for") || self.eat(",") {
                let mut slots = Vec::new();
                let patterns = self.separated(|parser| parser.descend().and_then(|()| parser.pattern(&mut slots)))?;
                self.expect("in")?;
                let list = Arc::new(self.expression()?);
                self.scope.locals.extend(slots);
                loops.extend(patterns.into_iter().map(|pattern| Loop::For(pattern, list.clone())));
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
            return Err(self.expected("`for`").help("beside other values, a loop stands in `[…]` of its own"));
        }
        self.next = end;
        self.scope.locals.truncate(outer);
        Ok((vec![value], loops))
    }

    /// How far ahead `wanted` is, from distance `from` on, directly within the bracket that is open there.
    pub(super) fn find_outside_brackets(&self, from: usize, wanted: &'static str) -> Option<usize> {
        let mut depth = 0_usize;
        for (distance, token) in self.tokens[self.next..].iter().enumerate().skip(from) {
            match token.class {
                Class::Fixed("(" | "[" | "{") => depth += 1,
                Class::Fixed(")" | "]" | "}") => depth = depth.checked_sub(1)?,
                Class::Fixed("where" | "from" | "let" | "param" | "select")
                    if self.tokens[(self.next + distance).saturating_sub(1)].text != "." =>
                {
                    break;
                }
                class if depth == 0 && class == Class::Fixed(wanted) => return Some(distance),
                _ => {}
            }
        }
        None
    }
}
