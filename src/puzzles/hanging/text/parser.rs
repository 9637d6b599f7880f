//! Reading a rule.
//!
//! ```text
//! rule   = term { "or" term }
//! term   = factor { "and" factor }
//! factor = NAIL | "(" rule ")" | K "of" N | K "of" "(" rule { "," rule } ")"
//! ```

use crate::puzzle::{InputError, Source};
use crate::puzzles::hanging::nails::{MAX_NAILS, Name, Names};
use crate::puzzles::hanging::rule::Rule;

const MAX_DEPTH: usize = 200;
const MAX_MENTIONS: usize = 1_000_000;

const EXAMPLES: &str = "rules look like `A or (B and C)`, `2 of (A, B, C)` and `3 of 5`";

/// The rule in a source, and the names of its nails.
pub fn parse(source: &Source) -> Result<(Rule, Names), InputError> {
    let mut parser = Parser { source, rest: source.text(), names: Vec::new(), mentions: 0 };
    let mut rule = parser.rule(0)?;
    match parser.take() {
        (Token::End, _) => {}
        (Token::Close, text) => return Err(source.error_on(text, "this bracket closes nothing")),
        found => return Err(parser.unexpected(found, "`and` or `or`")),
    }
    let names = Names::new(parser.names.iter().copied());
    renumber(&mut rule, &parser.names.iter().filter_map(|&name| names.find(name)).collect::<Vec<_>>());
    Ok((rule, names))
}

fn renumber(rule: &mut Rule, image: &[usize]) {
    match rule {
        Rule::Nail(nail) => *nail = image[*nail],
        Rule::AtLeast(_, items) => items.iter_mut().for_each(|item| renumber(item, image)),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token {
    Nail(Name),
    Number(usize),
    And,
    Or,
    Of,
    Not,
    Open,
    Close,
    Comma,
    Other,
    End,
}

impl Token {
    fn of(text: &str) -> Self {
        match text.to_ascii_lowercase().as_str() {
            "" => Self::End,
            "and" | "&" | "&&" | "∧" => Self::And,
            "or" | "|" | "||" | "∨" => Self::Or,
            "of" => Self::Of,
            "not" | "!" | "~" | "¬" | "xor" | "nand" | "nor" => Self::Not,
            "(" | "[" | "{" => Self::Open,
            ")" | "]" | "}" => Self::Close,
            "," => Self::Comma,
            digits if digits.bytes().all(|c| c.is_ascii_digit()) => Self::Number(digits.parse().unwrap_or(usize::MAX)),
            _ => Name::read(text).map_or(Self::Other, Self::Nail),
        }
    }
}

struct Parser<'a> {
    source: &'a Source,
    rest: &'a str,
    /// In order of first mention, which numbers the nails until all are known.
    names: Vec<Name>,
    mentions: usize,
}

impl<'a> Parser<'a> {
    /// The next token and its text. A `#` starts a comment.
    fn take(&mut self) -> (Token, &'a str) {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('#') {
            self.rest = self.rest.trim_start_matches(|c| c != '\n').trim_start();
        }
        let length = match self.rest.chars().next() {
            Some(first) if first.is_alphanumeric() => self.rest.find(|c: char| !c.is_alphanumeric()),
            _ if self.rest.starts_with("&&") || self.rest.starts_with("||") => Some(2),
            first => first.map(char::len_utf8),
        };
        let text;
        (text, self.rest) = self.rest.split_at(length.unwrap_or(self.rest.len()));
        (Token::of(text), text)
    }

    /// One or more items with `separator` between them.
    fn list(
        &mut self,
        separator: Token,
        item: impl Fn(&mut Self) -> Result<Rule, InputError>,
    ) -> Result<Vec<Rule>, InputError> {
        let mut items = Vec::new();
        loop {
            items.push(item(self)?);
            let before = self.rest;
            if self.take().0 != separator {
                self.rest = before;
                return Ok(items);
            }
        }
    }

    fn rule(&mut self, depth: usize) -> Result<Rule, InputError> {
        let term = |parser: &mut Self| {
            let factors = parser.list(Token::And, |parser| parser.factor(depth))?;
            Ok(Rule::at_least(factors.len(), factors))
        };
        Ok(Rule::at_least(1, self.list(Token::Or, term)?))
    }

    fn factor(&mut self, depth: usize) -> Result<Rule, InputError> {
        match self.take() {
            (Token::Nail(name), text) => self.nail(name, text),
            (Token::Open, open) => self.bracketed(open, depth, |parser| parser.rule(depth + 1)),
            (Token::Number(need), text) => self.threshold(need, text, depth),
            found => Err(self.unexpected(found, "a nail")),
        }
    }

    fn threshold(&mut self, need: usize, written: &str, depth: usize) -> Result<Rule, InputError> {
        let of = self.take();
        if of.0 != Token::Of {
            return Err(self.unexpected(of, "`of`"));
        }
        let items = match self.take() {
            (Token::Number(count), text) => (0..count).map(|nail| self.nail(Name::nth(nail), text)).collect(),
            (Token::Open, open) => {
                self.bracketed(open, depth, |parser| parser.list(Token::Comma, |parser| parser.rule(depth + 1)))
            }
            found => Err(self.unexpected(found, "a number of nails or a list in brackets")),
        }?;
        let fault = match need {
            0 => "`0 of` holds with no nail pulled, so the picture would never hang".into(),
            _ if need > items.len() => format!("{written} of {} can never be pulled", items.len()),
            _ => return Ok(Rule::at_least(need, items)),
        };
        Err(self.source.error_on(written, fault).help("in `K of N`, K is from 1 to N"))
    }

    fn bracketed<T>(
        &mut self,
        open: &str,
        depth: usize,
        inside: impl FnOnce(&mut Self) -> Result<T, InputError>,
    ) -> Result<T, InputError> {
        if depth == MAX_DEPTH {
            return Err(self
                .source
                .error_on(open, format!("brackets are nested deeper than the limit of {MAX_DEPTH}")));
        }
        let inner = inside(self)?;
        match self.take() {
            (Token::Close, close) if matches!((open, close), ("(", ")") | ("[", "]") | ("{", "}")) => Ok(inner),
            (Token::Close, close) => Err(self.source.error_on(close, format!("`{close}` cannot close `{open}`"))),
            (Token::End, _) => Err(self.source.error_on(open, "this bracket is never closed")),
            found => Err(self.unexpected(found, "`and`, `or` or a closing bracket")),
        }
    }

    fn nail(&mut self, name: Name, text: &str) -> Result<Rule, InputError> {
        let nail = self.names.iter().position(|&known| known == name).unwrap_or_else(|| {
            self.names.push(name);
            self.names.len() - 1
        });
        self.mentions += 1;
        if nail == MAX_NAILS {
            Err(self.source.error_on(text, format!("the rule has more nails than the limit of {MAX_NAILS}")))
        } else if self.mentions > MAX_MENTIONS {
            Err(self.source.error_on(text, format!("the rule names nails more than the limit of {MAX_MENTIONS} times")))
        } else {
            Ok(Rule::Nail(nail))
        }
    }

    fn unexpected(&self, (token, text): (Token, &str), wanted: &str) -> InputError {
        let error = |message: String| self.source.error_on(text, message);
        match token {
            Token::Not => {
                error(format!("a rule cannot use `{text}`: pulling another nail can never hang a fallen picture"))
                    .help("say which nails drop the picture, with `and`, `or` and `K of`")
            }
            Token::End => error(format!("the rule ends where {wanted} should come")).help(EXAMPLES),
            _ => {
                let is_name = token == Token::Other && text.starts_with(char::is_alphabetic);
                error(format!("expected {wanted} here")).help(if is_name { Name::HELP } else { EXAMPLES })
            }
        }
    }
}

/// A rule that a test knows to be well formed.
#[cfg(test)]
pub fn parsed(text: &str) -> Rule {
    parse(&Source::new("rule", text)).unwrap().0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_rule() {
        let rule = parsed("A or (B and C)");
        for text in ["A or B and C", "a OR b And c", "A|B&C", "A || [B && C]", "A ∨ B ∧ C", "# title\n1 of {A,\tB&C}\n"]
        {
            assert_eq!(parsed(text), rule, "{text}");
        }
        assert_eq!(parsed("2 of 3"), parsed("2 OF (A, B, C)"));
    }

    #[test]
    fn nails_are_numbered_in_the_order_of_their_names() {
        assert_eq!(parsed("A1 or Z or C").mentions(), [2, 1, 0]);
    }

    #[test]
    fn bad_rules_are_refused_with_the_reason() {
        let deep = "(".repeat(100_000);
        for (text, reason) in [
            ("A and not B", "never hang a fallen picture"),
            ("", "ends where a nail"),
            ("A B", "expected `and` or `or`"),
            ("(A or B", "never closed"),
            ("(A or B]", "cannot close"),
            ("A)", "closes nothing"),
            ("left or right", "expected a nail"),
            ("0 of 3", "never hang"),
            ("4 of 3", "never be pulled"),
            ("1 of 99999999999999999999999", "limit of 128"),
            (&deep, "limit of 200"),
        ] {
            let error = parse(&Source::new("rule", text)).unwrap_err();
            assert!(error.message().contains(reason), "{}", error.message());
        }
    }
}
