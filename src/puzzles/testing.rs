//! What the tests of several families share.

use std::sync::Mutex;

use itertools::Itertools;
use num_bigint::BigUint;

use crate::backend::{Backtrack, Ilp, Learn, Sat, SatSolver};
use crate::encode::Encoding;
use crate::engine::{Engine, Status};
use crate::puzzle::{Claim, Detail, Puzzle, Solutions, Source};
use crate::search::{Control, Ending, Failure, Flow, Tally, Value, Vectors};

pub const BOTH: [Solutions; 2] = [Solutions::All, Solutions::UpToSymmetry];

pub fn one_thread() -> Control {
    Control::default().with_threads(1)
}

pub fn every_engine() -> Vec<Engine> {
    let sat = SatSolver::linked().into_iter().map(|solver| Engine::using(Sat::new(solver, Encoding::default())));
    sat.chain([Engine::auto(), Engine::using(Backtrack), Engine::using(Learn), Engine::using(Ilp)]).collect()
}

/// Every solution, in the order that the engine gives them. `None` if it declines.
fn try_list(engine: &Engine, puzzle: &dyn Puzzle, which: Solutions, control: &Control) -> Option<Vec<Vec<Value>>> {
    let answers = Mutex::new(Vec::new());
    let keep = |answer: &[Value]| {
        answers.lock().unwrap().push(answer.to_vec());
        Flow::Continue(())
    };
    assert_eq!(unless_declined(engine.enumerate(puzzle, which, control, &keep))?.tally.ending, Ending::Exhausted);
    answers.into_inner().ok()
}

#[track_caller]
fn unless_declined<T>(result: Result<T, Failure>) -> Option<T> {
    if matches!(result, Err(Failure::Declined)) { None } else { Some(result.unwrap()) }
}

pub fn list(engine: &Engine, puzzle: &dyn Puzzle, which: Solutions, control: &Control) -> Vec<Vec<Value>> {
    try_list(engine, puzzle, which, control).unwrap()
}

pub fn count(puzzle: &dyn Puzzle, which: Solutions) -> BigUint {
    let tally = Engine::auto().count(puzzle, which, &Control::default()).unwrap().tally;
    assert_eq!(tally.ending, Ending::Exhausted);
    tally.count
}

/// The solutions of the puzzle's model, sorted.
pub fn by_model(puzzle: &dyn Puzzle, which: Solutions) -> Vec<Vec<Value>> {
    list(&Engine::using(Backtrack), puzzle, which, &one_thread()).into_iter().sorted().collect()
}

/// Asserts that an engine lists, counts and decides as these sorted solutions say, wherever it takes the task.
pub fn assert_finds(
    engine: &Engine,
    puzzle: &dyn Puzzle,
    which: Solutions,
    control: &Control,
    expected: &[Vec<Value>],
) {
    let who = (engine.name(), control.vectors().name, which);
    if let Some(listed) = try_list(engine, puzzle, which, control) {
        assert_eq!(listed.into_iter().sorted().collect_vec(), expected, "{who:?}");
    }
    if let Some(counted) = unless_declined(engine.count(puzzle, which, control)) {
        assert_eq!(counted.tally, Tally::exact(expected.len()), "{who:?}");
    }
    if let Some(outcome) = unless_declined(engine.solve(puzzle, control)) {
        assert_eq!(outcome.status, if expected.is_empty() { Status::Impossible } else { Status::Solved }, "{who:?}");
    }
}

/// Asserts that these sorted solutions are those of each complete method alone, of `auto` on each instruction set,
/// and of three shards on any threads, and that they read back as they are written.
pub fn assert_methods_find(puzzle: &dyn Puzzle, which: Solutions, expected: &[Vec<Value>]) {
    let (auto, scopes) = (Engine::auto(), puzzle.methods().into_iter().map(|method| method.scope()));
    for name in scopes.filter(|scope| scope.is_complete).map(|scope| scope.name).unique() {
        assert_finds(&Engine::only(name), puzzle, which, &one_thread(), expected);
    }
    for vectors in Vectors::available() {
        assert_finds(&auto, puzzle, which, &one_thread().with_vectors(vectors), expected);
    }
    let shards =
        [1, 2, 3].map(|index| one_thread().with_threads(index).with_shard(format!("{index}/3").parse().unwrap()));
    let listed = shards.iter().flat_map(|shard| list(&auto, puzzle, which, shard));
    assert_eq!(listed.sorted().collect_vec(), expected, "in shards");
    let counts = shards.iter().map(|shard| auto.count(puzzle, which, shard).unwrap().tally.count);
    assert_eq!(counts.sum::<BigUint>(), expected.len().into(), "in shards");
    assert_eq!(shards.iter().any(|shard| auto.solve(puzzle, shard).unwrap().answer.is_some()), !expected.is_empty());

    for answer in expected.iter().take(3) {
        let mut json = Vec::new();
        puzzle.write_json(answer, &mut json).unwrap();
        for written in [text(puzzle, answer), String::from_utf8(json).unwrap()] {
            assert_eq!(puzzle.read_answer(&claim(&written)).unwrap(), *answer, "{written}");
        }
    }
}

/// Asserts that these sorted solutions are those of the model on every back end.
pub fn assert_model_has(puzzle: &dyn Puzzle, which: Solutions, expected: &[Vec<Value>]) {
    every_engine().iter().for_each(|engine| assert_finds(engine, puzzle, which, &one_thread(), expected));
}

/// Asserts that every back end lists just the rows of bits that cost least. A row that is no solution has no cost.
pub fn assert_optima(puzzle: &dyn Puzzle, bits: usize, cost: impl Fn(&[Value]) -> Option<Value>) {
    let rows = std::iter::repeat_n(0..=1, bits).multi_cartesian_product().filter(|row| cost(row).is_some());
    let optima = rows.min_set_by_key(|row| cost(row));
    for engine in every_engine() {
        let listed = list(&engine, puzzle, Solutions::All, &one_thread());
        assert_eq!(listed.into_iter().sorted().collect_vec(), optima, "{}", engine.name());
    }
    optima.iter().for_each(|row| assert_eq!(puzzle.score(row), cost(row)));
}

fn text(puzzle: &dyn Puzzle, answer: &[Value]) -> String {
    let mut text = String::new();
    puzzle.write_text(answer, Detail::Brief, &mut text);
    text
}

/// All solutions as text, in the order that `auto` lists them.
pub fn texts(puzzle: &dyn Puzzle) -> Vec<String> {
    let answers = list(&Engine::auto(), puzzle, Solutions::All, &Control::default());
    answers.iter().map(|answer| text(puzzle, answer).trim_end().into()).collect()
}

pub fn claim(text: &str) -> Claim {
    Claim::new(Source::new("answer", text))
}

/// What `check` finds wrong with an answer, or `valid`.
pub fn verdict(puzzle: &dyn Puzzle, answer: &str) -> String {
    let verdict = puzzle.judge(&claim(answer), &Control::default()).unwrap().verdict.unwrap();
    verdict.map_or_else(|fault| fault.0, |()| "valid".into())
}

#[test]
fn auto_credits_the_method_that_suits_each_job() {
    for (job, method) in [
        ("solve queens size=50", "formula"),
        ("solve queens size=50 placed=[[1,1]]", "local-search"),
        ("count queens size=6 toroidal=true", "inspection"),
        ("count queens size=8", "sweep"),
        ("count squares size=5 shape=rectangle", "counting"),
        ("count squares rows=3 cols=40", "counter"),
        ("solve squares size=5", "bitboard"),
        ("solve squares size=14", "local-search"),
        ("count mobile drawing=(-1,2) weights=1..9 distinct=false", "sums"),
        ("count mobile drawing=(-1,2)", "tables"),
        ("solve hanging rule=A|B construction=chain", "construction"),
        ("solve hanging rule=A|B", "gluing"),
        ("count hanging rule=A|B length=4", "exact"),
        ("count beads length=5", "burnside"),
    ] {
        let (words, control) = (job.split(' ').collect_vec(), one_thread());
        let puzzle = super::family(words[1]).unwrap().puzzle(&words[2..]).unwrap();
        match words[0] {
            "solve" => drop(Engine::auto().solve(&*puzzle, &control).unwrap()),
            _ => drop(Engine::auto().count(&*puzzle, Solutions::All, &control).unwrap()),
        }
        assert_eq!(control.monitor().credited().unwrap().method, method, "{job}");
    }
}
