//! The fields of an instance.

use schemars::JsonSchema;
use serde::Deserialize;

use super::text;
use crate::puzzle::{Family, InputError, Instance, Places, Puzzle, Source};

/// Linear constraints on truth values.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Fields {
    /// The instance as OPB text.
    text: String,
    /// Whether to refuse a file with fewer constraints than its header says. Default: true.
    strict: Option<bool>,
}

impl Family for Fields {
    const NAME: &str = "opb";
    const SUMMARY: &str = "Satisfy or optimise linear constraints on truth values";
    const EXAMPLE: &str = "text='min: 3 x1 +5 x2; 1 x1 +1 x2 >= 1;'";
    const EXTENSIONS: &[&str] = &["opb"];

    fn build(self, places: &Places) -> Result<Box<dyn Puzzle>, InputError> {
        let source = places.source_of("text", self.text);
        Ok(Box::new(text::read(&source, self.strict != Some(false))?))
    }

    fn read_text(source: &Source) -> Result<Vec<Instance>, InputError> {
        Ok(vec![Instance::of_text("text", source)])
    }
}
