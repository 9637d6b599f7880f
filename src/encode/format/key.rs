//! The comments of an export that say how to read an answer from an assignment.
//!
//! ```text
//! c variables 12
//! c answer x in 1..4 as direct 1..4
//! c answer y in 2,3,5 as order 5..6
//! c answer z in 7..7 as log none
//! ```

use std::io::{self, Write};

use itertools::Itertools;

use crate::encode::cnf::Block;
use crate::encode::int::Layout;
use crate::encode::{Assignment, IntEncoding};
use crate::model::{Domain, Value};

/// Where each position of an answer is in a formula.
#[derive(Debug)]
pub(crate) struct Key {
    /// The formula's variables.
    pub variables: u64,
    answer: Vec<(String, Layout)>,
}

impl Key {
    pub(super) fn write<'a>(
        variables: u64,
        answer: impl Iterator<Item = (String, &'a Layout)>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        writeln!(out, "c variables {variables}")?;
        for (name, layout @ Layout { int, block, domain }) in answer {
            if domain.is_range() {
                write!(out, "c answer {name} in {}..{}", domain.min(), domain.max())?;
            } else {
                write!(out, "c answer {name} in {}", domain.values().format(","))?;
            }
            match block.len {
                0 => writeln!(out, " as {} none", int.name())?,
                _ => writeln!(out, " as {} {}..{}", int.name(), block.first, layout.last_variable())?,
            }
        }
        Ok(())
    }

    /// Reads a file's comments, each as its first word and the rest. An error is the part that cannot be read.
    pub fn read<'a>(comments: impl Iterator<Item = (&'a str, &'a str)>) -> Result<Self, &'a str> {
        let mut key = Self { variables: 0, answer: Vec::new() };
        for (word, rest) in comments {
            match word {
                "variables" => {
                    key.variables = rest.parse::<i32>().ok().and_then(|count| count.try_into().ok()).ok_or(rest)?
                }
                "answer" => key.answer.push(position(rest, key.variables).ok_or(rest)?),
                _ => {}
            }
        }
        Ok(key)
    }

    /// The answer in an assignment. An error is the name of a position that has no single value.
    pub fn answer(&self, assignment: &Assignment) -> Result<Vec<Value>, &str> {
        self.answer.iter().map(|(name, layout)| layout.value(assignment).ok_or(&**name)).collect()
    }
}

/// It is read from the right, since the name may hold anything.
fn position(text: &str, variables: u64) -> Option<(String, Layout)> {
    let words = text.split_whitespace().collect_vec();
    let [ref name @ .., "in", values, "as", int, bits] = words[..] else { return None };
    let domain: Domain = match values.split_once("..") {
        Some((min, max)) => (min.parse().ok()?..=max.parse().ok()?).into(),
        None => values.split(',').map(|value| value.parse::<Value>().ok()).collect::<Option<_>>()?,
    };
    let int = *IntEncoding::ALL.iter().find(|known| known.name() == int)?;
    let (first, last): (u32, u32) = match bits.split_once("..") {
        Some((first, last)) => (first.parse().ok()?, last.parse().ok()?),
        None => (bits == "none").then_some((1, 0))?,
    };
    let len = last.checked_sub(first.checked_sub(1)?)?;
    let fits = u64::from(last) <= variables && u64::from(len) == Layout::size(int, None, domain.size()).variables;
    fits.then(|| (name.join(" "), Layout { int, block: Block { first, len }, domain }))
}
