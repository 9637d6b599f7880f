//! Quoting a query in a message.

use itertools::Itertools;

use super::syntax::Span;
use crate::puzzle::Source;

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
