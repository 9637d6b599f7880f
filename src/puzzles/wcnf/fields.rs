//! The fields of an instance.

use schemars::JsonSchema;
use serde::Deserialize;

use super::text;
use crate::puzzle::{Family, InputError, Instance, Places, Puzzle, Source};

/// Hard clauses, and soft ones with weights.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Fields {
    /// The instance as WCNF text.
    text: String,
    /// Whether a solution is just the variables in `c p show` lines, if there are any, and in soft clauses. Default: true.
    project: Option<bool>,
    /// Whether to refuse a file with fewer clauses than its header says. Default: true.
    strict: Option<bool>,
}

impl Family for Fields {
    const NAME: &str = "wcnf";
    const SUMMARY: &str = "Satisfy the hard clauses, and break the least weight of soft ones";
    const EXAMPLE: &str = "text='h 1 2 0  3 -1 0  5 -2 0'";
    const EXTENSIONS: &[&str] = &["wcnf"];

    fn build(self, places: &Places) -> Result<Box<dyn Puzzle>, InputError> {
        let source = places.source_of("text", self.text);
        Ok(Box::new(text::read(&source, self.project != Some(false), self.strict != Some(false))?))
    }

    fn read_text(source: &Source) -> Result<Vec<Instance>, InputError> {
        Ok(vec![Instance::of_text("text", source)])
    }
}
