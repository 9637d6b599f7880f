//! A group of words as text. One in double quotes is as in JSON, and may hold anything.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::puzzle::tokens::{Tokens, is_separator, unquoted};
use crate::puzzle::{Claim, InputError};

/// The JSON form of an answer.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Written {
    pub words: Vec<String>,
}

pub(super) fn read(claim: &Claim) -> Result<Vec<String>, InputError> {
    if let Some(Written { words }) = claim.json()? {
        return Ok(words);
    }
    let word = |token: &str| match unquoted(token) {
        word if word == token && token.starts_with('"') => {
            Err(claim.source().error_on(token, "this is not a word in quotes"))
        }
        word => Ok(word.into_owned()),
    };
    Tokens::words(claim.source().text()).map(word).collect()
}

pub(super) fn write(words: impl Iterator<Item = String>, out: &mut String) {
    let is_plain = |word: &str| !word.is_empty() && !word.contains(|c| is_separator(c) || c == '"' || c < ' ');
    let quote = |word: String| if is_plain(&word) { word } else { serde_json::Value::from(word).to_string() };
    out.extend([&words.map(quote).join(" "), "\n"]);
}
