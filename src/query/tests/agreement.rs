//! On random queries, the model's solutions are those that the interpreter accepts.

use std::ops::Range;

use itertools::Itertools;

use super::random::{Sample, sample};
use super::{answers, control, try_program};
use crate::backend::{Backend, Backtrack, Ilp, Sat, SatSolver};
use crate::encode::Encoding;
use crate::engine::{Auto, Engine};
use crate::model::Symmetries;
use crate::puzzle::{Claim, Detail, Puzzle, Source};
use crate::query::Program;
use crate::search::{Failure, Value};

/// A query with its solutions, which were found by giving every candidate to the interpreter.
struct Case {
    text: String,
    program: Program,
    solutions: Vec<Vec<Value>>,
}

/// Calls `test` on the queries of these seeds, but for those with a constant fault such as `x / 0`.
///
/// `GORDIAN_SEEDS=10` tries ten times as many.
fn for_each_case(seeds: Range<u64>, mut test: impl FnMut(&Case)) {
    let times = std::env::var("GORDIAN_SEEDS").map_or(1, |times| times.parse().unwrap());
    let seeds = seeds.start * times..seeds.end * times;
    let mut with_solutions = 0;
    for seed in seeds.clone() {
        let Sample { text, candidates } = sample(seed);
        match try_program(&text) {
            Ok(program) => {
                let candidates = candidates.into_iter().multi_cartesian_product();
                let solutions = candidates.filter(|answer| program.check(answer).is_ok()).collect_vec();
                with_solutions += usize::from(!solutions.is_empty());
                test(&Case { text: format!("# seed {seed}\n{text}"), program, solutions });
            }
            Err(error) => {
                let is_constant_fault =
                    ["is outside", "divisor is 0", "no items", "2^60"].map(|s| error.message().contains(s));
                assert!(is_constant_fault.contains(&true), "seed {seed}: {error}");
            }
        }
    }
    assert!(with_solutions * 4 > seeds.count(), "too few of the queries test anything");
}

fn assert_lists(backend: &dyn Backend, case: &Case) {
    match answers(backend, &case.program.model().unwrap()) {
        Err(Failure::Refused(_)) if backend.name() == "ilp" => {}
        found => assert_eq!(found.as_ref(), Ok(&case.solutions), "{} on\n{}", backend.name(), case.text),
    }
}

#[test]
fn the_backtracker_lists_what_the_interpreter_accepts() {
    for_each_case(0..3000, |case| assert_lists(&Backtrack, case));
}

#[test]
fn sat_solvers_and_auto_list_what_the_interpreter_accepts() {
    for_each_case(10_000..10_150, |case| {
        assert_lists(&Auto::new(Symmetries::default()), case);
        for solver in SatSolver::linked() {
            assert_lists(&Sat::new(solver, Encoding::default()), case);
        }
    });
}

#[test]
fn the_integer_program_lists_what_the_interpreter_accepts() {
    for_each_case(20_000..20_100, |case| {
        if case.solutions.len() <= 50 {
            assert_lists(&Ilp, case);
        }
    });
}

#[test]
fn the_optimum_is_the_best_score_that_the_interpreter_gives() {
    for_each_case(30_000..31_000, |Case { text, program, solutions }| {
        let Some(sense) = program.sense() else { return };
        let best = solutions.iter().filter_map(|answer| program.score(answer)).min_by_key(|&score| sense.cost(score));
        let outcome = Engine::using(Backtrack).solve(program, &control());
        assert_eq!(outcome.map(|outcome| outcome.objective), Ok(best), "{text}");
    });
}

#[test]
fn a_claim_is_valid_exactly_when_some_solution_shows_it() {
    for_each_case(40_000..40_400, |Case { text, program, solutions }| {
        let shown = |answer: &[Value]| {
            let mut line = String::new();
            program.write_text(answer, Detail::Brief, &mut line);
            line
        };
        let valid = solutions.iter().map(|answer| shown(answer)).collect_vec();
        let others = [[0, 0, 0, 0, 0], [1, -1, 0, 1, 0]].map(|answer| shown(&answer));
        for claim in valid.iter().take(2).chain(&others).filter(|claim| !claim.contains("undefined")) {
            let judgement = program.judge(&Claim::new(Source::new("claim", claim)), &control()).unwrap();
            assert_eq!(judgement.verdict.unwrap().is_ok(), valid.contains(claim), "{claim}{text}");
        }
    });
}
