//! The input of UVa problem 839: the number of cases, then a line for each bar.
//!
//! A line is the left weight, left distance, right weight and right distance. A weight of 0 stands for a lower bar,
//! whose lines follow, the left side's first.

use itertools::Itertools;

use super::{Written, between, number, past_margin};
use crate::model::Value;
use crate::puzzle::{InputError, Source};
use crate::puzzles::mobile::item::{Item, Label};
use crate::puzzles::mobile::limits;

const FORM: &str = "a bar's line is: left weight, left distance, right weight, right distance";

/// Reads every case. Their number may be left out, and titles may come before it.
pub fn read(source: &Source) -> Result<Vec<Written<'_>>, InputError> {
    let is_title = |line: &&str| !line.starts_with(|c: char| c.is_ascii_digit()) || line.contains(char::is_alphabetic);
    let lines = source.text().lines().map(|line| past_margin(line).trim_end()).filter(|line| !line.is_empty());
    let mut lines = lines.skip_while(is_title).peekable();
    let stated = lines.next_if(|line| words(line).count() == 1);
    let mut all = Vec::new();
    while let Some(first) = lines.next() {
        let mut reader = Reader { source, lines: &mut lines, last: first, weights: 0 };
        let items = reader.bar(1)?;
        all.push(Written { text: between(source, first, reader.last), items, sketch: None });
    }
    match stated {
        Some(stated) if stated.parse() != Ok(all.len()) => Err(source
            .error_on(stated, format!("this is the number of mobiles, but the lines below make {}", all.len()))
            .help("a weight of 0 stands for a lower bar, which needs a line of its own")),
        _ => Ok(all),
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty())
}

struct Reader<'a, 'b> {
    source: &'a Source,
    lines: &'b mut dyn Iterator<Item = &'a str>,
    /// The line that was taken last.
    last: &'a str,
    weights: usize,
}

impl Reader<'_, '_> {
    fn bar(&mut self, depth: usize) -> Result<Vec<Item>, InputError> {
        limits::depth(depth).map_err(|message| self.source.error_on(self.last, message))?;
        let Some((left, left_distance, right, right_distance)) = words(self.last).collect_tuple() else {
            return Err(self.source.error_on(self.last, "expected four whole numbers").help(FORM));
        };
        Ok(vec![self.item(left, left_distance, -1, depth)?, self.item(right, right_distance, 1, depth)?])
    }

    fn item(&mut self, weight: &str, distance: &str, side: Value, depth: usize) -> Result<Item, InputError> {
        let (value, length) =
            (number(self.source, weight, limits::weight)?, number(self.source, distance, limits::distance)?);
        if length < 0 {
            return Err(self.source.error_on(distance, "a distance cannot be negative in this form").help(FORM));
        }
        if value > 0 {
            self.weights += 1;
            limits::weights(self.weights).map_err(|message| self.source.error_on(weight, message))?;
            return Ok(Item::weight(side * length, Label::Given(value)));
        }
        let missing = || self.source.error_on(weight, "this 0 stands for a lower bar, but no line is left for it");
        self.last = self.lines.next().ok_or_else(missing)?;
        Ok(Item::bar(side * length, self.bar(depth + 1)?))
    }
}
