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
