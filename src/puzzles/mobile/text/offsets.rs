//! The offsets form: `(-3,-1,2(-2,-1,1))` is a bar with unknown weights at -3 and -1, and another bar at 2.

use super::{Written, between, number, past_margin};
use crate::puzzle::tokens::holds_numbers;
use crate::puzzle::{InputError, Source};
use crate::puzzles::mobile::item::{Item, Label};
use crate::puzzles::mobile::limits;

const FORM: &str = "list the distances from the pivot, each perhaps with a bar after it, as in (-3,-1,2(-2,-1,1))";

/// Reads each mobile that starts a line, or follows a label such as `1.` or another mobile.
pub fn read(source: &Source) -> Result<Vec<Written<'_>>, InputError> {
    let (mut all, mut rest) = (Vec::new(), source.text());
    while !rest.is_empty() {
        rest = past_margin(rest);
        let Some(start) = start_of_bar(rest) else {
            rest = rest.split_once('\n').map_or(&rest[rest.len()..], |(_, later)| later);
            continue;
        };
        rest = &rest[start..];
        let mut reader = Reader { source, rest, weights: 0 };
        let items = reader.bar(1)?;
        all.push(Written { text: between(source, rest, &reader.rest[..0]), items, sketch: None });
        rest = reader.rest.trim_start_matches([' ', '\t', ',', ';', '.']);
        if !(rest.is_empty() || rest.starts_with(['\n', '%', '#', '/']) || opens_a_bar(rest)) {
            return Err(source.error_on(&rest[..0], "this comes after the top bar's closing bracket").help(FORM));
        }
    }
    Ok(all)
}

/// Where a mobile starts on the first line of a text.
fn start_of_bar(text: &str) -> Option<usize> {
    let is_numbered = |text: &str| {
        let after = text[1..].trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(')');
        after.is_some_and(|after| after.trim_start_matches([' ', '\t']).starts_with('('))
    };
    if opens_a_bar(text) && !is_numbered(text) {
        return Some(0);
    }
    let line = text.lines().next()?;
    let mut openings = line.match_indices('(').map(|(at, _)| at).take(2);
    openings.find(|&at| opens_a_bar(&line[at..]) && !is_numbered(&line[at..]) && holds_numbers(&line[at..]))
}

fn is_numeric(c: char) -> bool {
    c.is_ascii_digit() || "+-−".contains(c)
}

/// A title may start with a bracket too, as in `(3) Harder` or `(from a contest)`.
fn opens_a_bar(text: &str) -> bool {
    let Some(inside) = text.strip_prefix('(').map(str::trim_start) else { return false };
    let after_number = inside.trim_start_matches(|c: char| c.is_ascii_digit()).trim_start_matches([')', ' ', '\t']);
    !after_number.starts_with(char::is_alphabetic)
}

struct Reader<'a> {
    source: &'a Source,
    rest: &'a str,
    weights: usize,
}

impl Reader<'_> {
    fn error(&self, message: impl Into<String>) -> InputError {
        self.source.error_on(&self.rest[..self.rest.ceil_char_boundary(1)], message)
    }

    /// Skips blanks, and says whether `c` comes next.
    fn sees(&mut self, c: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.starts_with(c)
    }

    fn take(&mut self, c: char) -> bool {
        let seen = self.sees(c);
        self.rest = &self.rest[usize::from(seen)..];
        seen
    }

    fn bar(&mut self, depth: usize) -> Result<Vec<Item>, InputError> {
        limits::depth(depth).map_err(|message| self.error(message))?;
        let opening = &self.rest[..1];
        self.take('(');
        let mut items = Vec::new();
        while !self.take(')') {
            if self.rest.is_empty() {
                return Err(self.source.error_on(opening, "this bracket is never closed").help(FORM));
            }
            items.push(self.item(depth)?);
            self.take(',');
        }
        if items.is_empty() {
            Err(self.source.error_on(opening, "this bar has nothing on it").help(FORM))
        } else {
            Ok(items)
        }
    }

    fn item(&mut self, depth: usize) -> Result<Item, InputError> {
        let (word, rest) = self.rest.split_at(self.rest.find(|c| !is_numeric(c)).unwrap_or(self.rest.len()));
        if word.is_empty() {
            return Err(self.error("expected a distance").help(FORM));
        }
        let at = number(self.source, word, limits::distance)?;
        self.rest = rest;
        if self.sees('(') {
            return Ok(Item::bar(at, self.bar(depth + 1)?));
        }
        self.weights += 1;
        limits::weights(self.weights).map_err(|message| self.source.error_on(word, message))?;
        Ok(Item::weight(at, Label::Unnamed))
    }
}
