//! Values as they are given and shown.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Serialize, Serializer};
use unicode_width::UnicodeWidthStr;

use crate::puzzle::Detail;
use crate::puzzle::tokens::is_separator;
use crate::search::Value;

/// A value of a query. It prints as `solve` shows it, and serialises as `--json` does.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Output {
    /// No value. A solution never has one.
    Undefined,
    /// A whole number.
    Number(Value),
    /// A truth value.
    Truth(bool),
    /// Text.
    Text(Arc<str>),
    /// A list, a range or an array.
    List(Vec<Output>),
    /// An array that is indexed by a list, or a row of a table: each index with its value.
    Map(Vec<(Output, Output)>),
}

impl Output {
    /// The number, if it is one.
    pub fn number(&self) -> Option<Value> {
        if let Self::Number(number) = *self { Some(number) } else { None }
    }

    /// The numbers in it, in order, with truth values as 0 and 1.
    pub fn numbers(&self) -> Vec<Value> {
        let number = |leaf: &Self| if let Self::Truth(truth) = *leaf { Some(truth.into()) } else { leaf.number() };
        self.leaves().into_iter().filter_map(number).collect()
    }

    /// The members of a list or the values of a map, and otherwise nothing.
    pub fn members(&self) -> Vec<&Self> {
        match self {
            Self::List(members) => members.iter().collect(),
            Self::Map(entries) => entries.iter().map(|(_, value)| value).collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::List(_) | Self::Map(_) => self.members().into_iter().flat_map(Self::leaves).collect(),
            _ => vec![self],
        }
    }

    /// As a query would write it.
    pub(super) fn quoted(&self) -> String {
        if let Self::Text(text) = self { format!("{text:?}") } else { self.to_string() }
    }

    fn keys(&self) -> Vec<&Self> {
        if let Self::Map(entries) = self { entries.iter().map(|(key, _)| key).collect() } else { Vec::new() }
    }

    /// Writes it as a member, so that it can be read back. This is much quicker than going through a formatter,
    /// which matters when millions of solutions are listed.
    fn write(&self, out: &mut String) {
        let needs_quotes = |c: char| is_separator(c) || c.is_control() || "=:\"".contains(c);
        match self {
            Self::Undefined => out.push_str("undefined"),
            Self::Number(number) => out.push_str(itoa::Buffer::new().format(*number)),
            Self::Truth(truth) => out.push_str(if *truth { "true" } else { "false" }),
            Self::Text(text) if text.is_empty() || text.contains(needs_quotes) => {
                out.push_str(&serde_json::Value::from(&**text).to_string());
            }
            Self::Text(text) => out.push_str(text),
            Self::List(members) => write_all(['[', ']'], members, Self::write, out),
            Self::Map(entries) => {
                let entry = |(key, value): &(Self, Self), out: &mut String| {
                    *out += &(key.as_key() + ": ");
                    value.write(out);
                };
                write_all(['{', '}'], entries, entry, out);
            }
        }
    }

    fn written(&self) -> String {
        let mut text = String::new();
        self.write(&mut text);
        text
    }

    /// One token, even for a tuple.
    fn as_key(&self) -> String {
        Self::Text(self.to_string().into()).written()
    }

    /// The lines of a table, with any headings, if it is one.
    fn grid(&self) -> Option<Vec<Vec<String>>> {
        let rows = self.members();
        let headings = rows.first()?.keys();
        if rows.iter().any(|row| row.members().is_empty() || row.keys() != headings) {
            return None;
        }
        let mut lines = rows.iter().map(|row| row.members().into_iter().map(Self::written).collect_vec()).collect_vec();
        lines.iter_mut().zip(self.keys()).for_each(|(line, key)| line.insert(0, key.as_key() + ":"));
        if !headings.is_empty() {
            let corner = self.keys().first().map(|_| String::new());
            lines.insert(0, corner.into_iter().chain(headings.into_iter().map(Self::as_key)).collect());
        }
        Some(lines)
    }

    /// Numbers form a grid of equal cells. With headings or words, each column is as wide as it must be.
    fn write_grid(&self, lines: &[Vec<String>], out: &mut String) {
        let has_words = self.leaves().iter().any(|leaf| matches!(leaf, Self::Text(text) if text.width() > 2));
        let is_table = has_words || !self.keys().is_empty() || !self.members()[0].keys().is_empty();
        let mut widths = vec![0; lines.iter().map(Vec::len).max().unwrap_or(0)];
        for (column, cell) in lines.iter().flat_map(|line| line.iter().enumerate()) {
            widths[column] = widths[column].max(cell.width());
        }
        let widest = widths.iter().copied().max().unwrap_or(0);
        for line in lines {
            out.push_str(if is_table { "\n" } else { "\n " });
            for (cell, &width) in line.iter().zip(&widths) {
                let padding = " ".repeat(if is_table { width } else { widest } - cell.width());
                let gap = if is_table { "  " } else { " " };
                out.extend(if has_words { [gap, cell, &padding] } else { [gap, &padding, cell] });
            }
            out.truncate(out.trim_end_matches(' ').len());
        }
    }
}

fn write_all<T>([open, close]: [char; 2], all: &[T], write: impl Fn(&T, &mut String), out: &mut String) {
    out.push(open);
    for (place, one) in all.iter().enumerate() {
        if place > 0 {
            out.push_str(", ");
        }
        write(one, out);
    }
    out.push(close);
}

/// Whether text can be read back without quotes. A word before `=` would be taken for the next label.
fn can_stand_bare(text: &str) -> bool {
    let ends_in_word = |part: &str| {
        part.trim_end()
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .ends_with(|c: char| c.is_alphabetic() || c == '_')
    };
    !text.contains(|c: char| c.is_control() || c == '"')
        && !text.chars().all(is_separator)
        && !text.split('=').rev().skip(1).any(ends_in_word)
}

/// Appends `label = value` for each: on one line, or else one to a line with tables as grids.
pub fn write<'a>(shown: impl IntoIterator<Item = (&'a str, Output)>, detail: Detail, out: &mut String) {
    for (place, (label, value)) in shown.into_iter().enumerate() {
        if place > 0 {
            out.push_str(if detail == Detail::Full { "\n" } else { ", " });
        }
        out.push_str(label);
        out.push_str(" =");
        if let Some(lines) = (detail == Detail::Full).then(|| value.grid()).flatten() {
            value.write_grid(&lines, out);
            continue;
        }
        out.push(' ');
        match &value {
            // A sentence or a sum stands alone, and so needs no quotes.
            Output::Text(text) if can_stand_bare(text) => {
                out.push_str(text);
            }
            _ => value.write(out),
        }
    }
    out.push('\n');
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Self::Text(text) = self { f.write_str(text) } else { f.write_str(&self.written()) }
    }
}

impl Serialize for Output {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Undefined => serializer.serialize_unit(),
            Self::Number(number) => serializer.serialize_i64(*number),
            Self::Truth(truth) => serializer.serialize_bool(*truth),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(members) => serializer.collect_seq(members),
            Self::Map(entries) => serializer.collect_map(entries.iter().map(|(key, value)| (key.to_string(), value))),
        }
    }
}
