//! What a cell of a grid may hold, and how each value is written.

use std::ops::RangeInclusive;

use itertools::Itertools;
use serde_json::Value as Json;

use crate::search::Value;

/// How people leave a cell blank.
pub const BLANKS: [&str; 5] = ["", ".", "-", "_", "·"];

#[derive(Clone, Debug)]
pub enum Alphabet {
    /// These and no others. If the first is a single value, it is what a blank is read as.
    Listed(Vec<Choice>),
    /// From 1 to the width of the grid, which is square. A blank is 0.
    Square,
    /// Any number or word, and no blank.
    Labels,
}

#[derive(Clone, Debug)]
pub enum Choice {
    Range(RangeInclusive<Value>),
    /// A number or a text, and then others that stand for it.
    Single(Vec<Json>),
}

impl Alphabet {
    /// What a blank is read as, if there may be one.
    pub fn blank(&self) -> Option<Json> {
        match self {
            Self::Listed(choices) if let Some(Choice::Single(spellings)) = choices.first() => {
                spellings.first().cloned()
            }
            Self::Listed(_) | Self::Labels => None,
            Self::Square => Some(0.into()),
        }
    }

    /// The value of a cell in a grid of this width.
    pub fn read(&self, cell: &str, width: usize) -> Option<Json> {
        let number = whole_number(cell);
        let value = match self {
            Self::Listed(choices) => choices.iter().find_map(|choice| choice.read(cell, number)),
            Self::Square => {
                // Past 9, a grid without spaces goes on with letters.
                let letter = || Value::from_str_radix(cell, 36).ok().filter(|_| cell.len() == 1);
                number.or_else(letter).filter(|number| (1..=width as Value).contains(number)).map(Json::from)
            }
            Self::Labels => (!BLANKS.contains(&cell)).then(|| number.map_or_else(|| cell.into(), Json::from)),
        };
        value.or_else(|| self.blank().filter(|_| BLANKS.contains(&cell) || number == Some(0)))
    }

    /// Whether a character can be part of a cell, as opposed to a title.
    pub fn has(&self, c: char) -> bool {
        c.is_ascii_digit() || self.read(c.encode_utf8(&mut [0; 4]), 0).is_some()
    }

    /// What would be right in a grid of this width.
    pub fn describe(&self, width: usize) -> String {
        let values = match self {
            Self::Listed(choices) => choices.iter().skip(self.blank().iter().len()).map(Choice::describe).join(", "),
            Self::Square => format!("1 to {width}"),
            Self::Labels => "the name or number of its region".into(),
        };
        format!("a cell holds {values}{}", if self.blank().is_some() { ", or `.` if it is blank" } else { "" })
    }
}

impl Choice {
    fn read(&self, cell: &str, number: Option<Value>) -> Option<Json> {
        let is_spelled = |spelling: &Json| match spelling.as_str() {
            Some(text) => text.eq_ignore_ascii_case(cell),
            None => spelling.as_i64() == number,
        };
        match self {
            Self::Range(range) => number.filter(|number| range.contains(number)).map(Json::from),
            Self::Single(spellings) => spellings.iter().any(is_spelled).then(|| spellings[0].clone()),
        }
    }

    fn describe(&self) -> String {
        match self {
            Self::Range(range) => format!("{} to {}", range.start(), range.end()),
            Self::Single(spellings) => format!("`{}`", spelling(&spellings[0])),
        }
    }
}

/// A number, also as a spreadsheet writes it: `3.0`.
pub fn whole_number(cell: &str) -> Option<Value> {
    let is_zeros = |fraction: &str| matches!(fraction, "0" | "00");
    cell.split_once('.').filter(|(_, fraction)| is_zeros(fraction)).map_or(cell, |(whole, _)| whole).parse().ok()
}

/// A JSON value as it would stand in a grid of text.
pub fn spelling(value: &Json) -> String {
    match value {
        Json::Null => String::new(),
        Json::String(text) => text.clone(),
        other => other.to_string(),
    }
}
