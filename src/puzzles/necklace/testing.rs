//! What the tests of the three families share.

use itertools::Itertools;

use crate::engine::Engine;
use crate::puzzle::{Claim, Detail, Puzzle, Solutions, Source};
use crate::puzzles::testing::list;
use crate::search::{Control, Tally, Value};

pub fn count(puzzle: &dyn Puzzle, which: Solutions) -> String {
    Engine::auto().count(puzzle, which, &Control::default()).unwrap().tally.count.to_string()
}

/// Asserts that each engine lists and counts just these answers, and so do three shards of `auto` together.
#[track_caller]
pub fn assert_solutions(
    engines: &[Engine],
    puzzle: &dyn Puzzle,
    which: Solutions,
    expected: &[Vec<Value>],
    case: &str,
) {
    let (control, expected) = (Control::default().with_threads(1), expected.iter().cloned().sorted().collect_vec());
    for engine in engines {
        let listed = list(engine, puzzle, which, &control).into_iter().sorted().collect_vec();
        assert_eq!(listed, expected, "{case} on {}", engine.name());
        let counted = engine.count(puzzle, which, &control).unwrap().tally;
        assert_eq!(counted, Tally::exact(expected.len()), "{case} on {}", engine.name());
    }
    let shards = ["1/3", "2/3", "3/3"].map(|shard| control.with_shard(shard.parse().unwrap()));
    let listed = shards.iter().flat_map(|shard| list(&Engine::auto(), puzzle, which, shard));
    assert_eq!(listed.sorted().collect_vec(), expected, "{case} in shards");
    let counts = shards.iter().map(|shard| Engine::auto().count(puzzle, which, shard).unwrap().tally.count);
    assert_eq!(counts.sum::<num_bigint::BigUint>(), expected.len().into(), "{case} in shards");

    for answer in expected.iter().take(3) {
        let mut json = Vec::new();
        puzzle.write_json(answer, &mut json).unwrap();
        for written in [text(puzzle, answer), String::from_utf8(json).unwrap()] {
            assert_eq!(puzzle.read_answer(&claim(&written)).unwrap(), *answer, "{case}: {written}");
        }
    }
}

pub fn text(puzzle: &dyn Puzzle, answer: &[Value]) -> String {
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
