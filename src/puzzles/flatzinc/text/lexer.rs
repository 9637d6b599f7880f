//! Cuts FlatZinc into names, numbers, strings and marks.

use crate::model::{Domain, MAX_MAGNITUDE, Value};
use crate::puzzle::{InputError, Source};

/// A text with one token of lookahead. The token at the end is empty.
pub struct Lexer<'a> {
    pub source: &'a Source,
    pub token: &'a str,
    /// Where the token ends.
    end: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a Source) -> Self {
        let mut lexer = Self { source, token: "", end: 0 };
        lexer.take();
        lexer
    }

    /// Returns the token, and moves on to the next.
    pub fn take(&mut self) -> &'a str {
        let text = self.source.text();
        let bytes = text.as_bytes();
        let run =
            |from: usize, goes_on: fn(u8) -> bool| from + bytes[from..].iter().take_while(|&&b| goes_on(b)).count();
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        let mut start = self.end;
        self.end = loop {
            start = run(start, |byte| byte.is_ascii_whitespace());
            match bytes[start..] {
                [] => break start,
                [b'%', ..] => start = run(start, |byte| byte != b'\n'),
                [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => {
                    let end = run(start + 1, is_word);
                    let has_fraction = matches!(bytes[end..], [b'.', b'0'..=b'9', ..]);
                    break if has_fraction { run(end + 1, is_word) } else { end };
                }
                [first, ..] if is_word(first) => break run(start, is_word),
                [b'.', b'.', ..] | [b':', b':', ..] => break start + 2,
                [b'"', ..] => break end_of_string(bytes, start),
                _ if text[start..].starts_with(char::is_whitespace) => start = text.ceil_char_boundary(start + 1),
                _ => break text.ceil_char_boundary(start + 1),
            }
        };
        std::mem::replace(&mut self.token, &text[start..self.end])
    }

    /// Takes the token if it is this one.
    #[inline]
    pub fn skip(&mut self, token: &str) -> bool {
        let is_next = self.token == token;
        if is_next {
            self.take();
        }
        is_next
    }

    #[inline]
    pub fn expect(&mut self, token: &str) -> Result<(), InputError> {
        if self.skip(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    pub fn sees_number(&self) -> bool {
        matches!(self.token.as_bytes(), [b'0'..=b'9', ..] | [b'-', _, ..])
    }

    pub fn name(&mut self) -> Result<&'a str, InputError> {
        let is_name = self.token.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        if is_name { Ok(self.take()) } else { Err(self.unexpected("a name")) }
    }

    pub fn number(&mut self) -> Result<Value, InputError> {
        let (sign, digits) = self.token.strip_prefix('-').map_or((1, self.token), |digits| (-1, digits));
        let size = match digits.as_bytes() {
            [b'0', b'x', ..] => Value::from_str_radix(&digits[2..], 16),
            [b'0', b'o', ..] => Value::from_str_radix(&digits[2..], 8),
            _ => digits.parse(),
        };
        match size {
            Ok(size) if size <= MAX_MAGNITUDE => {
                self.take();
                Ok(sign * size)
            }
            _ if !self.sees_number() => Err(self.unexpected("a whole number")),
            _ if digits.contains(['.', 'e', 'E']) && !digits.contains('x') => Err(self.refuse_floats(self.token)),
            _ => Err(self.source.error_on(self.token, "this is not a whole number within the limit of ±2^61")),
        }
    }

    /// Reads `1..3` or `{1, 2, 3}`.
    pub fn set(&mut self) -> Result<Domain, InputError> {
        if !self.skip("{") {
            let first = self.number()?;
            self.expect("..")?;
            return Ok((first..=self.number()?).into());
        }
        let mut values = Vec::new();
        while !self.skip("}") {
            values.push(self.number()?);
            if self.token != "}" {
                self.expect(",")?;
            }
        }
        Ok(values.into_iter().collect())
    }

    /// Passes over an annotation's arguments, or whatever else is in the brackets that open here.
    pub fn skip_brackets(&mut self) -> Result<(), InputError> {
        let (opening, mut depth) = (self.token, 0_usize);
        loop {
            match self.token {
                "(" | "[" | "{" => depth += 1,
                _ if depth == 0 => return Ok(()),
                ")" | "]" | "}" => depth -= 1,
                "" | ";" => return Err(self.source.error_on(opening, "this bracket is never closed")),
                _ => {}
            }
            self.take();
            if depth == 0 {
                return Ok(());
            }
        }
    }

    pub fn unexpected(&self, wanted: &str) -> InputError {
        let found = if self.token.is_empty() { "the end of the file".into() } else { format!("`{:.20}`", self.token) };
        self.source.error_on(self.token, format!("expected {wanted}, and found {found}"))
    }

    pub fn refuse_floats(&self, place: &str) -> InputError {
        self.source.error_on(place, "floats are not supported").help("scale them to whole numbers in the model")
    }
}

fn end_of_string(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while at < bytes.len() && bytes[at] != b'"' {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    bytes.len().min(at + 1)
}
