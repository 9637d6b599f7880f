//! Making a new instance.

use std::path::Path;

use itertools::Itertools;

use super::{Error, Named, Run, Summary, Verdict};
use crate::engine::Engine;
use crate::puzzle::InputError;
use crate::puzzles::FAMILIES;

/// Where to draw a new instance, and whether with its solution.
#[derive(Clone, Copy)]
pub(crate) struct Picture<'a> {
    pub path: &'a Path,
    pub is_solved: bool,
}

/// Gives the audience an instance that has exactly one solution, as a line of JSON, and draws it if asked to.
pub(crate) fn generate(
    run: &Run,
    Named { family, instance }: Named,
    picture: Option<Picture>,
) -> Result<Summary, Error> {
    let generate = family.generator.ok_or_else(|| {
        let able = FAMILIES.iter().filter(|family| family.generator.is_some()).map(|family| family.name).join(", ");
        InputError::new(format!("{} has no generator", family.name)).help(format!("these have: {able}"))
    })?;
    if picture.is_some_and(|picture| !picture.is_solved) && family.query.is_none() && family.name != "query" {
        let error = InputError::new(format!("cannot draw: {} has a picture only of a solution", family.name));
        return Err(error.help("add --solution").into());
    }
    let destination = picture.map(|picture| run.destination(picture.path)).transpose()?;
    let Some(instance) = generate(instance, &run.control())? else {
        return Ok(Summary::new(Verdict::Unknown).saying("stopped before an instance was found"));
    };
    let named = Named { family, instance };
    let (summary, line) = (Summary::new(Verdict::Written), format!("{}\n", named.to_json()));
    if let Some((picture, destination)) = picture.zip(destination) {
        let job = run.start(named)?;
        let solve = || Engine::auto().solve(&*job.puzzle, &job.control)?.answer.ok_or(Error::Stopped);
        let answer = if picture.is_solved { solve()? } else { Vec::new() };
        run.write_file(&destination, format!("{}\n", job.picture(&answer)?).as_bytes())?;
    }
    run.settle(&summary, || _ = run.audience.document(line.as_bytes()));
    Ok(summary)
}
