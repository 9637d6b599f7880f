//! Quoting a query in a message.

use std::fmt::Display;

use itertools::Itertools;

use super::syntax::Span;
use crate::puzzle::Source;

/// The most cells or lines that are named in a row.
const MOST_NAMED: usize = 12;

/// The most bytes quoted of one expression.
const EXCERPT_BYTES: usize = 100;

/// The text of a span on one line, cut short if it is long.
pub fn excerpt(source: &Source, span: &Span) -> String {
    let mut text = source.text()[span.clone()].split_whitespace().join(" ");
    if text.len() > EXCERPT_BYTES {
        text.truncate(text.floor_char_boundary(EXCERPT_BYTES));
        text.push('…');
    }
    text
}

/// The number of the line where a span starts.
pub fn line_of(source: &Source, span: &Span) -> usize {
    source.text()[..span.start].matches('\n').count() + 1
}

/// A message after the number of the line where the span starts.
pub fn cite(source: &Source, span: &Span, message: &str) -> String {
    format!("line {}: {message}", line_of(source, span))
}

/// Some things as `a, b and c`, cut short if they are many.
pub fn listed(things: &[impl Display]) -> String {
    match things {
        [] => String::new(),
        [only] => only.to_string(),
        [others @ .., last] if others.len() < MOST_NAMED => format!("{} and {last}", others.iter().format(", ")),
        _ => format!("{} and {} more", things[..MOST_NAMED].iter().format(", "), things.len() - MOST_NAMED),
    }
}
