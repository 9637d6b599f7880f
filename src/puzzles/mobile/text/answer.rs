//! Reads an answer in any of the ways that people and `solve` write one.

use std::collections::BTreeMap;

use num_integer::Integer;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::words::{is_plain, listed, quoted};
use crate::model::Value;
use crate::puzzle::tokens::{self, Tokens, below_titles, is_sign, unquoted};
use crate::puzzle::{Claim, InputError, OPEN, Places, Source};
use crate::puzzles::mobile::tree::{Bar, Part, Tree, Weight};
use crate::puzzles::mobile::{item, text};

/// What `solve` prints for the answer of a mobile that has no unknown.
pub const BALANCED: &str = "every bar balances";

const FORMS: &str = "write NAME=VALUE for each unknown, or just the values in the order of the names";

#[derive(Deserialize)]
#[serde(untagged, expecting = r#"an answer in JSON gives whole numbers by name, as in {"weights": {"A": 3}}"#)]
enum JsonAnswer {
    Wrapped { weights: BTreeMap<String, Option<Value>> },
    Bare(BTreeMap<String, Option<Value>>),
}

/// An unknown that is not named has the value `unnamed`, or is an error.
pub fn read(mobile: &Tree, claim: &Claim, unnamed: Option<Value>) -> Result<Vec<Value>, InputError> {
    let source = claim.source();
    let text = source.text();
    if let Some(JsonAnswer::Wrapped { weights } | JsonAnswer::Bare(weights)) = claim.json()? {
        let pairs = weights.into_iter().map(|(name, value)| (name, value.unwrap_or(OPEN), text.trim()));
        return by_name(mobile, source, pairs, unnamed);
    }
    // A drawing or a title may stand beside the named values.
    let lines = text.lines().filter(|line| Tokens::new(line).any(is_sign) && line.contains(is_plain));
    let named: Vec<_> = lines.filter(|line| !line.trim_end().ends_with(':')).collect();
    if !named.is_empty() {
        let pairs: Vec<_> = named.into_iter().map(|line| pairs(source, line)).collect::<Result<_, _>>()?;
        let answer = by_name(mobile, source, pairs.into_iter().flatten(), unnamed)?;
        if text::has_drawing(text) && drawn_values(mobile, source).is_ok_and(|drawn| drawn != answer) {
            let error = source.error_on(text.trim(), "the named values are not those of the drawing");
            return Err(error.help("keep one of the two"));
        }
        return Ok(answer);
    }
    // With nothing unknown there is nothing to write, and `solve` says so in words.
    if mobile.names.is_empty() && text.lines().any(|line| line == BALANCED) {
        return Ok(Vec::new());
    }
    if text::has_drawing(text) { drawn_values(mobile, source) } else { bare_values(mobile, source) }
}

/// Reads a drawing of the same mobile that has every weight filled in.
fn drawn_values(mobile: &Tree, source: &Source) -> Result<Vec<Value>, InputError> {
    let written = text::read_one(source)?;
    let error = |message: String| source.error_on(written.text.trim(), message);
    let (bars, weights, names) = item::flatten(&written.items, &Places::default())?;
    if !names.is_empty() {
        return Err(
            error(format!("this drawing has no value for {}", listed(names))).help("write a number for each weight")
        );
    }
    if bars.len() != mobile.bars.len() || !bars.iter().zip(&mobile.bars).all(|(drawn, bar)| is_alike(drawn, bar)) {
        return Err(error("this is a drawing of another mobile".into()).help(FORMS));
    }
    left_to_right(mobile, source, &Vec::from_iter(weights.iter().filter_map(|weight| weight.given())))
}

/// Whether two bars hold the same things at distances in the same proportion.
fn is_alike(one: &Bar, other: &Bar) -> bool {
    let shape = |bar: &Bar| {
        let unit = bar.arms.iter().fold(0, |unit: Value, arm| unit.gcd(&arm.at)).max(1);
        let lower = |part| if let Part::Bar(lower) = part { Some(lower) } else { None };
        Vec::from_iter(bar.arms.iter().map(|arm| (arm.at / unit, lower(arm.holds))))
    };
    shape(one) == shape(other)
}

fn number(source: &Source, token: &str) -> Result<Value, InputError> {
    tokens::number_or_open(source, token).map_err(|error| error.help(FORMS))
}

/// Each name on a line, its value, and where the name is written.
fn pairs<'a>(source: &Source, line: &'a str) -> Result<Vec<(String, Value, &'a str)>, InputError> {
    let tokens: Vec<_> = Tokens::new(line).collect();
    let pair = |three: &[&'a str]| match *three {
        [name, sign, value] if is_sign(sign) => Ok((unquoted(name).into(), number(source, value)?, name)),
        _ => Err(source.error_on(three[0], "expected a name, `=` and a value").help(FORMS)),
    };
    tokens.chunks(3).map(pair).collect()
}

fn by_name<'a>(
    mobile: &Tree,
    source: &Source,
    pairs: impl Iterator<Item = (String, Value, &'a str)>,
    unnamed: Option<Value>,
) -> Result<Vec<Value>, InputError> {
    // A name in another case is taken if only one unknown fits it.
    let exact: FxHashMap<_, _> = mobile.names.iter().zip(0..).collect();
    let mut any_case = FxHashMap::default();
    for (position, name) in mobile.names.iter().enumerate() {
        any_case.entry(name.to_lowercase()).and_modify(|only| *only = None).or_insert(Some(position));
    }
    let mut answer = vec![None; mobile.names.len()];
    for (name, value, place) in pairs {
        let Some(position) = exact.get(&name).copied().or_else(|| *any_case.get(&name.to_lowercase())?) else {
            let error = source.error_on(place, format!("this mobile has no unknown called {}", quoted(&name)));
            return Err(
                error.help(format!("its unknowns are {}", listed(mobile.names.iter().map(|name| quoted(name)))))
            );
        };
        if answer[position].replace(value).is_some() {
            return Err(source.error_on(place, format!("{} is given twice", quoted(&name))).help("give one answer"));
        }
    }
    let answer: Vec<_> = answer.into_iter().map(|value| value.or(unnamed)).collect();
    let missing = mobile.names.iter().zip(&answer).filter(|(_, value)| value.is_none()).map(|(name, _)| quoted(name));
    match listed(missing) {
        missing if missing.is_empty() => Ok(answer.into_iter().flatten().collect()),
        missing => Err(source.error_on(source.text().trim(), format!("there is no value for {missing}")).help(FORMS)),
    }
}

/// A flat list is in the order of the names. Nested brackets follow the bars, and so does a list of all the weights.
fn bare_values(mobile: &Tree, source: &Source) -> Result<Vec<Value>, InputError> {
    let values = Tokens::new(below_titles(source.text())).map(|token| number(source, token));
    let values: Vec<_> = values.collect::<Result<_, _>>()?;
    let nested = source.text().matches(['(', '[', '{']).count() > 1;
    match values.len() {
        count if count == mobile.weights.len() && (nested || count != mobile.names.len()) => {
            left_to_right(mobile, source, &values)
        }
        count if count == mobile.names.len() => Ok(values),
        count => {
            let message = format!("there are {count} values for {} unknowns", mobile.names.len());
            Err(source.error_on(source.text().trim(), message).help(FORMS))
        }
    }
}

/// The answer in which the weights, given ones included, have these values.
fn left_to_right(mobile: &Tree, source: &Source, values: &[Value]) -> Result<Vec<Value>, InputError> {
    let mut answer = vec![None; mobile.names.len()];
    for (&weight, &value) in mobile.weights.iter().zip(values) {
        let message = match weight {
            Weight::Given(given) if given != value && value != OPEN => {
                format!("the given weight {given} has been changed to {value}")
            }
            Weight::Unknown(position) if *answer[position].get_or_insert(value) != value => {
                format!("{} hangs in several places, and must be the same in each", mobile.label(weight))
            }
            _ => continue,
        };
        return Err(source.error_on(source.text().trim(), message));
    }
    Ok(answer.into_iter().flatten().collect())
}
