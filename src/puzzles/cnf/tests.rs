use std::collections::BTreeSet;

use itertools::Itertools;
use num_bigint::BigUint;

use super::Fields;
use crate::backend::Counter;
use crate::engine::{Engine, Status};
use crate::puzzle::{Claim, Detail, Entry, InputError, Instance, Puzzle, Solutions, Source};
use crate::puzzles::testing::{self, every_engine};
use crate::search::{Control, Tally, Value};

/// ` / ` is a line break.
fn read(text: &str) -> Result<Box<dyn Puzzle>, InputError> {
    Entry::of::<Fields>().build(Instance::of_text("text", &Source::new("test.cnf", text.replace(" / ", "\n"))))
}

fn list(engine: &Engine, puzzle: &dyn Puzzle) -> Vec<Vec<Value>> {
    testing::list(engine, puzzle, Solutions::All, &Control::default()).into_iter().sorted().collect()
}

fn tally(engine: &Engine, puzzle: &dyn Puzzle) -> Tally {
    engine.count(puzzle, Solutions::All, &Control::default()).unwrap().tally
}

fn fault(formula: &str, answer: &str) -> Option<String> {
    let judgement = read(formula).unwrap().judge(&Claim::new(Source::new("answer", answer)), &Control::default());
    judgement.unwrap().verdict.unwrap().err().map(|fault| fault.0)
}

#[test]
fn odd_files_count_right_on_every_back_end() {
    let cases = [
        ("p cnf 2 1 / 1 -2 0 / % / 0", 3, None),
        ("p cnf 3 2 / 1 / c note / -3 0 2 0", 3, None),
        ("p cnf 1 2 / -1 0 / 0", 0, None),
        ("p cnf 1 1 / 1 0 / -1 0", 0, Some("clause count is 1, but the file has 2")),
        ("p cnf 5 1 / -2 0", 16, None),
        ("p cnf 0 0", 1, None),
        ("P  CNF\t2 1 c size /  / +1\u{a0}-02 0 c why / C end", 3, None),
        ("p cnf 3 2  1 -2 0  2 3 0", 4, None),
        ("p cnf 2 2 / 1 1 -1 0 / 2 2 0", 2, None),
        ("p cnf 1 1 / 1 3 0", 6, Some("3 is used")),
        ("p cnf 2 2 / 1 0 / -1 2 / ", 1, Some("does not end with 0")),
        ("1 2 0 / -1 0", 1, Some("`p cnf 2 2` was assumed")),
        ("c p show 3 0 / p cnf 3 1 / 1 2 3 0 / c p show 1 3 0", 4, None),
        ("p cnf 2 1 / c p show 0 / 1 2 0", 1, None),
        ("p cnf 3 1 / c ind 1 0 / 1 2 3 0", 2, None),
        ("p cnf 2 1 / c ind is short for independent / 1 2 0", 3, None),
        ("p pcnf 3 1 2 / 1 2 3 0 / vp 1 2 0", 4, None),
        ("p cnf 3 1 1 / c p show 3 0 / 1 2 3 0", 2, None),
    ];
    for (text, count, warning) in cases {
        let puzzle = read(text).unwrap();
        match warning {
            Some(warning) => assert!(puzzle.notes().concat().contains(warning), "{text}: {:?}", puzzle.notes()),
            None => assert_eq!(puzzle.notes(), [""; 0], "{text}"),
        }
        for engine in every_engine() {
            assert_eq!(list(&engine, &*puzzle).len(), count, "{text} on {}", engine.name());
            assert_eq!(tally(&engine, &*puzzle), Tally::exact(count), "{text} on {}", engine.name());
        }
    }
}

#[test]
fn bad_files_are_refused_with_the_cause() {
    let cases = [
        ("p cnf 2000000000 1", "limit of 20000000 variables"),
        ("p cnf 1 1 / -99999999999999999999999 0", "limit of 20000000 variables"),
        ("p cnf 1 1 / 20000001 0 / c padding", "limit of 20000000 variables"),
        ("p cnf 3 3 / 1 0 / 2 -3", "cut short"),
        ("p cnf 2 3 / 1 2 0 / -1 0", "strict=false"),
        ("p cnf 12 1 / 2 1", "cut short"),
        ("p pcnf 3 1 2 / 1 2 3 0", "cut short"),
        ("p cnf 1 2 / 1 0 / % a remark / -1 0", "after a `%` line"),
        ("p cnf 1 1 / 1 0 / % / 0 / 0", "after a `%` line"),
        ("p cnf 1 1 / very 1 0", "not a literal"),
        ("p wcnf 1 1 9 / 9 1 0", "not the header"),
        ("p cnf 3", "number of clauses"),
        ("p cnf -3 1", "number of variables"),
        ("p cnf 3 1 2 2 / 1 0", "end with 0"),
        ("p cnf 3 2 0 / 1 0 / 2 0", "empty clause"),
        ("p cnf 1 1 / 1 0 / p cnf 1 1", "second header"),
        ("p cnf 2 1 / 1 -0 2 0 / c padding", "not a literal"),
        ("p cnf 2 1 / 1 - 2 0 / c padding", "not a literal"),
        ("p cnf 2 1 / 1-2 0 / c padding", "not a literal"),
        ("p cnf 2 1 / x1 2 0", "not a literal"),
        ("p cnf 2 0 / c p show -1 0", "not a variable"),
        ("c nothing", "no formula"),
    ];
    for (text, cause) in cases {
        let error = read(text).err().unwrap_or_else(|| panic!("{text} was read"));
        assert!(error.to_string().contains(cause), "{text}: {error}");
    }
}

#[test]
fn every_method_agrees_with_a_truth_table() {
    let mut random = fastrand::Rng::with_seed(6);
    for round in 0..400 {
        let variables = random.i32(1..=if round < 60 { 5 } else { 11 });
        let mut literal = || random.i32(1..=variables) * if random.bool() { 1 } else { -1 };
        let clauses = (0..round % 23).map(|index| (0..2 + index % 3).map(|_| literal()).collect_vec()).collect_vec();
        let shown = (1..=variables).filter(|_| round % 2 == 0 || random.bool()).collect_vec();
        let body = clauses.iter().map(|clause| format!("{} 0\n", clause.iter().join(" "))).join("");
        let text = format!("p cnf {variables} {}\nc p show {} 0\n{body}", clauses.len(), shown.iter().join(" "));

        let bit = |row: Value, variable: i32| row >> (variable - 1) & 1;
        let holds = |row, literal: &i32| bit(row, literal.abs()) == Value::from(*literal > 0);
        let project = |row| shown.iter().map(|&variable| bit(row, variable)).collect_vec();
        let rows = (0..1 << variables).filter(|&row| clauses.iter().all(|clause| clause.iter().any(|l| holds(row, l))));
        let expected: BTreeSet<_> = rows.map(project).collect();

        let puzzle = read(&text).unwrap();
        assert_eq!(tally(&Engine::using(Counter), &*puzzle), Tally::exact(expected.len()), "{text}");
        for answer in (0..10).map(|_| project(random.i64(0..1 << variables))) {
            assert_eq!(puzzle.check(&answer).is_ok(), expected.contains(&answer), "{text}{answer:?}");
        }
        for engine in if round < 60 { every_engine() } else { vec![Engine::auto()] } {
            assert!(list(&engine, &*puzzle).iter().eq(&expected), "{text} on {}", engine.name());
            assert_eq!(tally(&engine, &*puzzle), Tally::exact(expected.len()), "{text} on {}", engine.name());
            let status = engine.solve(&*puzzle, &Control::default()).unwrap().status;
            assert_eq!(status, if expected.is_empty() { Status::Impossible } else { Status::Solved }, "{text}");
        }
    }
}

#[test]
fn a_long_chain_falsifies_a_long_clause() {
    let last = 200_000;
    let chain = (1..last).map(|variable| format!("-{variable} {} 0\n", variable + 1)).join("");
    let forced = format!("1 0\n{chain}{} 0\n", (1..=last).map(|variable| -variable).join(" "));
    assert_eq!(Engine::auto().solve(&*read(&forced).unwrap(), &Control::default()).unwrap().status, Status::Impossible);
}

#[test]
fn huge_counts_are_exact() {
    assert_eq!(tally(&Engine::auto(), &*read("p cnf 70 0").unwrap()), Tally::exact(1_u128 << 70));
    // Strings of n bits with no two neighbouring zeros number Fibonacci(n + 2).
    let chain = (1..2000).map(|variable| format!("{variable} {} 0\n", variable + 1)).join("");
    let fibonacci = (0..2002).fold((BigUint::ZERO, BigUint::from(1_u8)), |(a, b), _| (b.clone(), a + b)).0;
    assert_eq!(tally(&Engine::auto(), &*read(&chain).unwrap()), Tally::exact(fibonacci));
}

#[test]
fn answers_are_judged_in_the_forms_that_solvers_write() {
    let formula = "p cnf 3 2 / 1 -2 0 / 2 3 0";
    for answer in
        ["1 -2 3", "[3, -2, 1]", "c hi\ns SATISFIABLE\nv 1 -2\nv 3 0", "SAT\n1 2 3 0", r#"{"literals":[1,2,-3]}"#]
    {
        assert_eq!(fault(formula, answer), None, "{answer}");
    }
    assert_eq!(fault(formula, "1 -2 -3").unwrap(), "clause 2 is false: 2 3 0");
    assert_eq!(fault(formula, "1 -2").unwrap(), "variable 3 has no value");
    assert_eq!(fault("p cnf 3 1 / 1 2 0", "SAT\n1 -2 0"), None);
    for answer in ["1 -1 2 3", "1 2 3 4", "s UNSATISFIABLE", "1 two 3", "-9223372036854775808"] {
        assert!(read(formula).unwrap().read_answer(&Claim::new(Source::new("answer", answer))).is_err(), "{answer}");
    }
}

#[test]
fn a_projection_is_valid_only_if_hidden_values_complete_it() {
    let formula = "p cnf 3 4 / c p show 1 0 / 1 2 3 0 / 1 -2 3 0 / 1 -3 0 / -1 2 0";
    assert_eq!(fault(formula, "1"), None);
    assert_eq!(fault(formula, "-1").unwrap(), "no values of the hidden variables complete it");
    assert_eq!(fault(formula, "1 -2").unwrap(), "clause 4 is false: -1 2 0");
}

#[test]
fn answers_keep_the_numbers_of_shown_variables() {
    let puzzle = read("p cnf 12 0 / c p show 12 2 0").unwrap();
    let (mut text, mut json) = (String::new(), Vec::new());
    puzzle.write_text(&[0, 1], Detail::Brief, &mut text);
    puzzle.write_json(&[0, 1], &mut json).unwrap();
    assert_eq!((&*text, &*json), ("-2 12 0\n", &br#"{"literals":[-2,12]}"#[..]));
}
