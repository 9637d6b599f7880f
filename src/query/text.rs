//! Selected values as text.

use std::fmt::{self, Write};

use itertools::Itertools;

use super::interpreter::Output;
use crate::puzzle::Detail;

/// Appends `label = value` for each: on one line, or else one to a line with tables as grids.
pub fn write<'a>(shown: impl Iterator<Item = (&'a str, Output)>, detail: Detail, out: &mut String) {
    for (place, (label, value)) in shown.enumerate() {
        if place > 0 {
            out.push_str(if detail == Detail::Full { "\n" } else { ", " });
        }
        out.push_str(label);
        out.push_str(" =");
        if let Some(rows) = (detail == Detail::Full).then(|| rows_of(&value)).flatten() {
            write_grid(&rows, out);
        } else {
            out.push(' ');
            value.write(out).expect("a string takes any write");
        }
    }
    out.push('\n');
}

/// The members of each row, if the value is a table.
fn rows_of(value: &Output) -> Option<Vec<&[Output]>> {
    fn members(value: &Output) -> Option<&[Output]> {
        if let Output::List(members) = value { (!members.is_empty()).then_some(members) } else { None }
    }
    members(value)?.iter().map(members).collect()
}

fn write_grid(rows: &[&[Output]], out: &mut String) {
    let width = rows.iter().copied().flatten().map(|cell| cell.to_string().len()).max().unwrap_or(0);
    for row in rows {
        out.push_str("\n  ");
        let padded = |cell: &Output| {
            let text = cell.to_string();
            " ".repeat(width - text.len()) + &text
        };
        out.push_str(&row.iter().map(padded).join(" "));
    }
}

impl Output {
    /// Much quicker than going through a formatter, which matters when millions of solutions are listed.
    fn write(&self, out: &mut impl Write) -> fmt::Result {
        match self {
            Self::Undefined => out.write_str("undefined"),
            Self::Number(number) => out.write_str(itoa::Buffer::new().format(*number)),
            Self::Truth(truth) => out.write_str(if *truth { "true" } else { "false" }),
            Self::List(members) => {
                out.write_char('[')?;
                for (place, member) in members.iter().enumerate() {
                    if place > 0 {
                        out.write_str(", ")?;
                    }
                    member.write(out)?;
                }
                out.write_char(']')
            }
        }
    }

    /// The numbers in it, with truth values as 0 and 1.
    pub fn numbers(&self) -> Vec<i64> {
        match self {
            Self::Undefined => Vec::new(),
            Self::Number(number) => vec![*number],
            Self::Truth(truth) => vec![i64::from(*truth)],
            Self::List(members) => members.iter().flat_map(Self::numbers).collect(),
        }
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.write(f)
    }
}
