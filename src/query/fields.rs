//! The fields of an instance.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;

use super::{Program, Query, params};
use crate::puzzle::{Family, InputError, Instance, Places, Puzzle, Source};

/// Unknowns and conditions on them, in the query language.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Fields {
    /// The query. Any other field sets the `param` of its name.
    text: String,
    #[serde(flatten)]
    params: BTreeMap<String, Json>,
}

impl Family for Fields {
    const NAME: &str = "query";
    const SUMMARY: &str = "Find values that meet conditions written in a small language";
    const EXAMPLE: &str = "text='from a, b, c in 1..20 where a < b and a*a + b*b == c*c'";
    const EXTENSIONS: &[&str] = &["query"];

    fn build(self, places: &Places) -> Result<Box<dyn Puzzle>, InputError> {
        let query = Query::read(&places.source_of("text", self.text), 0)?;
        Ok(Box::new(Program::new(&query, params::read(&query.tree, &self.params, places)?)?))
    }

    fn read_text(source: &Source) -> Result<Vec<Instance>, InputError> {
        Ok(vec![Instance::of_text("text", source)])
    }
}
