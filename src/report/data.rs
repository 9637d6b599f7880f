//! Fields whose values come from another text: `key=@FILE`, and the data that follows a query.
//!
//! These take a [`Source`] and open no file, so the page may call them with whatever is pasted into it.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value as Json;

use super::Named;
use crate::puzzle::{InputError, Instance, Source};
use crate::puzzles::FAMILIES;
use crate::query::Query;
use crate::query::data::{self, DataSets, Inputs, Shape};

/// Instances, each of which may be refused alone.
pub(super) type Instances = Vec<Result<Named, InputError>>;

impl Named {
    /// What its query says of its data, if it is a genre or a query.
    fn inputs(&self) -> Result<Option<Arc<Inputs>>, InputError> {
        let text = self.instance.fields().get("text").and_then(Json::as_str).filter(|_| self.family.name == "query");
        let query = match (self.family.query, text) {
            (Some(query), _) => Query::shared(self.family.name, query),
            (None, Some(text)) => Query::shared(self.instance.places().source_of("text", text.into()).name(), text),
            (None, None) => return Ok(None),
        };
        Ok(Some(query?.inputs))
    }

    /// The data sets in a text, or `None` if this is no genre or query. The fields that are `set` are not looked for.
    pub fn data_sets(&self, source: &Source, set: &[&str]) -> Result<Option<DataSets>, InputError> {
        self.inputs()?.map(|inputs| inputs.read(source, set)).transpose()
    }

    /// The values of one field in a text. A field that takes text takes all of it, unless it is JSON.
    pub fn values_of(&self, key: &str, source: &Source) -> Result<DataSets, InputError> {
        let schema = (self.family.schema)();
        let field = schema.get("properties").and_then(|fields| fields.get(key)).unwrap_or(&Json::Null);
        if let Some(inputs) = self.inputs()?.filter(|_| key != "text") {
            return inputs.read_param(key, source);
        }
        let shape = match () {
            () if takes(field, "array") && data::is_json(source.text()) => Shape::Unknown,
            () if takes(field, "string") => return Ok(vec![Ok(Instance::of_text(key, source))]),
            () if takes(&field["items"], "array") => Shape::Table,
            () if takes(field, "array") => Shape::List,
            () => Shape::Single,
        };
        data::read_field(key, source, shape)
    }
}

/// Whether a JSON Schema allows a value of this type.
fn takes(schema: &Json, kind: &str) -> bool {
    let mut kinds = schema["type"].as_array().into_iter().flatten().chain([&schema["type"]]);
    kinds.any(|allowed| allowed == kind) || schema["anyOf"].as_array().into_iter().flatten().any(|one| takes(one, kind))
}

/// Gives each instance the fields of its own data set. One instance serves every data set, and one data set every instance.
pub(super) fn combine(mut instances: Instances, mut sets: DataSets, source: &Source) -> Result<Instances, InputError> {
    match (instances.len(), sets.len()) {
        (_, 0) => return Err(InputError::new(format!("{} holds no data", source.name()))),
        (1, count) => instances.resize(count, instances[0].clone()),
        (count, 1) => sets.resize(count, sets[0].clone()),
        (wanted, found) if wanted != found => {
            return Err(InputError::new(format!("{} holds {found} data sets, for {wanted} instances", source.name())));
        }
        _ => {}
    }
    let combined = instances.into_iter().zip_eq(sets).map(|(named, set)| {
        let mut named = named?;
        named.instance.extend(set?);
        Ok(named)
    });
    Ok(combined.collect())
}

/// The puzzle at each puzz.link address in a text, whatever its genre.
pub(super) fn at_addresses(source: &Source) -> Result<Instances, InputError> {
    let genres = FAMILIES.iter().map(|family| Ok(Named::of(family).inputs()?.map(|inputs| (family, inputs))));
    let genres: Vec<_> = genres.flatten_ok().try_collect()?;
    let read = |address| {
        let (name, _) = data::genre_of_address(address).unwrap_or_default();
        let (family, inputs) = genres.iter().find(|(_, inputs)| inputs.has_link(name)).ok_or_else(|| {
            let error = source.error_on(name, format!("there is no genre called `{name}`"));
            error.help("put a query whose `link` clause has this name before the address")
        })?;
        Ok(Named { family, instance: inputs.read_address(source, address)? })
    };
    Ok(data::addresses(source.text()).map(read).collect())
}
