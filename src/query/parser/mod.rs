//! Tokens to a syntax tree, by recursive descent.

mod clause;
mod csharp;
mod expression;
mod methods;
mod operand;
mod scope;

use super::lexer::{Class, Token, tokens};
use super::limits::MAX_NESTING;
use super::syntax::{Argument, Function, Kind, Node, Span, Tree};
use crate::puzzle::{InputError, Source};
use scope::{Scope, Traits};

type Parsed<T> = Result<T, InputError>;

/// Reads the query that starts at this byte, and resolves its names.
pub fn parse(source: &Source, start: usize) -> Parsed<Tree> {
    let (next, depth, scope, seen, functions, is_csharp, is_in_brackets) = Default::default();
    Parser { source, tokens: tokens(source, start)?, next, depth, scope, seen, functions, is_csharp, is_in_brackets }
        .query()
}

struct Parser<'a> {
    source: &'a Source,
    tokens: Vec<Token<'a>>,
    next: usize,
    depth: usize,
    scope: Scope<'a>,
    /// What is true of the expression so far.
    seen: Traits,
    functions: Vec<Function>,
    is_csharp: bool,
    /// Whether the query as a whole stands in brackets that are not yet closed.
    is_in_brackets: bool,
}

impl<'a> Parser<'a> {
    fn ahead(&self, distance: usize) -> Token<'a> {
        self.tokens[(self.next + distance).min(self.tokens.len() - 1)]
    }

    fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        self.next += usize::from(token.class != Class::End);
        token
    }

    /// Whether the token that far ahead is this sign or word. Words such as `on` are special only where asked for.
    fn sees(&self, distance: usize, wanted: &str) -> bool {
        let token = self.ahead(distance);
        match token.class {
            Class::Fixed(usual) => usual == wanted,
            Class::Name => token.text.eq_ignore_ascii_case(wanted),
            Class::Number(_) | Class::Text | Class::End => false,
        }
    }

    /// Takes these tokens if they all come next.
    fn eat_all(&mut self, wanted: &[&str]) -> bool {
        let found = wanted.iter().enumerate().all(|(distance, wanted)| self.sees(distance, wanted));
        self.next += if found { wanted.len() } else { 0 };
        found
    }

    fn eat(&mut self, wanted: &str) -> bool {
        self.eat_all(&[wanted])
    }

    fn expect(&mut self, wanted: &str) -> Parsed<()> {
        if self.eat(wanted) { Ok(()) } else { Err(self.expected(&format!("`{wanted}`"))) }
    }

    fn name(&mut self) -> Parsed<&'a str> {
        let token = self.peek();
        match token.class {
            Class::Name => Ok(self.take().text),
            Class::Fixed(_) if token.text.starts_with(char::is_alphabetic) => {
                Err(self.expected("a name").help(format!("`{}` is a keyword, in any case", token.text)))
            }
            _ => Err(self.expected("a name")),
        }
    }

    /// The error that the next token is not `what`.
    fn expected(&self, what: &str) -> InputError {
        let token = self.peek();
        if token.class == Class::End {
            let last = self.tokens[self.next.saturating_sub(1)];
            return self.source.error_on(last.text, format!("expected {what}, but the query ends here"));
        }
        let error = self.source.error_on(token.text, format!("expected {what}, found `{}`", token.text));
        match token.class {
            Class::Fixed("=") => error.help("to compare, write `==`"),
            Class::Fixed("=>") => {
                error.help("write `>=` to compare, or `implies`; a function is made with `let f(x) = …`")
            }
            Class::Fixed("from") if self.tokens[self.next.saturating_sub(1)].text == "(" => {
                error.help("a query cannot hold another: write `any(… for x in …)`, `count(…)` or `sum(…)`")
            }
            _ => error,
        }
    }

    /// One or more of something, with commas between.
    fn separated<T>(&mut self, mut one: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut all = vec![one(self)?];
        while self.eat(",") && !["}", "]"].iter().any(|close| self.sees(0, close)) {
            all.push(one(self)?);
        }
        Ok(all)
    }

    /// The text from token `start` to the last one taken.
    fn span_from(&self, start: usize) -> Span {
        self.source.span_of(self.tokens[start].text).start..self.source.span_of(self.tokens[self.next - 1].text).end
    }

    fn node(&self, start: usize, kind: Kind) -> Node {
        Node { kind, span: self.span_from(start) }
    }

    /// Parses something, and also says what is true of the names that it reads.
    fn tracking<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<(T, Traits)> {
        let outer = std::mem::take(&mut self.seen);
        let (parsed, traits) = (inner(self)?, self.seen);
        self.seen.include(outer);
        Ok((parsed, traits))
    }

    fn argument(&mut self) -> Parsed<Argument> {
        self.tracking(Self::expression).map(|(node, traits)| Argument { node, reach: traits.reach })
    }

    /// None or more of something, and the bracket that closes them.
    fn until<T>(&mut self, close: &str, one: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let all = if self.sees(0, close) { Vec::new() } else { self.separated(one)? };
        self.expect(close).map(|()| all)
    }

    fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth <= MAX_NESTING {
            return Ok(());
        }
        let message = format!("this is nested deeper than the limit of {MAX_NESTING} levels");
        Err(self.source.error_on(self.peek().text, message).help("name an inner part with `let`"))
    }

    /// Parses something one level further in.
    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = self.depth;
        self.descend()?;
        let parsed = inner(self)?;
        self.depth = outer;
        Ok(parsed)
    }
}
