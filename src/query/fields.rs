//! The fields of an instance.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::Query;
use crate::puzzle::{Family, Generator, InputError, Instance, Places, Puzzle, Source};

/// Unknowns and conditions on them, in the query language.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Fields {
    /// The query. Any other field sets the `param` of its name.
    text: String,
    #[serde(flatten)]
    params: Map<String, Json>,
}

impl Family for Fields {
    const NAME: &str = "query";
    const SUMMARY: &str = "Find values that meet conditions written in a small language";
    const EXAMPLE: &str = "text='from a, b, c in 1..20 where a < b and a*a + b*b == c*c'";
    const EXTENSIONS: &[&str] = &["query"];
    const GENERATOR: Option<Generator> = Some(|request, control| {
        let (Self { text, .. }, places) = request.clone().into_typed()?;
        super::generate(Query::read(&places.source_of("text", text), 0)?, request, control)
    });

    fn build(self, places: &Places) -> Result<Box<dyn Puzzle>, InputError> {
        let source = places.source_of("text", self.text);
        build(&Query::shared(source.name(), source.text())?, self.params, places)
    }

    fn read_text(source: &Source) -> Result<Vec<Instance>, InputError> {
        Ok(vec![Instance::of_text("text", source)])
    }
}

/// The puzzle that a query is with these values for its params.
pub(crate) fn build(query: &Query, params: Map<String, Json>, places: &Places) -> Result<Box<dyn Puzzle>, InputError> {
    Ok(Box::new(query.bind(params, places)?))
}
