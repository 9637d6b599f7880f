//! The [`Family`] trait: how a kind of puzzle is named and read.

use schemars::{JsonSchema, Schema, schema_for};
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::{Claim, InputError, Instance, Places, Puzzle, Source, json};
use crate::search::Control;

/// No whole number that a field takes is longer, and a Sudoku is.
const MOST_DIGITS: usize = 80;

/// Makes an instance with exactly one solution from the fields given, or `None` if the control stops first.
pub type Generator = fn(Instance, &Control) -> Result<Option<Instance>, InputError>;

/// A kind of puzzle, implemented on the type of its fields.
///
/// The doc comment of each field is its entry in `gordian list` and in the JSON Schema.
pub trait Family: DeserializeOwned + JsonSchema {
    /// The value of `"puzzle"`.
    const NAME: &str;
    /// The rule in one line.
    const SUMMARY: &str;
    /// Arguments that follow the name in a command that works anywhere, quoted as for a shell.
    const EXAMPLE: &str;
    /// Endings, without the dot, of files that need no family named.
    const EXTENSIONS: &[&str] = &[];
    /// What `generate` runs.
    const GENERATOR: Option<Generator> = None;
    /// The query that holds the whole of a genre: its rule, how its files are read, and its picture.
    const QUERY: Option<&str> = None;

    /// Checks the fields and makes the puzzle. Contradictory givens are no error: they have no solution.
    fn build(self, places: &Places) -> Result<Box<dyn Puzzle>, InputError>;

    /// Reads the family's own text form, which may hold several instances.
    fn read_text(source: &Source) -> Result<Vec<Instance>, InputError> {
        let error = source.error(0..1, format!("a {} file is JSON, and this is not", Self::NAME));
        Err(error.help(format!("or give the fields as arguments: {} {}", Self::NAME, Self::EXAMPLE)))
    }

    /// For `check`: fills in missing fields that the answer implies, such as a size.
    fn infer(_instance: &mut Instance, _claim: &Claim) -> Result<(), InputError> {
        Ok(())
    }
}

/// A [`Family`] as a value, for a registry.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// See [`Family::NAME`].
    pub name: &'static str,
    /// See [`Family::SUMMARY`].
    pub summary: &'static str,
    /// See [`Family::EXAMPLE`].
    pub example: &'static str,
    /// See [`Family::EXTENSIONS`].
    pub extensions: &'static [&'static str],
    /// See [`Family::GENERATOR`].
    pub generator: Option<Generator>,
    /// See [`Family::QUERY`].
    pub query: Option<&'static str>,
    /// See [`Family::read_text`].
    pub read_text: fn(&Source) -> Result<Vec<Instance>, InputError>,
    /// See [`Family::infer`].
    pub infer: fn(&mut Instance, &Claim) -> Result<(), InputError>,
    /// The JSON Schema of the fields.
    pub schema: fn() -> Schema,
    build: fn(Instance) -> Result<Box<dyn Puzzle>, InputError>,
}

impl Entry {
    /// The entry of a family.
    pub const fn of<F: Family>() -> Self {
        Self {
            name: F::NAME,
            summary: F::SUMMARY,
            example: F::EXAMPLE,
            extensions: F::EXTENSIONS,
            generator: F::GENERATOR,
            query: F::QUERY,
            read_text: F::read_text,
            infer: F::infer,
            schema: || schema_for!(F),
            build: |instance| instance.into_typed::<F>().and_then(|(fields, places)| fields.build(&places)),
        }
    }

    /// Makes the puzzle that an instance describes.
    pub fn build(&self, mut instance: Instance) -> Result<Box<dyn Puzzle>, InputError> {
        let schema = (self.schema)();
        self.refuse_unknown_fields(&schema, &instance)?;
        instance.fold_case(&keywords(&schema));
        (self.build)(instance)
    }

    /// Makes a puzzle from `key=value` settings alone.
    pub fn puzzle(&self, settings: &[&str]) -> Result<Box<dyn Puzzle>, InputError> {
        let mut instance = Instance::default();
        for setting in settings {
            self.apply(&mut instance, setting)?;
        }
        self.build(instance)
    }

    /// Applies one `key=value`. The value is text if the field is, and otherwise JSON where it can be.
    /// A list of several items may leave out its brackets.
    pub fn apply(&self, instance: &mut Instance, setting: &str) -> Result<(), InputError> {
        let source = Source::new("argument", setting);
        let Some((key, text)) = source.text().split_once('=') else {
            return Err(source.error_on(source.text(), "a field is set as key=value"));
        };
        let schema = (self.schema)();
        let types = schema.get("properties").map_or(&Json::Null, |fields| &fields[key]["type"]);
        let is = |kind: &str| *types == kind || *types == serde_json::json!([kind, "null"]);
        let value = match json::parse(&source, text) {
            _ if is("string") => text.into(),
            Err(_)
                if is("array")
                    && let Ok(items) = serde_json::from_str(&format!("[{text}]")) =>
            {
                items
            }
            // So many digits are a grid on one line, and would lose their places as a number.
            Ok(_) if text.len() > MOST_DIGITS && text.bytes().all(|c| c.is_ascii_digit()) => text.into(),
            Ok(value) => value,
            Err(error) if text.trim_start().starts_with(['[', '{']) => return Err(error),
            Err(_) => text.to_ascii_lowercase().parse::<bool>().map_or_else(|_| text.into(), Json::Bool),
        };
        instance.set_at(key, value, &source, source.span_of(text));
        Ok(())
    }

    fn refuse_unknown_fields(&self, schema: &Schema, instance: &Instance) -> Result<(), InputError> {
        let takes_any = schema.get("additionalProperties").is_some_and(|allowed| *allowed != false);
        let known = schema.get("properties").and_then(Json::as_object);
        let known: Vec<_> = known.into_iter().flat_map(|fields| fields.keys().map(String::as_str)).collect();
        match instance.fields().keys().find(|name| !takes_any && !known.contains(&name.as_str())) {
            Some(name) => {
                let error = instance.places().error_on_name(name, format!("{} has no field `{name}`", self.name));
                Err(error.help(format!("its fields are {}", known.join(", "))).suggest(name, known))
            }
            None => Ok(()),
        }
    }
}

/// Each field that is a choice among words, paired with each of those words.
fn keywords(schema: &Schema) -> Vec<(&str, &str)> {
    fn collect<'a>(schema: &'a Schema, part: &'a Json) -> Vec<&'a str> {
        let named = part["$ref"].as_str().and_then(|name| schema.pointer(name));
        let choices = ["oneOf", "anyOf"].into_iter().filter_map(|key| part[key].as_array()).flatten();
        let own = part["enum"].as_array().into_iter().flatten().chain([&part["const"]]).filter_map(Json::as_str);
        own.chain(named.into_iter().chain(choices).flat_map(|inner| collect(schema, inner))).collect()
    }
    let fields = schema.get("properties").and_then(Json::as_object).into_iter().flatten();
    fields.flat_map(|(name, field)| collect(schema, field).into_iter().map(move |word| (name.as_str(), word))).collect()
}
