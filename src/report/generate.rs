//! Making a new instance.

use itertools::Itertools;

use super::{Error, Named, Run, Summary, Verdict};
use crate::puzzle::InputError;
use crate::puzzles::FAMILIES;

/// Gives the audience an instance that has exactly one solution, as a line of JSON.
pub(crate) fn generate(run: &Run, Named { family, instance }: Named) -> Result<Summary, Error> {
    let generate = family.generator.ok_or_else(|| {
        let able = FAMILIES.iter().filter(|family| family.generator.is_some()).map(|family| family.name).join(", ");
        InputError::new(format!("{} has no generator", family.name)).help(format!("these have: {able}"))
    })?;
    let Some(instance) = generate(instance, &run.control())? else {
        return Ok(Summary::new(Verdict::Unknown).saying("stopped before an instance was found"));
    };
    let (summary, line) = (Summary::new(Verdict::Written), format!("{}\n", Named { family, instance }.to_json()));
    run.settle(&summary, || _ = run.audience.document(line.as_bytes()));
    Ok(summary)
}
