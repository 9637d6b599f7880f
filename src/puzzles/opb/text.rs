//! Reads OPB, the format of the pseudo-Boolean competitions, with products, `~`, `<=` and `max:`.

use std::iter::Peekable;

use smallvec::SmallVec;

use super::{Constraint, Opb, Term};
use crate::model::MAX_MAGNITUDE;
use crate::puzzle::{InputError, Source};
use crate::puzzles::cnf::{Literal, MAX_VARIABLES};
use crate::search::{Sense, Value};

/// The sizes of a statement's numbers, together. A negated literal makes its coefficient count twice in a model.
const MAX_SIZES: Value = MAX_MAGNITUDE / 2;

const FORM: &str =
    "a constraint is written `+2 x1 -1 ~x2 >= 1 ;`, an objective `min: +1 x1 ;`, and a comment after `*`";

pub fn read(source: &Source, strict: bool) -> Result<Opb, InputError> {
    let lines = source.text().lines().map(without_comment).zip(1..);
    let tokens = lines.flat_map(|(line, number)| tokens(line).map(move |token| (token, number)));
    let mut reader = Reader { source, tokens: tokens.peekable(), variables: 0, sizes: 0 };
    let mut opb = Opb { variables: 0, objective: None, constraints: Vec::new(), warnings: Vec::new() };
    while let Some(&(first, line)) = reader.tokens.peek() {
        reader.sizes = 0;
        let senses = [("min", Sense::Minimize), ("max", Sense::Maximize)];
        match senses.into_iter().find(|(word, _)| first.eq_ignore_ascii_case(word)) {
            Some(_) if opb.objective.is_some() => return Err(source.error_on(first, "this is a second objective")),
            Some((_, sense)) => {
                reader.take();
                reader.expect(":")?;
                opb.objective = Some((sense, reader.terms()?));
            }
            None => opb.constraints.push(reader.constraint(line)?),
        }
        reader.expect(";")?;
    }
    let (variables, constraints) = (declared(source, "#variable="), declared(source, "#constraint="));
    if let Some((_, word)) = variables.filter(|&(variables, _)| variables > MAX_VARIABLES) {
        return Err(too_many_variables(source, word));
    }
    if variables.is_none() && opb.objective.is_none() && opb.constraints.is_empty() {
        return Err(InputError::new(format!("{} holds no constraint", source.name())).help(FORM));
    }
    if let Some((declared, word)) = constraints.filter(|&(declared, _)| declared != opb.constraints.len()) {
        let counts = format!("the header's constraint count is {declared}, but the file has {}", opb.constraints.len());
        if strict && declared > opb.constraints.len() {
            let error = source.error_on(word, format!("the file is cut short: {counts}"));
            return Err(error.help("if the file is whole, add strict=false"));
        }
        opb.warnings.push(counts);
    }
    Ok(Opb { variables: reader.variables.max(variables.map_or(0, |(variables, _)| variables)), ..opb })
}

/// A `*` starts a comment at the start of a line, or after a statement.
fn without_comment(line: &str) -> &str {
    let mut starts = line.match_indices('*').map(|(at, _)| line[..at].trim_end());
    starts.find(|before| before.is_empty() || before.ends_with(';')).unwrap_or(line)
}

/// A number that the comments at the top give after this key, and its text.
fn declared<'a>(source: &'a Source, key: &str) -> Option<(usize, &'a str)> {
    let mut comments = source.text().lines().map(str::trim).take_while(|line| line.is_empty() || line.starts_with('*'));
    let word = comments.find_map(|line| line.split_once(key))?.1.split_whitespace().next()?;
    word.bytes().all(|byte| byte.is_ascii_digit()).then(|| (word.parse().unwrap_or(usize::MAX), word))
}

/// Numbers with their signs, literals, comparisons and single marks. The oldest files put `*` after a coefficient.
fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '*');
        let goes_on: fn(char) -> bool = match rest.chars().next()? {
            '+' | '-' | '0'..='9' => |c| c.is_ascii_digit() || c == '.',
            '<' | '>' => |c| c == '=',
            ';' | ':' | '=' => |_| false,
            _ => |c| c.is_alphanumeric() || c == '_',
        };
        let length = rest.char_indices().skip(1).find(|&(_, c)| !goes_on(c)).map_or(rest.len(), |(at, _)| at);
        let token;
        (token, rest) = rest.split_at(length);
        Some(token)
    })
}

fn too_many_variables(source: &Source, word: &str) -> InputError {
    source.error_on(word, format!("this is past the limit of {MAX_VARIABLES} variables"))
}

struct Reader<'a, Tokens: Iterator> {
    source: &'a Source,
    /// Each with the number of its line.
    tokens: Peekable<Tokens>,
    variables: usize,
    /// The sizes of the numbers in the statement so far.
    sizes: Value,
}

impl<'a, Tokens: Iterator<Item = (&'a str, usize)>> Reader<'a, Tokens> {
    /// The token at the end is empty.
    fn peek(&mut self) -> &'a str {
        let text = self.source.text();
        self.tokens.peek().map_or(&text[text.len()..], |(token, _)| token)
    }

    fn take(&mut self) -> &'a str {
        let token = self.peek();
        self.tokens.next();
        token
    }

    fn unexpected(&self, token: &str, wanted: &str) -> InputError {
        let found = if token.is_empty() { "the end of the file".into() } else { format!("`{token:.20}`") };
        self.source.error_on(token, format!("expected {wanted}, and found {found}")).help(FORM)
    }

    fn expect(&mut self, wanted: &str) -> Result<(), InputError> {
        let token = self.take();
        if token == wanted { Ok(()) } else { Err(self.unexpected(token, &format!("`{wanted}`"))) }
    }

    fn constraint(&mut self, line: usize) -> Result<Constraint, InputError> {
        let (terms, comparison) = (self.terms()?, self.take());
        if ![">=", "=", "<="].contains(&comparison) {
            return Err(self.unexpected(comparison, "a coefficient, `>=`, `=` or `<=`"));
        }
        let bound = Some(self.number()?);
        let [at_least, at_most] = ["<=", ">="].map(|other| bound.filter(|_| comparison != other));
        Ok(Constraint { terms, at_least, at_most, line })
    }

    fn terms(&mut self) -> Result<Vec<Term>, InputError> {
        let mut terms = Vec::new();
        while self.peek().starts_with(|c: char| c.is_ascii_digit() || c == '+' || c == '-') {
            let (coefficient, mut literals) = (self.number()?, SmallVec::new());
            literals.push(self.literal()?);
            while self.peek().starts_with(['x', 'X', '~']) {
                literals.push(self.literal()?);
            }
            terms.push(Term { coefficient, literals });
        }
        Ok(terms)
    }

    fn number(&mut self) -> Result<Value, InputError> {
        let first = self.take();
        // A sign may stand apart from its digits.
        let token = if first == "+" || first == "-" { self.take() } else { first };
        let digits = if token == first { token.strip_prefix(['+', '-']).unwrap_or(token) } else { token };
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(self.unexpected(token, "a whole number"));
        }
        let size = digits.parse().unwrap_or(Value::MAX);
        self.sizes = self.sizes.saturating_add(size);
        if self.sizes > MAX_SIZES {
            return Err(self.source.error_on(token, "the numbers of this statement together pass the limit of 2^60"));
        }
        Ok(if first.starts_with('-') { -size } else { size })
    }

    fn literal(&mut self) -> Result<Literal, InputError> {
        let token = self.take();
        let (sign, name) = token.strip_prefix('~').map_or((1, token), |name| (-1, name));
        let number =
            name.strip_prefix(['x', 'X']).and_then(|digits| digits.parse::<u128>().ok()).filter(|&number| number > 0);
        let number = number.ok_or_else(|| self.unexpected(token, "a variable, from `x1` on"))?;
        if number > MAX_VARIABLES as u128 {
            return Err(too_many_variables(self.source, token));
        }
        self.variables = self.variables.max(number as usize);
        Ok(sign * number as Literal)
    }
}
