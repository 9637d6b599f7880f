//! The one way that an answer is cut into tokens. Each is a slice of the text, so an error can point at it.

use std::borrow::Cow;

use itertools::Itertools;

use super::{InputError, OPEN, Source};
use crate::search::Value;

/// Whether a character only stands between tokens.
pub fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '|' | '(' | ')' | '[' | ']' | '{' | '}')
}

/// Whether a token joins a name to its value.
pub fn is_sign(token: &str) -> bool {
    matches!(token, "=" | ":")
}

/// Words, numbers and JSON strings. An empty cell between two of them, as in `1,,3`, is an empty token.
#[derive(Clone, Debug)]
pub struct Tokens<'a> {
    rest: &'a str,
    splits_signs: bool,
    has_begun: bool,
}

impl<'a> Tokens<'a> {
    /// The tokens of a text, among which `=` and `:` stand alone.
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, splits_signs: true, has_begun: false }
    }

    /// The same, but `=` and `:` may be part of a word.
    pub fn words(text: &'a str) -> Self {
        Self { splits_signs: false, ..Self::new(text) }
    }

    /// The text that has not been read.
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    fn length_of_first(&self, text: &str) -> usize {
        let is_sign = |c| self.splits_signs && matches!(c, '=' | ':');
        if text.starts_with('"') {
            let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
            return if matches!(strings.next(), Some(Ok(_))) { strings.byte_offset() } else { text.len() };
        }
        text.find(|c| is_separator(c) || is_sign(c)).unwrap_or(text.len()).max(1)
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let (gap, text) = self.rest.split_at(self.rest.find(|c| !is_separator(c))?);
        let token;
        (token, self.rest) = match empty_cell(gap).filter(|_| self.has_begun) {
            Some(at) => self.rest[at..].split_at(0),
            None => text.split_at(self.length_of_first(text)),
        };
        self.has_begun = true;
        Some(token)
    }
}

/// Where the first empty cell ends in a run of separators. Those at the end of a line are only padding.
fn empty_cell(gap: &str) -> Option<usize> {
    let marks = gap.char_indices().filter(|(_, c)| !c.is_whitespace());
    let (_, (end, _)) = marks.tuple_windows().find(|((_, a), (_, b))| a == b && matches!(a, ',' | ';'))?;
    (!gap.contains('\n')).then_some(end)
}

/// The text that a token stands for, without its quotes.
pub fn unquoted(token: &str) -> Cow<'_, str> {
    serde_json::from_str::<String>(token).map_or(token.into(), Cow::Owned)
}

/// Each character of each token, without quotes, for answers that are written as `abc` or `a, b, c` alike.
pub fn characters(text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |c| is_separator(c) || matches!(c, '"' | '\'');
    let tokens = text.split(['"', '\'']).flat_map(Tokens::words);
    tokens.flat_map(move |token| token.matches(move |c| !is_gap(c)).chain(token.is_empty().then_some(token)))
}

/// A token as a whole number.
pub fn number(source: &Source, token: &str) -> Result<Value, InputError> {
    token.trim_matches('"').parse().map_err(|_| match token {
        "" => source.error_on(token, "this cell is empty"),
        _ => source.error_on(token, format!("expected a whole number that is not huge, and found `{token:.20}`")),
    })
}

/// A token as a whole number, or as [`OPEN`] if it marks a value that is not filled in.
pub fn number_or_open(source: &Source, token: &str) -> Result<Value, InputError> {
    if matches!(token, "." | "?" | "_" | "-" | "·" | "null") { Ok(OPEN) } else { number(source, token) }
}

/// Whether a line has numbers side by side, or one after a colon at its end, as data has and a title has not.
pub fn holds_numbers(line: &str) -> bool {
    let is_number = |token: &str| token.trim_start_matches('−').parse::<Value>().is_ok();
    let tokens = || Tokens::new(line).filter(|token| !token.is_empty());
    tokens().tuple_windows().any(|(first, second)| is_number(first) && is_number(second))
        || tokens().tuple_windows().last().is_some_and(|(sign, last)| sign == ":" && is_number(last))
}

/// The text without the lines of words above its numbers.
pub fn below_titles(text: &str) -> &str {
    let has_word = |line: &str| Tokens::new(line).any(|token| token.starts_with(char::is_alphabetic));
    let is_title = |line: &&str| {
        line.chars().all(is_separator) || line.starts_with("```") || (has_word(line) && !holds_numbers(line))
    };
    let titles: usize = text.split_inclusive('\n').take_while(is_title).map(str::len).sum();
    if titles == text.len() { text } else { &text[titles..] }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn separators_are_dropped_but_empty_cells_are_not() {
        for (text, expected) in [
            ("[1, -2];(3) | {4}", &["1", "-2", "3", "4"][..]),
            (r#"a=1 "b, c": 2"#, &["a", "=", "1", r#""b, c""#, ":", "2"]),
            ("1,,, 4", &["1", "", "", "4"]),
            ("1; ;3,,,\n4,,", &["1", "", "3", "4"]),
            ("[[1,2],[3]]", &["1", "2", "3"]),
        ] {
            assert_eq!(Tokens::new(text).collect_vec(), expected, "{text}");
        }
        assert_eq!(characters(r#"["ab", 'c'] d,,é"#).collect_vec(), ["a", "b", "c", "d", "", "é"]);
    }

    #[test]
    fn a_line_that_holds_numbers_is_no_title() {
        assert_eq!(below_titles("Puzzle 3, for 8 queens\n\na b\n2 4"), "2 4");
        for text in ["Answer 2 4\n1 3", "Answer: 2\n4", "2 4x\n1 3", "only words"] {
            assert_eq!(below_titles(text), text);
        }
    }
}
