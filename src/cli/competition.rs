//! `solve --competition`: the output and exit codes of the SAT competition.

use itertools::Itertools;
use serde::Deserialize;

use super::exit::{Error, Exit};
use super::naming::Named;
use super::session::Job;
use crate::engine::{Outcome, Status};
use crate::search::Value;

/// The rules cap a `v` line at 4096 characters.
const LITERALS_A_LINE: usize = 16;

#[derive(Deserialize)]
struct Solution {
    literals: Vec<Value>,
}

/// The competition wants a value for every variable, whatever the file's `c p show` lines say.
pub(super) fn prepare(named: &mut Named) -> Result<(), Error> {
    if named.family.name != "cnf" {
        return Err(Error::usage("--competition is for the cnf family; `gordian export` turns a puzzle into one"));
    }
    named.instance.set("project", false);
    Ok(())
}

pub(super) fn solve(job: &Job, search: impl FnOnce() -> Result<Outcome, Error>) -> Result<Exit, Error> {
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
