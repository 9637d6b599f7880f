//! The fields of an instance.

use schemars::JsonSchema;
use serde::Deserialize;

use super::plan::Plan;
use super::program::{Output, Program, Term};
use super::{FlatZinc, text};
use crate::puzzle::{Family, InputError, Instance, Places, Puzzle, Source};

/// A model that MiniZinc has flattened.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Fields {
    /// The model as FlatZinc text.
    text: String,
    /// Whether solutions that show the same outputs and objective are one solution. Default: true.
    project: Option<bool>,
    /// Whether a model that marks no output shows every variable. Default: true.
    unmarked: Option<bool>,
}

impl Family for Fields {
    const NAME: &str = "flatzinc";
    const SUMMARY: &str = "Satisfy or optimise a model that MiniZinc has flattened";
    const EXAMPLE: &str = "text='var 1..9: x :: output_var; constraint int_times(x, x, 49); solve satisfy;'";
    const EXTENSIONS: &[&str] = &["fzn"];

    fn build(self, places: &Places) -> Result<Box<dyn Puzzle>, InputError> {
        let mut program = text::parse(&places.source_of("text", self.text))?;
        if program.outputs.is_empty() && self.unmarked != Some(false) {
            show_every_variable(&mut program);
        }
        let plan = Plan::new(&program, self.project != Some(false))?;
        Ok(Box::new(FlatZinc::new(program, plan)))
    }

    fn read_text(source: &Source) -> Result<Vec<Instance>, InputError> {
        Ok(vec![Instance::of_text("text", source)])
    }
}

/// The variables of an array that was declared without items share its name, and are shown together.
fn show_every_variable(program: &mut Program) {
    let mut first = 0;
    for namesakes in program.variables.chunk_by(|a, b| a.name == b.name) {
        let (start, length) = (program.terms.len(), namesakes.len());
        program.terms.extend((first..first + length).map(Term::Var));
        let dimensions = Vec::from_iter((length > 1).then_some([1, length as i64]));
        let (name, kind) = (namesakes[0].name.clone(), namesakes[0].kind);
        program.outputs.push(Output { name, kind, terms: start..start + length, dimensions });
        first += length;
    }
}
