//! On random queries, the model's solutions are those that the interpreter accepts.

use std::cell::Cell;

use itertools::Itertools;

use super::random::{Ending, Sample, samples};
use super::{answers, control, try_program};
use crate::backend::{Backend, Backtrack, Ilp, Learn, Sat, SatSolver};
use crate::encode::Encoding;
use crate::engine::{Auto, Engine};
use crate::model::Symmetries;
use crate::model::random::check;
use crate::puzzle::{Claim, Detail, Order, Puzzle, Source};
use crate::query::Program;
use crate::query::interpreter::Assignment;
use crate::search::{Failure, Value};

/// What the compiler may say of a random query: a fault in constants, or in comparing a number with text.
const CONSTANT_FAULTS: [&str; 8] =
    ["is outside", "divisor is 0", "no items", "2^60", "has no index", "not in the list", "expected", "million steps"];

/// Calls `test` on random queries, with the solutions that were found by giving every candidate to the interpreter.
#[track_caller]
fn for_each_case(cases: u32, ending: Ending, test: impl Fn(&Program, &[Vec<Value>])) {
    let with_solutions = Cell::new(0);
    check(cases, samples(ending), |Sample { text, candidates, has_witness }| match try_program(&text) {
        Ok(program) => {
            let length = candidates.len() - usize::from(has_witness);
            let accepted = candidates.into_iter().multi_cartesian_product().filter_map(|mut answer| {
                let witness = answer.split_off(length);
                program.interpreter.accepts(Assignment { answer: &answer, witness: Some(&witness) }).then_some(answer)
            });
            let solutions = accepted.dedup().collect_vec();
            with_solutions.update(|count| count + u32::from(!solutions.is_empty()));
            test(&program, &solutions);
        }
        Err(error) => assert!(CONSTANT_FAULTS.iter().any(|fault| error.message().contains(fault)), "{error}"),
    });
    assert!(with_solutions.get() * 4 > cases, "too few of the queries test anything");
}

fn assert_lists(backend: &dyn Backend, program: &Program, solutions: &[Vec<Value>]) {
    match answers(backend, &program.model().unwrap()) {
        Err(Failure::Refused(_)) if backend.name() == "ilp" => {}
        Err(Failure::Refused(reason)) if reason.contains("2^61") => {}
        found => assert_eq!(found.as_deref(), Ok(solutions), "{}", backend.name()),
    }
}

#[test]
fn the_backtracker_lists_what_the_interpreter_accepts() {
    for_each_case(1200, Ending::Nothing, |program, solutions| {
        assert_lists(&Backtrack, program, solutions);
        assert!(solutions.iter().take(2).all(|answer| program.check(answer).is_ok()));
    });
}

#[test]
fn the_other_back_ends_list_what_the_interpreter_accepts() {
    for_each_case(80, Ending::Nothing, |program, solutions| {
        assert_lists(&Auto::new(Symmetries::default()), program, solutions);
        assert_lists(&Learn, program, solutions);
        for solver in SatSolver::linked() {
            assert_lists(&Sat::new(solver, Encoding::default()), program, solutions);
        }
        if solutions.len() <= 20 {
            assert_lists(&Ilp, program, solutions);
        }
    });
}

#[test]
fn conditions_that_are_taken_apart_mean_the_same() {
    for_each_case(150, Ending::Nothing, |program, solutions| {
        assert_eq!(answers(&Backtrack, &program.traced().unwrap().model().unwrap()).as_deref(), Ok(solutions));
    });
}

#[test]
fn the_optimum_is_the_best_score_that_the_interpreter_gives() {
    for_each_case(200, Ending::Objective, |program, solutions| {
        let sense = program.sense().unwrap();
        let best = solutions.iter().filter_map(|answer| program.score(answer)).min_by_key(|&score| sense.cost(score));
        assert_eq!(Engine::using(Backtrack).solve(program, &control()).map(|outcome| outcome.objective), Ok(best));
    });
}

#[test]
fn the_first_solution_is_the_one_that_the_interpreter_ranks_first() {
    for_each_case(60, Ending::Order, |program, solutions| {
        let first = solutions.iter().min_by_key(|answer| program.rank(answer)).cloned();
        assert_eq!(Engine::using(Backtrack).solve(program, &control()).map(|outcome| outcome.answer), Ok(first));
    });
}

#[test]
fn a_claim_is_valid_exactly_when_some_solution_shows_it() {
    for_each_case(150, Ending::Select, |program, solutions| {
        let shown = |answer: &[Value]| {
            let mut line = String::new();
            program.write_text(answer, Detail::Brief, &mut line);
            line
        };
        let valid = solutions.iter().map(|answer| shown(answer)).collect_vec();
        let others = [[1, 1, 1, 0, 0, 0, 1, 2], [1, 1, 2, 1, 0, 1, 2, 2]].map(|answer| shown(&answer));
        for claim in valid.iter().take(2).chain(&others).filter(|claim| !claim.contains("undefined")) {
            let judgement = program.judge(&Claim::new(Source::new("claim", claim)), &control()).unwrap();
            assert_eq!(judgement.verdict.unwrap().is_ok(), valid.contains(claim), "{claim}");
        }
    });
}
