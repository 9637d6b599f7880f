//! An instance as its fields, whichever form it came in, and where each field was written.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

use super::{InputError, Source, Step, json};

/// The fields of one instance, not yet typed or checked.
#[derive(Clone, Debug, Default)]
pub struct Instance {
    fields: Map<String, Json>,
    places: Places,
}

/// Where the fields of an instance were written.
#[derive(Clone, Debug, Default)]
pub struct Places(BTreeMap<String, (Source, Range<usize>)>);

impl Instance {
    /// Reads a JSON object, a list of them, or several one after another.
    pub fn read_json(source: &Source) -> Result<Vec<Self>, InputError> {
        let objects =
            json::values(source)?.into_iter().flat_map(|value| json::items(value).unwrap_or_else(|| vec![value]));
        objects.map(|object| Self::from_object(source, object)).collect()
    }

    fn from_object(source: &Source, object: &str) -> Result<Self, InputError> {
        let (Json::Object(fields), Some(members)) = (json::parse(source, object)?, json::members(object)) else {
            return Err(source
                .error_on(object, "an instance is a JSON object")
                .help(r#"write {"puzzle": "queens", "size": 8}"#));
        };
        let places = members.into_iter().map(|(name, value)| (name, (source.clone(), source.span_of(value))));
        Ok(Self { fields, places: Places(places.collect()) })
    }

    /// Sets a field that the user did not write.
    pub fn set(&mut self, name: &str, value: impl Into<Json>) {
        self.fields.insert(name.into(), value.into());
        self.places.0.remove(name);
    }

    /// Sets a field that was read from these bytes of a source.
    pub fn set_at(&mut self, name: &str, value: impl Into<Json>, source: &Source, span: Range<usize>) {
        self.fields.insert(name.into(), value.into());
        self.places.0.insert(name.into(), (source.clone(), span));
    }

    /// An instance whose one field is the whole text of a source.
    pub fn of_text(name: &str, source: &Source) -> Self {
        let mut instance = Self::default();
        instance.set_at(name, source.text(), source, 0..source.text().len());
        instance
    }

    /// Sets every field that another instance has.
    pub fn extend(&mut self, other: Self) {
        self.places.0.extend(other.places.0.into_iter().filter(|(name, _)| other.fields.contains_key(name)));
        self.fields.extend(other.fields);
    }

    /// Removes a field and returns it.
    pub fn remove(&mut self, name: &str) -> Option<Json> {
        self.fields.shift_remove(name)
    }

    /// Respells a field that holds one of its keywords in another case.
    pub(super) fn fold_case(&mut self, keywords: &[(&str, &str)]) {
        for &(field, keyword) in keywords {
            match self.fields.get_mut(field) {
                Some(Json::String(word)) if word.eq_ignore_ascii_case(keyword) => *word = keyword.into(),
                _ => {}
            }
        }
    }

    /// The fields, as the JSON form has them.
    pub fn fields(&self) -> &Map<String, Json> {
        &self.fields
    }

    /// The fields, for respelling their values, and where they were written.
    pub(crate) fn fields_mut(&mut self) -> (&mut Map<String, Json>, &Places) {
        (&mut self.fields, &self.places)
    }

    /// Where the fields were written.
    pub fn places(&self) -> &Places {
        &self.places
    }

    /// Gives the fields their types.
    pub fn into_typed<T: DeserializeOwned>(self) -> Result<(T, Places), InputError> {
        match json::typed(Json::Object(self.fields)) {
            Ok(fields) => Ok((fields, self.places)),
            Err((path, message)) => Err(self.places.error_within(&path, message)),
        }
    }
}

impl Places {
    /// An error that points at a field's value.
    pub fn error(&self, field: &str, message: impl Into<String>) -> InputError {
        self.error_within(&[field.into()], message)
    }

    /// An error that points at a field's name, which is the last thing so spelled before its value.
    pub(super) fn error_on_name(&self, field: &str, message: String) -> InputError {
        match self.0.get(field) {
            Some((source, value)) if let Some(at) = source.text()[..value.start].rfind(field) => {
                source.error(at..at + field.len(), message)
            }
            _ => self.error(field, message),
        }
    }

    /// An error that points inside a field. The path starts with the field's name.
    pub fn error_within(&self, path: &[Step], message: impl Into<String>) -> InputError {
        match path.split_first() {
            Some((Step::Key(field), inner)) if let Some((source, span)) = self.0.get(field) => {
                source.error_on(json::descend(&source.text()[span.clone()], inner), message)
            }
            _ => InputError::new(message),
        }
    }

    /// A text field as a source to parse: the file that it is the whole of, or else one named after it.
    pub fn source_of(&self, field: &str, text: String) -> Source {
        match self.0.get(field) {
            Some((source, _)) if source.text() == text => source.clone(),
            _ => Source::new(field, text),
        }
    }
}
