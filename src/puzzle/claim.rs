//! An answer that someone says is right.

use serde::de::DeserializeOwned;

use super::{InputError, Source, json};

/// One answer as a user gave it: the `"solution"` object of a JSON line, or text.
#[derive(Clone, Debug)]
pub struct Claim(Source);

impl Claim {
    /// A claim of just one answer, with no summary line after it.
    pub fn new(source: Source) -> Self {
        Self(source)
    }

    /// The claims in JSON Lines as `solve --json` prints them, or `None` for any other text.
    pub fn from_json_lines(source: &Source) -> Option<Vec<Self>> {
        let mut claims = Vec::new();
        for line in json::values(source).ok()? {
            let members = json::members(line)?;
            let member = |name: &str| members.iter().find(|(key, _)| key == name).map(|&(_, value)| value);
            match member("solution") {
                Some(solution) => claims.push(Self(Source::new(source.name(), solution))),
                None if member("status").is_some_and(|status| status.starts_with('"')) => {}
                None => return None,
            }
        }
        Some(claims)
    }

    /// The answer's text.
    pub fn source(&self) -> &Source {
        &self.0
    }

    /// The answer as a `T` if it is written as a JSON object, and `None` if it is other text.
    pub fn json<T: DeserializeOwned>(&self) -> Result<Option<T>, InputError> {
        let text = self.0.text().trim();
        if !text.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with(['"', '}'])) {
            return Ok(None);
        }
        let typed = json::typed(json::parse(&self.0, text)?);
        typed.map(Some).map_err(|(path, message)| self.0.error_on(json::descend(text, &path), message))
    }
}
