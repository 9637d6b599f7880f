//! Reading the values that someone gives for what a query selects.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json};

use super::compiler::{Item, Sort};
use super::datum::{Datum, Keys};
use super::lexer::leading_word;
use super::{Output, Program};
use crate::puzzle::tokens::{self, Tokens};
use crate::puzzle::{Claim, InputError, Source};
use crate::search::Value;

/// For each of [`Tree::labelled`](super::syntax::Tree::labelled) that is given, the values in it in the order of
/// their indices. One that is not filled in is undefined.
pub type Given = Vec<Option<Vec<Output>>>;

/// What people write for a value that they have not filled in.
const BLANKS: [&str; 5] = ["", ".", "?", "_", "-"];

/// Reads JSON, the query's picture, `name = value` pairs, or bare values in the order selected.
pub fn read(claim: &Claim, program: &Program) -> Result<Given, InputError> {
    let Some([drawn, below]) = program.read_picture(claim) else { return read_values(claim, program) };
    let both = read_values(&drawn, program)?.into_iter().zip(read_values(&below, program)?);
    Ok(both.map(|(drawn, written)| written.or(drawn)).collect())
}

fn read_values(claim: &Claim, program: &Program) -> Result<Given, InputError> {
    let all = program.tree().labelled().map(|item| item.label.as_str()).collect_vec();
    let phrases = all.iter().copied().filter(|label| !is_name(label)).collect();
    let reader =
        Reader { source: claim.source(), program, places: all.iter().copied().zip(0..).collect(), phrases, all };
    match claim.json()? {
        Some(object) => reader.read_json(&object),
        None => reader.read_text(),
    }
}

/// Whether a value is the one that is claimed, however that was spelled.
pub fn agrees(actual: &Output, claimed: &Output) -> bool {
    match (actual, claimed) {
        (_, Output::Undefined) => true,
        (Output::Text(_), _) | (_, Output::Text(_)) => {
            let (actual, claimed) = (actual.to_string(), claimed.to_string());
            actual == claimed
                || (Tokens::new(&actual).next().is_some() && Tokens::new(&actual).eq(Tokens::new(&claimed)))
        }
        _ => actual.numbers() == claimed.numbers(),
    }
}

/// The items that a value consists of, or `None` if unknowns decide how many they are.
pub fn cells(item: &Item) -> Option<Vec<Item>> {
    match item {
        Datum::List(list) => list.data().map(cells).collect::<Option<Vec<_>>>().map(|rows| rows.concat()),
        Datum::Range(first, last) => Some((*first..=*last).map(Datum::Number).collect()),
        _ => (!item.is_sequence()).then(|| vec![item.clone()]),
    }
}

struct Reader<'a> {
    source: &'a Source,
    program: &'a Program,
    all: Vec<&'a str>,
    places: FxHashMap<&'a str, usize>,
    /// The labels that are no mere word, such as `a + b`.
    phrases: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    fn item(&self, place: usize) -> &'a Item {
        &self.program.compiled.labelled[place]
    }

    fn read_json(&self, object: &Map<String, Json>) -> Result<Given, InputError> {
        let mut given = vec![None; self.all.len()];
        for (label, value) in object {
            let text = self.source.text();
            let key = text.find(&format!("\"{label}\"")).map_or(text, |at| &text[at + 1..][..label.len()]);
            let place = self.place(label, key)?;
            flatten(value, self.item(place), given[place].insert(Vec::new())).ok_or_else(|| {
                self.source.error_on(
                    key,
                    format!("`{label}` must hold whole numbers, true and false or text, as `solve --json` shows"),
                )
            })?;
        }
        Ok(given)
    }

    fn read_text(&self) -> Result<Given, InputError> {
        let (mut sections, mut bare): (Vec<Option<Vec<&str>>>, _) = (vec![None; self.all.len()], Vec::new());
        let (mut tokens, mut current) = (Tokens::new(self.source.text()), None);
        let mut keys = Vec::new();
        loop {
            if let Some((label, after)) = self.label_at(tokens.rest(), current, &keys) {
                let place = self.place(label, label)?;
                if !bare.is_empty() {
                    return Err(self.source.error_on(label, "the values before this have no name").help(self.form()));
                }
                if sections[place].replace(Vec::new()).is_some() {
                    return Err(self.source.error_on(label, format!("`{label}` is given twice")));
                }
                (tokens, current, keys) = (Tokens::new(after), Some(place), keys_in(self.item(place)));
                continue;
            }
            let Some(token) = tokens.next() else { break };
            current.and_then(|place| sections[place].as_mut()).unwrap_or(&mut bare).push(token);
        }
        let shown = self.program.tree().shown.len();
        if current.is_none() && shown > 1 {
            // The values are dealt out in order. Any left over go to the last label, where they will be noticed.
            let mut rest = &bare[..];
            for (place, section) in sections.iter_mut().enumerate().take(shown) {
                let size = cells(self.item(place)).filter(|_| place + 1 < shown).map(|cells| cells.len());
                let part = rest.split_off(..size.unwrap_or(usize::MAX).min(rest.len())).unwrap_or_default();
                *section = (!part.is_empty() || is_empty(self.item(place))).then(|| part.to_vec());
            }
        } else if current.is_none() && shown == 1 && (!bare.is_empty() || is_empty(self.item(0))) {
            sections[0] = Some(bare);
        }
        sections
            .iter()
            .enumerate()
            .map(|(place, tokens)| tokens.as_ref().map(|tokens| self.values(self.item(place), tokens)).transpose())
            .collect()
    }

    /// The label that `text` starts with, and what follows its `=` or `:`. The keys of the current value are none.
    fn label_at(&self, text: &'a str, current: Option<usize>, keys: &[String]) -> Option<(&'a str, &'a str)> {
        let after_sign = |text: &'a str, label: &str| {
            let after = text.strip_prefix(label)?.trim_start();
            let rest = after.strip_prefix(['=', ':']).filter(|rest| !rest.starts_with('='))?;
            Some((&text[..label.len()], rest, after.starts_with('=')))
        };
        let gap = text.len() - text.trim_start_matches(tokens::is_separator).len();
        let starts = text[..gap].char_indices().map(|(at, _)| at).chain([gap]);
        if let Some((label, rest, _)) =
            starts.cartesian_product(&self.phrases).find_map(|(at, label)| after_sign(&text[at..], label))
        {
            return Some((label, rest));
        }
        let (word, rest, is_equals) =
            after_sign(&text[gap..], Some(leading_word(&text[gap..])).filter(|word| is_name(word))?)?;
        let is_inner = |keys: &[String]| keys.iter().any(|key| key == word);
        let is_text = |place| matches!(Sort::of(self.item(place)), Some(Sort::Text | Sort::Prose | Sort::Mixed));
        let is_label = match current {
            Some(place) if is_text(place) && !text[..gap].contains([',', '\n']) => {
                is_equals && self.places.contains_key(word)
            }
            _ if self.places.contains_key(word) => is_equals || !is_inner(keys),
            Some(place) => !is_inner(keys) && !is_text(place),
            None => self.program.tree().shown.len() != 1 || !is_inner(&keys_in(self.item(0))),
        };
        is_label.then_some((word, rest))
    }

    fn values(&self, item: &Item, tokens: &[&'a str]) -> Result<Vec<Output>, InputError> {
        if let (Some(Sort::Text | Sort::Prose | Sort::Mixed), [first, .., last]) = (Sort::of(item), tokens) {
            let sentence = self.source.span_of(first).start..self.source.span_of(last).end;
            return Ok(vec![Output::Text(self.source.text()[sentence].into())]);
        }
        let (mut rest, mut plain) = (tokens, Vec::new());
        arrange(item, &mut rest, &mut plain);
        plain.extend(rest);
        let cells = cells(item).unwrap_or_default();
        // Values of one character each may be written as equal rows with no spaces within, as a Sudoku often is.
        let characters = || plain.iter().flat_map(|token| token.matches(|_| true));
        let is_signed = |token: &&str| {
            token.starts_with('-') && token.parse::<Value>().is_ok() && plain.len() > 1 && token.len() == 2
        };
        if plain.len() < cells.len()
            && characters().count() == cells.len()
            && plain.iter().map(|row| row.chars().count()).all_equal()
            && !plain.iter().any(is_signed)
        {
            plain = characters().collect();
        }
        plain.iter().enumerate().map(|(place, token)| self.value(token, cells.get(place))).collect()
    }

    fn value(&self, token: &str, cell: Option<&Item>) -> Result<Output, InputError> {
        let text = Output::Text(tokens::unquoted(token).into());
        let takes_text = cell.is_none_or(|cell| !matches!(Sort::of(cell), Some(Sort::Number | Sort::Truth)));
        let is_value = || match cell.and_then(Sort::of) {
            Some(Sort::Prose) | None => true,
            _ => {
                self.program.compiled.algebra.coded.contains(&text)
                    || cell.and_then(Datum::output).as_ref() == Some(&text)
            }
        };
        if BLANKS.contains(&token) && !(takes_text && is_value()) {
            return Ok(Output::Undefined);
        }
        let number = token
            .parse()
            .ok()
            .map(Output::Number)
            .or_else(|| token.to_ascii_lowercase().parse().ok().map(Output::Truth));
        match number {
            Some(number) if !takes_text || number.to_string() == token => Ok(number),
            _ if takes_text => Ok(text),
            _ => Err(self
                .source
                .error_on(token, format!("expected a whole number, found `{token:.20}`"))
                .help(self.form())),
        }
    }

    /// Which value has this label, which is written at `typed`.
    fn place(&self, label: &str, typed: &str) -> Result<usize, InputError> {
        self.places.get(label).copied().ok_or_else(|| {
            let error = self.source.error_on(typed, format!("`{label}` is neither selected nor an unknown"));
            error.help(self.form()).suggest(label, self.all.iter().copied())
        })
    }

    fn form(&self) -> String {
        let shown = self.program.tree().shown.len();
        let more = if shown > 3 { " and so on" } else { "" };
        format!(
            "write `{} = …`{more}, or just the values in that order",
            self.all.iter().take(shown.min(3)).format(" = …, ")
        )
    }
}

fn is_name(text: &str) -> bool {
    leading_word(text) == text && text.starts_with(|first: char| !first.is_ascii_digit())
}

/// Whether it can have no values.
fn is_empty(item: &Item) -> bool {
    cells(item).is_none_or(|cells| cells.is_empty())
}

/// The indices of an array that a list indexes, or the headings of a row.
fn keys_of(item: &Item) -> Vec<String> {
    let Datum::List(list) = item else { return Vec::new() };
    let Keys::Named(named) = &list.keys else { return Vec::new() };
    named.0.iter().map(ToString::to_string).collect()
}

/// Those of a value, of its first member, and so on.
fn keys_in(item: &Item) -> Vec<String> {
    let inner = if let Datum::List(list) = item { list.data().next().map(keys_in) } else { None };
    [keys_of(item), inner.unwrap_or_default()].concat()
}

/// Moves the tokens of a value to `plain` in the order of its indices, without headings and keys.
fn arrange<'a>(item: &Item, tokens: &mut &[&'a str], plain: &mut Vec<&'a str>) {
    let list = match item {
        Datum::List(list) => list,
        Datum::Range(..) => {
            return plain.extend(tokens.split_off(..tokens.len().min(item.size() as usize)).unwrap_or_default());
        }
        _ => return plain.extend(tokens.split_off_first()),
    };
    let is_keyed = |tokens: &[&str]| tokens.get(1).is_some_and(|sign| tokens::is_sign(sign));
    let headings = list.data().next().map(keys_of).unwrap_or_default();
    if !is_keyed(tokens)
        && tokens
            .iter()
            .take(headings.len())
            .map(|token| tokens::unquoted(token))
            .eq(headings.iter().map(String::as_str))
    {
        *tokens = &tokens[headings.len()..];
    }
    let (keys, mut parts) = (keys_of(item), vec![Vec::new(); list.members.len()]);
    for turn in 0..parts.len() {
        let named = keys.iter().position(|key| is_keyed(tokens) && tokens::unquoted(tokens[0]) == **key);
        *tokens = &tokens[if named.is_some() { 2 } else { 0 }..];
        arrange(&list.members[named.unwrap_or(turn)].datum, tokens, &mut parts[named.unwrap_or(turn)]);
    }
    plain.extend(parts.into_iter().flatten());
}

fn flatten(value: &Json, item: &Item, values: &mut Vec<Output>) -> Option<()> {
    let member = |place: usize| {
        if let Datum::List(list) = item { list.data().nth(place).cloned() } else { None }.unwrap_or_default()
    };
    match value {
        Json::Array(members) => {
            return members.iter().enumerate().try_for_each(|(place, value)| flatten(value, &member(place), values));
        }
        Json::Object(members) => {
            let keys = keys_of(item);
            members.keys().all(|key| keys.contains(key)).then_some(())?;
            return keys
                .iter()
                .enumerate()
                .try_for_each(|(place, key)| flatten(members.get(key).unwrap_or(&Json::Null), &member(place), values));
        }
        Json::Null => values.extend(vec![Output::Undefined; cells(item).map_or(1, |cells| cells.len())]),
        Json::Bool(truth) => values.push(Output::Truth(*truth)),
        Json::Number(number) => values.push(Output::Number(number.as_i64()?)),
        Json::String(text) if !matches!(Sort::of(item), Some(Sort::Number | Sort::Truth)) => {
            values.push(Output::Text(text.as_str().into()))
        }
        Json::String(text) => values.push(BLANKS.contains(&text.as_str()).then_some(Output::Undefined)?),
    }
    Some(())
}
