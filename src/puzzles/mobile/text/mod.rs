//! A mobile as text (a drawing, offsets or a UVa 839 case), its answers, and how messages speak of it.

pub mod answer;
pub mod ascii;
mod drawing;
mod graph;
mod offsets;
mod sketch;
mod strokes;
mod uva;
pub mod words;

pub use sketch::Sketch;

use super::item::Item;
use crate::model::Value;
use crate::puzzle::tokens::holds_numbers;
use crate::puzzle::{InputError, Source};

/// One mobile of a text.
pub struct Written<'a> {
    /// The part of the source that it takes.
    pub text: &'a str,
    /// What hangs from the top bar.
    pub items: Vec<Item>,
    /// How it looks, if it is a drawing.
    pub sketch: Option<Sketch>,
}

/// Reads every mobile in a text, of which there is at least one.
pub fn read(source: &Source) -> Result<Vec<Written<'_>>, InputError> {
    for form in [drawing::read, offsets::read, uva::read] {
        let all = form(source)?;
        if !all.is_empty() {
            return refuse_unread_data(source, &all).map(|()| all);
        }
    }
    Err(source.error_on(source.text().trim(), "there is no mobile here").help(
        "draw one with | for strings and +--+ for bars, or write offsets such as (-3,-1,2(-2,-1,1)), \
         or give a bar a line as in UVa 839",
    ))
}

/// What lies between the mobiles must be titles, or a mobile in another form or with a slip would be lost.
fn refuse_unread_data(source: &Source, all: &[Written]) -> Result<(), InputError> {
    let (text, mut start) = (source.text(), 0);
    for span in all.iter().map(|written| source.span_of(written.text)).chain(std::iter::once(text.len()..text.len())) {
        if let Some(line) = text[start..span.start].lines().find(|line| holds_numbers(line)) {
            let error = source.error_on(line.trim(), "these numbers are no part of a mobile");
            return Err(error.help("write all the mobiles of a file in one form, and no list of numbers in a title"));
        }
        start = span.end;
    }
    Ok(())
}

/// Reads a text that must hold just one mobile.
pub fn read_one(source: &Source) -> Result<Written<'_>, InputError> {
    let mut all = read(source)?;
    match all.get(1) {
        Some(second) => Err(source.error_on(second.text.trim(), "this is a second mobile").help("give just one here")),
        None => Ok(all.swap_remove(0)),
    }
}

/// Whether a text has a drawing in it, good or bad.
pub fn has_drawing(text: &str) -> bool {
    text.lines().any(strokes::starts_drawing)
}

/// A line without the blanks, comment marks and Markdown fences that it starts with.
fn past_margin(line: &str) -> &str {
    let line = line.trim_start();
    let line = line.strip_prefix("--").filter(|rest| !rest.starts_with(|c: char| !c.is_whitespace())).unwrap_or(line);
    line.trim_start_matches(|c: char| c.is_whitespace() || "%;#*/>`".contains(c))
}

/// The text from the start of one slice of the source to the end of another.
fn between<'a>(source: &'a Source, first: &str, last: &str) -> &'a str {
    &source.text()[source.span_of(first).start..source.span_of(last).end]
}

/// A whole number that passes `limit`.
fn number(source: &Source, word: &str, limit: fn(Value) -> Result<Value, String>) -> Result<Value, InputError> {
    let value = match word.replace('−', "-").parse::<Value>() {
        Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => limit(Value::MAX),
        Err(error) if *error.kind() == std::num::IntErrorKind::NegOverflow => limit(Value::MIN),
        Err(_) => Err("expected a whole number".into()),
        Ok(value) => limit(value),
    };
    value.map_err(|message| source.error_on(word, message))
}
