use itertools::Itertools;
use proptest::prelude::*;

use super::Fields;
use crate::model::random::check;
use crate::puzzle::{Entry, InputError, Instance, Puzzle, Solutions, Source};
use crate::puzzles::testing::{assert_optima, count, verdict};

fn read(text: &str) -> Result<Box<dyn Puzzle>, InputError> {
    Entry::of::<Fields>().build(Instance::of_text("text", &Source::new("test", text)))
}

#[test]
fn the_optima_are_those_of_a_truth_table() {
    let clause = prop::collection::vec(prop::sample::select(vec![1, -1, 2, -2, 3, -3, 4, -4_i32]), 0..4);
    check(60, prop::collection::vec((0..7_i64, clause), 0..7), |mut clauses| {
        clauses.push((1, vec![4]));
        let lines = clauses.iter().map(|(weight, clause)| format!("{weight} {} 0\n", clause.iter().join(" ")));
        let text = format!("p wcnf 4 {} 5\n{}", clauses.len(), lines.collect::<String>());
        assert_optima(&*read(&text).unwrap(), 4, |row| {
            let holds = |literal: &i32| row[literal.unsigned_abs() as usize - 1] == i64::from(*literal > 0);
            let broken = clauses.iter().filter(|(_, clause)| !clause.iter().any(holds));
            broken.map(|&(weight, _)| (weight < 5).then_some(weight)).sum()
        });
    });
}

#[test]
fn answers_are_judged_as_maxsat_solvers_write_them() {
    let puzzle = read("c new form\nh 1 2 0\nh -3 0\n3 -1 0\n5 -2 0").unwrap();
    for answer in ["1 -2 -3", "o 5\nv 010\no 3\ns OPTIMUM FOUND\nv 100"] {
        assert_eq!(verdict(&*puzzle, answer), "valid");
    }
    assert_eq!(verdict(&*puzzle, "v 101"), "hard clause 2 is false: -3 0");
    assert_eq!(count(&*read("c p show 1 0\nh 1 2 3 0").unwrap(), Solutions::All), 2_u8.into());
}

#[test]
fn bad_files_are_refused_at_their_place() {
    for (text, words, place) in [
        ("h 1 0\n0.5 1 0", "whole weight", "2:1"),
        ("h 1 x 0", "not a literal", "1:5"),
        ("h 1 0\n3 1", "cut short", "2:4"),
        ("p wcnf 1 2 9\n9 1 0", "strict=false", "2:6"),
        ("p edge 1 2", "not the header", "1:1"),
        ("h 20000001 0", "limit", "1:3"),
        ("9223372036854775807 1 0", "limit", "1:1"),
    ] {
        let error = read(text).err().unwrap_or_else(|| panic!("{text} was read")).to_string();
        assert!(error.contains(words) && error.contains(&format!("test:{place}")), "{text}\n{error}");
    }
}
