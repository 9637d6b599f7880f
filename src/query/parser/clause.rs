//! The clauses of a query.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::scope::Traits;
use super::{Parsed, Parser};
use crate::puzzle::InputError;
use crate::query::lexer::{CLAUSES, Class};
use crate::query::syntax::{
    Argument, Call, Clause, Comparison, Declaration, Function, Kind, Node, Pattern, Reach, Shown, Slot, Tree, Unknown,
};
use crate::search::Sense;

/// Words that start a clause where one may start, and are free to be names.
const OTHER_CLAUSES: [&str; 7] = ["exists", "implied", "draw", "read", "link", "symmetry", "orderby"];

impl<'a> Parser<'a> {
    pub(super) fn query(mut self) -> Parsed<Tree> {
        let mut tree = Tree::new(self.source.clone());
        while self.peek().class != Class::End && tree.setter.is_none() {
            self.clause(&mut tree)?;
        }
        tree.names = self.scope.names.iter().map(|name| name.text.into()).collect();
        if tree.declarations().next().is_none() {
            let error = self.source.error_on(self.tokens[0].text, "this query has no unknowns");
            return Err(error.help("declare one with a line such as `from x in 1..9`"));
        }
        if let (Some((_, objective)), Some(_)) = (&tree.objective, &tree.order) {
            return Err(self
                .source
                .error(objective.node.span.clone(), "a query has an objective or an order, not both"));
        }
        let show = |unknown: &Unknown| Shown {
            label: tree.names[unknown.slot].clone(),
            value: Argument {
                node: Node { kind: Kind::Name(unknown.slot), span: unknown.span.clone() },
                reach: Reach::Answer,
            },
        };
        let labels = FxHashSet::from_iter(tree.shown.iter().map(|shown| &shown.label));
        let unknowns = tree.declarations().filter(|line| !line.is_existential).flat_map(|line| &line.unknowns);
        let others = unknowns.map(show).filter(|unknown| !labels.contains(&unknown.label)).collect();
        *if tree.shown.is_empty() { &mut tree.shown } else { &mut tree.unshown } = others;
        Ok(Tree { functions: self.functions, is_csharp: self.is_csharp, ..tree })
    }

    fn clause(&mut self, tree: &mut Tree) -> Parsed<()> {
        let (start, keyword) = (self.next, self.peek());
        let second = |what| self.source.error_on(keyword.text, format!("a query has at most one {what}"));
        match keyword.class {
            Class::Fixed("minimize" | "maximize") if tree.objective.is_some() => return Err(second("objective")),
            Class::Fixed("select") if !tree.shown.is_empty() => return Err(second("`select`")),
            _ => {}
        }
        if self.eat("param") {
            tree.clauses.push(self.param()?);
        } else if self.eat("from") || self.eat("exists") {
            tree.clauses.push(self.unknowns(start, keyword.class == Class::Name)?);
        } else if self.eat("join") {
            tree.clauses.extend([self.unknowns(start, false)?, self.join_condition()?]);
        } else if self.eat("let") {
            self.definition(tree)?;
        } else if self.eat("where") || self.eat("implied") {
            let (condition, is_implied) = (self.argument()?, keyword.class == Class::Name);
            tree.clauses.push(Clause::Where { condition, is_implied, span: self.span_from(start) });
        } else if self.eat("minimize") {
            tree.objective = Some((Sense::Minimize, self.score()?));
        } else if self.eat("maximize") {
            tree.objective = Some((Sense::Maximize, self.score()?));
        } else if self.eat("select") {
            tree.shown = self.selection()?;
        } else if self.eat("orderby") {
            // A later order comes first, as a second sort would.
            let keys = self.separated(Self::order_key)?;
            tree.order.get_or_insert_default().splice(..0, keys);
        } else if self.eat("draw") {
            tree.layers.extend(self.separated(Self::named_call)?);
        } else if self.eat("read") {
            tree.reads.extend(self.separated(Self::named_call)?);
        } else if self.eat("link") {
            tree.links.extend(self.separated(Self::named_call)?);
        } else if self.eat("symmetry") {
            tree.symmetries.extend(self.separated(Self::named_call)?);
        } else if self.eat("generate") {
            tree.setter = Some(self.source.span_of(keyword.text).end);
        } else if !self.eat(";") && !self.statement(tree)? {
            return Err(self.no_clause());
        }
        Ok(())
    }

    fn no_clause(&self) -> InputError {
        let error = self.expected("a clause such as `from` or `where`");
        let clauses = CLAUSES.into_iter().chain(OTHER_CLAUSES);
        match self.peek().class {
            Class::Name if self.next == 0 => {
                error.help("a title or other comment starts with `#`").suggest(self.peek().text, clauses)
            }
            Class::Name if ["nand", "nor", "xnor", "iff"].iter().any(|word| self.sees(0, word)) => {
                error.help("conditions are joined by `and`, `or`, `xor`, `implies` and `==`")
            }
            Class::Name if self.sees(0, "mod") => error.help("the remainder is `%`"),
            Class::Name if self.sees(0, "div") => error.help("the quotient is `/`"),
            // A short word is near to several operators, of which a wrong one would change the meaning.
            Class::Name => error.suggest(self.peek().text, clauses.chain(["implies"])),
            Class::Fixed(",") => error.help("join conditions with `and`, and start other clauses with their keyword"),
            _ => error,
        }
    }

    pub(super) fn declare(&mut self, slot: Slot, traits: Traits) -> Parsed<()> {
        let name = self.scope.names[slot].text;
        if self.scope.declare(slot, traits) {
            return Ok(());
        }
        Err(self.source.error_on(name, format!("`{name}` is already declared")).help("choose another name"))
    }

    fn param(&mut self) -> Parsed<Clause> {
        let (start, name) = (self.next, self.name()?);
        let (slot, span) = (self.scope.add(name), self.span_from(start));
        let (default, traits) = self.tracking(|parser| parser.eat("=").then(|| parser.argument()).transpose())?;
        self.declare(slot, traits)?;
        Ok(Clause::Param { slot, default, span })
    }

    /// A name, or names in brackets. Their slots are added to `slots`, and are not in force yet.
    pub(super) fn pattern(&mut self, slots: &mut Vec<Slot>) -> Parsed<Pattern> {
        let start = self.next;
        if self.eat("(") {
            let parts = self.nested(|parser| parser.until(")", |parser| parser.pattern(slots)))?;
            return Ok(Pattern::Tuple(parts, self.span_from(start)));
        }
        let name = self.name()?;
        slots.push(self.scope.add(name));
        Ok(Pattern::Name(self.scope.names.len() - 1))
    }

    fn definition(&mut self, tree: &mut Tree) -> Parsed<()> {
        if self.peek().class == Class::Name && self.sees(1, "(") {
            return self.function(Self::pattern, |parser| parser.expect("=").and_then(|()| parser.expression()));
        }
        self.binding(Self::expression, tree)
    }

    /// `pattern = value`
    pub(super) fn binding(&mut self, value: impl FnOnce(&mut Self) -> Parsed<Node>, tree: &mut Tree) -> Parsed<()> {
        let mut slots = Vec::new();
        let pattern = self.pattern(&mut slots)?;
        self.expect("=")?;
        let (node, traits) = self.tracking(value)?;
        slots.retain(|&slot| matches!(pattern, Pattern::Name(_)) || self.scope.names[slot].text != "_");
        slots.into_iter().try_for_each(|slot| self.declare(slot, traits))?;
        tree.clauses.push(Clause::Let(pattern, Argument { node, reach: traits.reach }));
        Ok(())
    }

    /// A function's name, its parameters in brackets, and its body.
    pub(super) fn function(
        &mut self,
        parameter: fn(&mut Self, &mut Vec<Slot>) -> Parsed<Pattern>,
        body: fn(&mut Self) -> Parsed<Node>,
    ) -> Parsed<()> {
        let (name, mut locals) = (self.name()?, Vec::new());
        let slot = self.scope.add(name);
        self.declare(slot, Traits::default())?;
        self.expect("(")?;
        let parameters = self.until(")", |parser| parameter(parser, &mut locals))?;
        self.scope.names[slot].function = Some((self.functions.len(), parameters.len()));
        self.scope.locals = locals;
        let (body, traits) = self.tracking(body)?;
        self.scope.locals.clear();
        self.scope.names[slot].traits = traits;
        let saved = if self.scope.names[slot].is_used { slot..self.scope.names.len() } else { 0..0 };
        self.functions.push(Function { parameters, body, saved });
        Ok(())
    }

    fn unknowns(&mut self, start: usize, is_existential: bool) -> Parsed<Clause> {
        if self.ahead(1).class == Class::Name && self.sees(2, "in") {
            self.eat_type()?;
        }
        let ((unknowns, domain), traits) = self.tracking(|parser| {
            let unknowns = parser.separated(Self::unknown)?;
            if !parser.eat("in") {
                return Err(parser.expected("`in`").help("write it like `from a, b in 1..9`"));
            }
            // The values may use the names of indices only where they belong to all that is declared.
            parser.scope.locals.retain(|_| unknowns.len() == 1);
            Ok((unknowns, parser.expression()?))
        })?;
        self.scope.locals.clear();
        let reach = if is_existential { Reach::Witness } else { Reach::Answer };
        unknowns.iter().try_for_each(|unknown| self.declare(unknown.slot, Traits { reach, ..Traits::default() }))?;
        let Traits { reach, is_sequence, .. } = traits;
        Ok(Clause::From(Declaration {
            unknowns,
            domain,
            is_existential,
            is_sequence,
            reach,
            span: self.span_from(start),
        }))
    }

    fn unknown(&mut self) -> Parsed<Unknown> {
        let (start, name, mut indices) = (self.next, self.name()?, Vec::new());
        self.scope.locals.clear();
        while self.eat("[") {
            indices.extend(self.separated(|parser| {
                let name = if parser.sees(1, "in") { Some(parser.name()?) } else { None };
                parser.next += usize::from(name.is_some());
                let (range, slot) = (parser.expression()?, name.map(|name| parser.scope.add(name)));
                parser.scope.locals.extend(slot);
                Ok((slot, range))
            })?);
            self.expect("]")?;
        }
        Ok(Unknown { slot: self.scope.add(name), indices, span: self.span_from(start) })
    }

    fn join_condition(&mut self) -> Parsed<Clause> {
        let start = self.next;
        self.expect("on")?;
        let left = self.argument()?;
        self.expect("equals")?;
        let right = self.argument()?;
        let node = self.node(start + 1, Kind::Compare(Comparison::Equal, Box::new([left.node, right.node])));
        let condition = Argument { node, reach: left.reach.max(right.reach) };
        Ok(Clause::Where { condition, is_implied: false, span: self.span_from(start) })
    }

    /// A number that solutions are compared by.
    fn score(&mut self) -> Parsed<Argument> {
        let score = self.argument()?;
        if score.reach == Reach::Witness {
            let error = self.source.error(score.node.span, "this could have several values for one solution");
            return Err(error.help("declare the unknowns that it uses with `from`, not `exists`"));
        }
        Ok(score)
    }

    fn order_key(&mut self) -> Parsed<Argument> {
        let Argument { node, reach } = self.score()?;
        let (span, is_descending) = (node.span.clone(), !self.eat("ascending") && self.eat("descending"));
        Ok(Argument { node: Node { kind: Self::signed(is_descending, node), span }, reach })
    }

    fn named_call(&mut self) -> Parsed<Call> {
        let (start, name) = (self.next, self.name()?.to_ascii_lowercase());
        let arguments = if self.eat("(") { self.until(")", Self::argument)? } else { Vec::new() };
        Ok(Call { name, arguments, span: self.span_from(start) })
    }

    fn selection(&mut self) -> Parsed<Vec<Shown>> {
        let close = if self.eat("{") {
            Some("}")
        } else if self.sees(0, "(") && self.find_outside_brackets(1, ",").is_some() {
            self.take();
            Some(")")
        } else {
            self.open_record()?
        };
        let shown = self.separated(Self::shown)?;
        close.map_or(Ok(()), |close| self.expect(close))?;
        let mut labels = FxHashSet::default();
        if let Some(again) = shown.iter().find(|item| !labels.insert(&item.label)) {
            return Err(self
                .source
                .error(again.value.node.span.clone(), format!("`{}` is selected twice", again.label)));
        }
        Ok(shown)
    }

    pub(super) fn shown(&mut self) -> Parsed<Shown> {
        if self.peek().class == Class::Name && (self.sees(1, "=") || self.sees(1, ":")) {
            let label = self.take().text.into();
            self.take();
            return Ok(Shown { label, value: self.argument()? });
        }
        let (is_table, value) = (self.sees(0, "table") && self.sees(1, "("), self.argument()?);
        let text = if is_table && matches!(value.node.kind, Kind::Apply(..)) {
            "table"
        } else {
            &self.source.text()[value.node.span.clone()]
        };
        Ok(Shown { label: text.split_whitespace().join(" "), value })
    }
}
