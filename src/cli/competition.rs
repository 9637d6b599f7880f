//! `solve --competition`: the output and exit codes of the SAT competition.

use itertools::Itertools;
use serde::Deserialize;

use super::exit::{Error, Exit};
use super::session::Job;
use crate::engine::{Outcome, Status};
use crate::search::Value;

/// The rules cap a `v` line at 4096 characters.
const LITERALS_A_LINE: usize = 16;

#[derive(Deserialize)]
struct Solution {
    literals: Vec<Value>,
}

pub(super) fn solve(job: &Job, search: impl FnOnce() -> Result<Outcome, Error>) -> Result<Exit, Error> {
    if job.family.name != "cnf" {
        return Err(Error::usage("--competition is for the cnf family; `gordian export` turns a puzzle into one"));
    }
    let outcome = search()?;
    let (verdict, exit) = match outcome.status {
        Status::Solved | Status::Optimal => ("SATISFIABLE", Exit::CompetitionSatisfiable),
        Status::Impossible => ("UNSATISFIABLE", Exit::CompetitionUnsatisfiable),
        Status::Unknown => ("UNKNOWN", Exit::Yes),
    };
    for note in job.control.monitor().notes() {
        job.out().line(format_args!("c {}", note.replace('\n', " ")));
    }
    job.out().line(format_args!("s {verdict}"));
    if let Some(answer) = outcome.answer {
        let mut json = Vec::new();
        let solution = job.puzzle.write_json(&answer, &mut json).and_then(|()| serde_json::from_slice(&json));
        let Solution { mut literals } = solution.expect("a cnf solution is a list of literals");
        literals.push(0);
        for line in literals.chunks(LITERALS_A_LINE) {
            job.out().line(format_args!("v {}", line.iter().format(" ")));
        }
    }
    Ok(exit)
}
