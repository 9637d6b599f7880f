//! The fields of an instance.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Cnf, text};
use crate::puzzle::{Family, InputError, Instance, Places, Puzzle, Source};

/// A formula in conjunctive normal form.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Fields {
    /// The formula as DIMACS text.
    text: String,
    /// Whether a solution is just the variables in `c p show` lines, if there are any. Default: true.
    project: Option<bool>,
    /// Whether to refuse a file that seems cut short, such as one with fewer clauses than its header says. Default: true.
    strict: Option<bool>,
    /// Whether `count` heeds the file's weights and multipliers, and so refuses it. Default: true.
    weights: Option<bool>,
}

impl Family for Fields {
    const NAME: &str = "cnf";
    const SUMMARY: &str = "Satisfy every clause of a DIMACS formula";
    const EXAMPLE: &str = "text='p cnf 3 2  1 -2 0  2 3 0'";
    const EXTENSIONS: &[&str] = &["cnf", "dimacs"];

    fn build(self, places: &Places) -> Result<Box<dyn Puzzle>, InputError> {
        let source = places.source_of("text", self.text);
        let (mut formula, mut remarks) = text::read(&source, self.strict != Some(false))?;
        remarks.weighted_by.take_if(|_| self.weights == Some(false));
        if self.project == Some(false) {
            formula.shown = (0..formula.variables as u32).collect();
        }
        Ok(Box::new(Cnf::new(formula, remarks)))
    }

    fn read_text(source: &Source) -> Result<Vec<Instance>, InputError> {
        Ok(vec![Instance::of_text("text", source)])
    }
}

/// Makes an instance that an export or a shard holds mean what it meant when that was written.
pub(crate) fn as_stored_cnf(instance: &mut Instance, file: &Source) {
    instance.set("strict", false);
    // Version 0.1.0 stopped at `%`, and took `c ind` for a comment.
    if file.text().starts_with("c gordian 0.1.0\n")
        && !file.text().contains("\nc t pmc\n")
        && let Some(text) = instance.fields().get("text").and_then(|text| text.as_str())
    {
        let lines = text.split_inclusive('\n').take_while(|line| !line.trim_start().starts_with('%'));
        instance.set("text", lines.filter(|line| !line.starts_with("c ind ")).collect::<String>());
    }
}
