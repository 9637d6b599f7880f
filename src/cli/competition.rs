//! `solve --competition`: the output and exit codes of the SAT competition.

use itertools::Itertools;
use serde::Deserialize;

use crate::puzzle::Puzzle;
use crate::report::{Error, Exit, Named, Report, Verdict};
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

pub(super) fn write_solution(puzzle: &dyn Puzzle, answer: &[Value], out: &mut String) {
    let mut json = Vec::new();
    let solution = puzzle.write_json(answer, &mut json).and_then(|()| serde_json::from_slice(&json));
    let Solution { mut literals } = solution.expect("a cnf solution is a list of literals");
    literals.push(0);
    out.push_str("s SATISFIABLE\n");
    out.extend(literals.chunks(LITERALS_A_LINE).map(|line| format!("v {}\n", line.iter().format(" "))));
}

/// The `s` line, unless it came with the solution.
pub(super) fn verdict_line(verdict: Verdict) -> Option<&'static str> {
    match verdict {
        Verdict::Solved => None,
        Verdict::Impossible => Some("s UNSATISFIABLE"),
        _ => Some("s UNKNOWN"),
    }
}

pub(super) fn exit(report: &Report) -> Exit {
    match report.exit() {
        Exit::Yes => Exit::CompetitionSatisfiable,
        Exit::No => Exit::CompetitionUnsatisfiable,
        Exit::OutOfTime => Exit::Yes,
        fault => fault,
    }
}
