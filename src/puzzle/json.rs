//! JSON text with its places kept, so that an error can point into it.

use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeOwned, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_path_to_error::Segment;

use super::{InputError, Source};

/// One step down into a JSON value. Build a path as `&["placed".into(), 3.into()]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// A member of an object.
    Key(String),
    /// An item of a list, from 0.
    Index(usize),
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.into())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// An object's members as written, with any repeated keys.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

/// The keys of an object and the text of each value, or `None` if `json` is no object.
pub(super) fn members(json: &str) -> Option<Vec<(String, &str)>> {
    let Members(members) = serde_json::from_str(json).ok()?;
    Some(members.into_iter().map(|(key, value)| (key, value.get())).collect())
}

/// The text of each item of a list, or `None` if `json` is no list.
pub(super) fn items(json: &str) -> Option<Vec<&str>> {
    let items: Vec<&RawValue> = serde_json::from_str(json).ok()?;
    Some(items.into_iter().map(RawValue::get).collect())
}

/// The text of each JSON value in a source that holds one or more.
pub(crate) fn values(source: &Source) -> Result<Vec<&str>, InputError> {
    serde_json::Deserializer::from_str(source.text())
        .into_iter::<&RawValue>()
        .map(|value| value.map(RawValue::get).map_err(|error| syntax_error(source, source.text(), &error)))
        .collect()
}

/// Parses `json`, a slice of the source. A key given twice is an error, since one value would be lost.
pub(crate) fn parse(source: &Source, json: &str) -> Result<serde_json::Value, InputError> {
    let value = serde_json::from_str(json).map_err(|error| syntax_error(source, json, &error))?;
    match repeated_key(json) {
        Some((key, again)) => {
            Err(source.error_on(again, format!("`{key}` is given twice")).help("keep one of the two"))
        }
        None => Ok(value),
    }
}

fn repeated_key(json: &str) -> Option<(String, &str)> {
    if !json.contains('{') {
        return None;
    }
    let Some(members) = members(json) else {
        return items(json)?.into_iter().find_map(repeated_key);
    };
    let mut seen = rustc_hash::FxHashSet::default();
    members
        .into_iter()
        .find_map(|(key, value)| if seen.insert(key.clone()) { repeated_key(value) } else { Some((key, value)) })
}

/// The part of `json` that `path` leads to, or as far as it leads.
pub(super) fn descend<'a>(json: &'a str, path: &[Step]) -> &'a str {
    let inner = match path.first() {
        Some(Step::Key(key)) => {
            members(json).and_then(|all| all.into_iter().find(|(name, _)| name == key)).map(|(_, value)| value)
        }
        Some(Step::Index(index)) => items(json).and_then(|all| all.get(*index).copied()),
        None => None,
    };
    inner.map_or(json, |inner| descend(inner, &path[1..]))
}

/// Gives a value its type, or says where it does not fit and why.
pub(super) fn typed<T: DeserializeOwned>(value: serde_json::Value) -> Result<T, (Vec<Step>, String)> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let path = error.path().iter().filter_map(|segment| match segment {
            Segment::Seq { index } => Some(Step::Index(*index)),
            Segment::Map { key } => Some(Step::Key(key.clone())),
            Segment::Enum { .. } | Segment::Unknown => None,
        });
        (path.collect(), in_plain_words(&error.inner().to_string()))
    })
}

/// Serde names the Rust type that it expected, which means nothing to a user.
fn in_plain_words(message: &str) -> String {
    let Some((found, expected)) = message.rsplit_once(", expected ") else { return message.into() };
    let expected = match expected {
        "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number that is not negative or huge",
        "i8" | "i16" | "i32" | "i64" => "a whole number that is not huge",
        "f32" | "f64" => "a number",
        "a boolean" => "true or false",
        "a sequence" => "a list in square brackets",
        other if other.starts_with("struct ") || other == "a map" => "an object in braces",
        other => other,
    };
    format!("{found}, expected {expected}")
}

fn syntax_error(source: &Source, json: &str, error: &serde_json::Error) -> InputError {
    let line_start: usize = json.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let at = source.span_of(json).start + line_start + error.column().saturating_sub(1);
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    let cause = cause.replace("recursion limit exceeded", "it is nested deeper than the limit of 127 levels");
    source.error(at..at + 1, format!("cannot read this JSON: {cause}"))
}
