//! The clauses of a query.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Parsed, Parser};
use crate::puzzle::InputError;
use crate::query::lexer::{CLAUSES, Class};
use crate::query::syntax::{Clause, Comparison, Kind, Node, Query, Shown, Slot, Unknown};
use crate::search::Sense;

impl<'a> Parser<'a> {
    pub(super) fn query(mut self) -> Parsed<Query> {
        let mut query = Query::default();
        while self.peek().class != Class::End {
            self.clause(&mut query)?;
        }
        query.names = self.scope.names();
        if query.unknowns().next().is_none() {
            let error = self.source.error_on(self.tokens[0].text, "this query has no unknowns");
            return Err(error.help("declare one with a line such as `from x in 1..9`"));
        }
        let show = |unknown: &Unknown| Shown {
            label: query.names[unknown.slot].clone(),
            value: Node { kind: Kind::Name(unknown.slot), span: unknown.span.clone() },
        };
        let labels = FxHashSet::from_iter(query.shown.iter().map(|shown| &shown.label));
        let others = query.unknowns().map(show).filter(|unknown| !labels.contains(&unknown.label)).collect();
        *if query.shown.is_empty() { &mut query.shown } else { &mut query.hidden } = others;
        Ok(query)
    }

    fn clause(&mut self, query: &mut Query) -> Parsed<()> {
        let (start, keyword) = (self.next, self.peek());
        let second = |what| self.source.error_on(keyword.text, format!("a query has at most one {what}"));
        match keyword.class {
            Class::Fixed("minimize" | "maximize") if query.objective.is_some() => return Err(second("objective")),
            Class::Fixed("select") if !query.shown.is_empty() => return Err(second("`select`")),
            _ => {}
        }
        if self.eat("param") {
            query.clauses.push(self.param()?);
        } else if self.eat("from") {
            query.clauses.push(self.unknowns(start)?);
        } else if self.eat("join") {
            query.clauses.extend([self.unknowns(start)?, self.join_condition()?]);
        } else if self.eat("let") {
            query.clauses.push(self.definition()?);
        } else if self.eat("var") {
            // C# names the query itself in this way, and also the ranges that it uses.
            if self.sees(1, "=") && CLAUSES.iter().any(|clause| self.sees(2, clause)) {
                self.next += 2;
            } else {
                query.clauses.push(self.definition()?);
            }
        } else if self.eat("where") {
            query.clauses.push(Clause::Where { condition: self.expression()?, span: self.span_from(start) });
        } else if self.eat("minimize") {
            query.objective = Some((Sense::Minimize, self.expression()?));
        } else if self.eat("maximize") {
            query.objective = Some((Sense::Maximize, self.expression()?));
        } else if self.eat("select") {
            query.shown = self.selection()?;
        } else if !self.eat(";") {
            return Err(self.no_clause());
        }
        Ok(())
    }

    fn no_clause(&self) -> InputError {
        let error = self.expected("a clause such as `from` or `where`");
        match self.peek().class {
            Class::Name if self.sees(0, "orderby") => error.help("for the best solution, use `minimize` or `maximize`"),
            Class::Name if self.next == 0 => {
                error.help("a title or other comment starts with `#`").suggest(self.peek().text, CLAUSES)
            }
            Class::Name => error.suggest(self.peek().text, CLAUSES.into_iter().chain(["and", "or"])),
            Class::Fixed(",") => error.help("join conditions with `and`, and start other clauses with their keyword"),
            _ => error,
        }
    }

    fn declare(&mut self, name: &'a str) -> Parsed<Slot> {
        let taken = || self.source.error_on(name, format!("`{name}` is already declared")).help("choose another name");
        self.scope.declare(name).ok_or_else(taken)
    }

    fn param(&mut self) -> Parsed<Clause> {
        let (start, name) = (self.next, self.name()?);
        let value = if self.eat("=") { self.expression()? } else { self.node(start, Kind::Missing) };
        Ok(Clause::Param(self.declare(name)?, value))
    }

    fn definition(&mut self) -> Parsed<Clause> {
        let name = self.name()?;
        self.expect("=")?;
        let value = self.expression()?;
        Ok(Clause::Let(self.declare(name)?, value))
    }

    fn unknowns(&mut self, start: usize) -> Parsed<Clause> {
        if self.ahead(1).class == Class::Name && self.sees(2, "in") {
            self.eat("int");
        }
        let declared = self.separated(|parser| {
            let (start, name) = (parser.next, parser.name()?);
            Ok((name, parser.indices()?, parser.span_from(start)))
        })?;
        if !self.eat("in") {
            return Err(self.expected("`in`").help("write it like `from a, b in 1..9`"));
        }
        let domain = self.expression()?;
        let unknowns =
            declared.into_iter().map(|(name, indices, span)| Ok(Unknown { slot: self.declare(name)?, indices, span }));
        Ok(Clause::From { unknowns: unknowns.collect::<Parsed<_>>()?, domain, span: self.span_from(start) })
    }

    fn join_condition(&mut self) -> Parsed<Clause> {
        let start = self.next;
        self.expect("on")?;
        let left = self.expression()?;
        self.expect("equals")?;
        let sides = Box::new([left, self.expression()?]);
        let condition = self.node(start + 1, Kind::Compare(Comparison::Equal, sides));
        Ok(Clause::Where { condition, span: self.span_from(start) })
    }

    fn selection(&mut self) -> Parsed<Vec<Shown>> {
        let close = if self.eat_all(&["new", "{"]) || self.eat("{") {
            Some("}")
        } else if self.sees(0, "(") && self.find_outside_brackets(1, ",").is_some() {
            self.take();
            Some(")")
        } else {
            None
        };
        let shown = self.separated(Self::shown)?;
        close.map_or(Ok(()), |close| self.expect(close))?;
        let mut labels = FxHashSet::default();
        if let Some(again) = shown.iter().find(|item| !labels.insert(&item.label)) {
            return Err(self.source.error(again.value.span.clone(), format!("`{}` is selected twice", again.label)));
        }
        Ok(shown)
    }

    fn shown(&mut self) -> Parsed<Shown> {
        if self.peek().class == Class::Name && self.sees(1, "=") {
            let label = self.take().text.into();
            self.take();
            return Ok(Shown { label, value: self.expression()? });
        }
        let value = self.expression()?;
        Ok(Shown { label: self.source.text()[value.span.clone()].split_whitespace().join(" "), value })
    }
}
