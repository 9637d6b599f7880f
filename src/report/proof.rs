//! Refuting an export, with a proof that others can check.

use std::path::Path;

use super::question::{allow, qualify};
use super::{Error, Job, Summary};
use crate::backend::Sat;
use crate::engine::{Question, Status};

/// Decides the formula that [`export`](super::export) writes. If it has no solution, the file at `path` proves it.
pub(crate) fn refute(job: &Job, sat: Sat, question: Question, path: &Path) -> Result<Summary, Error> {
    let (question, destination) = (allow(question, job)?, job.run.destination(path)?);
    let draft = job.run.draft(&destination)?;
    let outcome = question.put_to(&sat.with_proof(draft.clone()), &*job.puzzle, &job.control);
    draft.check()?;
    let outcome = outcome?;
    if outcome.status != Status::Impossible {
        let hint = outcome.objective.map_or("", |_| "; to prove an optimum, give a --bound just beyond it");
        job.note(format!("nothing was refuted, so no proof was written{hint}"));
        return Ok(job.present(Summary::of_outcome(outcome, &*job.puzzle)));
    }
    draft.keep()?;
    let refuted = if question.breaks_symmetry { "the CNF that includes symmetry breaking" } else { "the CNF" };
    Ok(qualify(Summary::of_outcome(outcome, &*job.puzzle), question)
        .saying(format!("{destination} refutes {refuted}"))
        .with("proof", destination.to_string())
        .with("symmetry_breaking", question.breaks_symmetry))
}
