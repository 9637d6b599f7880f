//! Formulas in DIMACS CNF: give each variable a truth value so that every clause has a true literal.
//!
//! An answer is 0 or 1 for each shown variable, in rising order. Without `c p show` lines all are shown.

mod answer;
mod count;
mod dimacs;
mod formula;
mod glance;
mod propagate;
mod puzzle;
mod tally;
#[cfg(test)]
mod tests;
mod witness;

use schemars::JsonSchema;
use serde::Deserialize;

use self::puzzle::Cnf;
use crate::puzzle::{Family, InputError, Instance, Places, Puzzle, Source};

/// A formula in conjunctive normal form.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Fields {
    /// The formula as DIMACS text.
    text: String,
    /// Whether a solution is just the variables in `c p show` lines, if there are any. Default: true.
    project: Option<bool>,
}

impl Family for Fields {
    const NAME: &str = "cnf";
    const SUMMARY: &str = "Satisfy every clause of a DIMACS formula";
    const EXAMPLE: &str = "text='p cnf 3 2  1 -2 0  2 3 0'";
    const EXTENSIONS: &[&str] = &["cnf", "dimacs"];

    fn build(self, places: &Places) -> Result<Box<dyn Puzzle>, InputError> {
        let (mut formula, warnings) = dimacs::read(&places.source_of("text", self.text))?;
        if self.project == Some(false) {
            formula.shown = (0..formula.variables as u32).collect();
        }
        Ok(Box::new(Cnf::new(formula, warnings)))
    }

    fn read_text(source: &Source) -> Result<Vec<Instance>, InputError> {
        Ok(vec![Instance::of_text("text", source)])
    }
}
