//! Reading the values that someone gives for what a query selects.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json};

use super::lexer::leading_word;
use super::syntax::Query;
use crate::puzzle::{Claim, InputError, Source};
use crate::search::Value;

/// For each of [`Query::labelled`], its numbers if it is given. Truth values are 0 and 1.
pub type Given = Vec<Option<Vec<Value>>>;

/// Reads JSON, `name = value` pairs, or bare values in the order selected, which are cut up by `sizes`.
pub fn read(claim: &Claim, query: &Query, sizes: &[usize]) -> Result<Given, InputError> {
    let labels = Labels::new(query, claim.source());
    match claim.json()? {
        Some(object) => labels.read_json(&object),
        None => labels.read_text(&sizes[..query.shown.len()]),
    }
}

struct Labels<'a> {
    source: &'a Source,
    all: Vec<&'a str>,
    /// How many of them are selected.
    shown: usize,
    places: FxHashMap<&'a str, usize>,
    /// The labels that are no mere word, such as `a + b`.
    phrases: Vec<&'a str>,
}

impl<'a> Labels<'a> {
    fn new(query: &'a Query, source: &'a Source) -> Self {
        let all = query.labelled().map(|item| item.label.as_str()).collect_vec();
        let phrases = all.iter().copied().filter(|label| !is_name(label)).collect();
        Self { source, places: all.iter().copied().zip(0..).collect(), phrases, all, shown: query.shown.len() }
    }

    fn read_json(&self, object: &Map<String, Json>) -> Result<Given, InputError> {
        let mut given = vec![None; self.all.len()];
        for (label, value) in object {
            let text = self.source.text();
            let key = text.find(&format!("\"{label}\"")).map_or(text, |at| &text[at + 1..][..label.len()]);
            let numbers = given[self.place(label, key)?].insert(Vec::new());
            flatten(value, numbers).ok_or_else(|| {
                self.source.error_on(key, format!("`{label}` must hold whole numbers, or true and false"))
            })?;
        }
        Ok(given)
    }

    fn read_text(&self, sizes: &[usize]) -> Result<Given, InputError> {
        if let &[size] = sizes
            && let Some(digits) = digit_rows(self.source.text(), size)
        {
            return Ok(vec![Some(digits)]);
        }
        let (mut given, mut bare): (Given, _) = (vec![None; self.all.len()], Vec::new());
        let (mut rest, mut current) = (self.source.text(), None);
        while let Some(next) = rest.chars().next() {
            if let Some((label, after)) = self.label_at(rest) {
                let place = self.place(label, label)?;
                if !bare.is_empty() {
                    return Err(self.source.error_on(label, "the values before this have no name").help(self.form()));
                }
                if given[place].replace(Vec::new()).is_some() {
                    return Err(self.source.error_on(label, format!("`{label}` is given twice")));
                }
                (rest, current) = (after, Some(place));
            } else if next.is_whitespace() || ",;|[](){}".contains(next) {
                rest = &rest[next.len_utf8()..];
            } else {
                let (value, after) = self.value_at(rest)?;
                current.and_then(|place| given[place].as_mut()).unwrap_or(&mut bare).push(value);
                rest = after;
            }
        }
        Ok(if current.is_some() { given } else { cut(bare, sizes) })
    }

    /// The label that `text` starts with, and what follows its `=` or `:`.
    fn label_at(&self, text: &'a str) -> Option<(&'a str, &'a str)> {
        let name = Some(leading_word(text)).filter(|word| is_name(word));
        self.phrases.iter().copied().chain(name).find_map(|label| {
            let after = text.strip_prefix(label)?.trim_start().strip_prefix(['=', ':'])?;
            (!after.starts_with('=')).then(|| (&text[..label.len()], after))
        })
    }

    fn value_at(&self, text: &'a str) -> Result<(Value, &'a str), InputError> {
        let sign = usize::from(text.starts_with(['-', '+']));
        let (word, after) = text.split_at(text.ceil_char_boundary((sign + leading_word(&text[sign..]).len()).max(1)));
        let value = word.parse().ok().or_else(|| word.to_ascii_lowercase().parse::<bool>().ok().map(Value::from));
        let error = || self.source.error_on(word, format!("expected a whole number, found `{word}`")).help(self.form());
        Ok((value.ok_or_else(error)?, after))
    }

    /// Which value has this label, which is written at `typed`.
    fn place(&self, label: &str, typed: &str) -> Result<usize, InputError> {
        self.places.get(label).copied().ok_or_else(|| {
            let error = self.source.error_on(typed, format!("`{label}` is neither selected nor an unknown"));
            error.help(self.form()).suggest(label, self.all.iter().copied())
        })
    }

    fn form(&self) -> String {
        let more = if self.shown > 3 { " and so on" } else { "" };
        format!(
            "write `{} = …`{more}, or just the values in that order",
            self.all.iter().take(self.shown.min(3)).format(" = …, ")
        )
    }
}

fn is_name(text: &str) -> bool {
    leading_word(text) == text && text.starts_with(|first: char| !first.is_ascii_digit())
}

/// Values of one digit each, written as equal rows with no spaces within, as a Sudoku often is.
fn digit_rows(text: &str, size: usize) -> Option<Vec<Value>> {
    let rows = text.split_whitespace();
    let digits: Vec<_> =
        rows.clone().flat_map(str::chars).map(|c| c.to_digit(10).map(Value::from)).collect::<Option<_>>()?;
    (digits.len() == size && rows.map(str::len).all_equal()).then_some(digits)
}

fn flatten(value: &Json, numbers: &mut Vec<Value>) -> Option<()> {
    match value {
        Json::Array(members) => return members.iter().try_for_each(|member| flatten(member, numbers)),
        other => numbers.push(other.as_i64().or_else(|| other.as_bool().map(Value::from))?),
    }
    Some(())
}

/// Deals the values out in order. Any that are left over go to the last label, where they will be noticed.
fn cut(values: Vec<Value>, sizes: &[usize]) -> Given {
    let mut values = values.into_iter();
    let deal = |(place, &size): (usize, &usize)| {
        let part = values.by_ref().take(if place + 1 == sizes.len() { usize::MAX } else { size }).collect_vec();
        (size == 0 || !part.is_empty()).then_some(part)
    };
    sizes.iter().enumerate().map(deal).collect()
}
