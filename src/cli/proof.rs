//! `solve --proof`

use std::path::{Path, PathBuf};

use super::exit::Error;
use super::files::Draft;
use super::options::SolverOptions;
use super::question::{QuestionOptions, qualify};
use super::session::Job;
use super::summary::Summary;
use crate::backend::Sat;
use crate::engine::{Outcome, Status};

#[derive(clap::Args)]
#[command(mut_group("question", |group| group.requires("proof")))]
pub(super) struct ProofOptions {
    #[command(flatten)]
    question: QuestionOptions,
    /// If there is no solution, write a DRAT refutation of the CNF that `export` writes with the same options
    #[arg(long, value_name = "FILE", conflicts_with_all = ["all", "first", "all_optimal", "shard", "solver", "up_to_symmetry"])]
    proof: Option<PathBuf>,
}

impl ProofOptions {
    /// A proof is worth nothing until it is finished, so only the user may cut it short.
    pub fn prepare<'a>(&self, job: Job<'a>) -> Job<'a> {
        if self.proof.is_some() { job.without_default_limit() } else { job }
    }

    /// Decides the exported formula, if a proof is asked for.
    pub fn decide(&self, solver: &SolverOptions, job: &Job) -> Result<Option<(Outcome, Summary)>, Error> {
        self.proof.as_ref().map(|path| self.refute(solver.prover()?, job, &job.own_path(path))).transpose()
    }

    fn refute(&self, sat: Sat, job: &Job, path: &Path) -> Result<(Outcome, Summary), Error> {
        let (question, draft) = (self.question.about(job)?, Draft::of(path)?);
        let outcome = question.put_to(&sat.with_proof(draft.path()), &*job.puzzle, &job.control)?;
        let summary = Summary::of_outcome(&outcome, &*job.puzzle);
        if outcome.status != Status::Impossible {
            let hint = outcome.objective.map_or("", |_| "; to prove an optimum, give a --bound just beyond it");
            job.control.monitor().note(format!("nothing was refuted, so no proof was written{hint}"));
            return Ok((outcome, summary));
        }
        draft.keep()?;
        let refuted = if question.breaks_symmetry { "the CNF that includes symmetry breaking" } else { "the CNF" };
        let summary = qualify(summary, question).saying(format!("{} refutes {refuted}", path.display()));
        let summary = summary.with("proof", path.to_string_lossy()).with("symmetry_breaking", question.breaks_symmetry);
        Ok((outcome, summary))
    }
}
