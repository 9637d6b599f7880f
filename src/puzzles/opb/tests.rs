use itertools::Itertools;
use proptest::prelude::*;

use super::Fields;
use crate::model::random::check;
use crate::puzzle::{Entry, InputError, Instance, Puzzle, Source};
use crate::puzzles::testing::{assert_optima, verdict};

fn read(text: &str) -> Result<Box<dyn Puzzle>, InputError> {
    Entry::of::<Fields>().build(Instance::of_text("text", &Source::new("test", text)))
}

type Sum = [(i64, Vec<(bool, usize)>)];

fn spelled(sum: &Sum) -> String {
    let literal =
        |&(is_positive, variable): &(bool, usize)| format!("{}x{}", if is_positive { "" } else { "~" }, variable + 1);
    sum.iter()
        .map(|(coefficient, product)| format!("{coefficient:+} {} ", product.iter().map(literal).join(" ")))
        .collect()
}

fn value(sum: &Sum, row: &[i64]) -> i64 {
    let factor = |&(is_positive, variable): &(bool, usize)| if is_positive { row[variable] } else { 1 - row[variable] };
    sum.iter().map(|(coefficient, product)| coefficient * product.iter().map(factor).product::<i64>()).sum()
}

#[test]
fn the_optima_are_those_of_a_truth_table() {
    let sums = || prop::collection::vec((-3..4_i64, prop::collection::vec((any::<bool>(), 0..4_usize), 1..3)), 0..5);
    let constraint = (sums(), prop::sample::select(vec![">=", "<=", "="]), -2..3_i64);
    check(80, (sums(), prop::collection::vec(constraint, 0..3)), |(objective, constraints)| {
        let lines =
            constraints.iter().map(|(sum, comparison, bound)| format!("{}{comparison} {bound};\n", spelled(sum)));
        let text = format!("* #variable= 4\nmin: {};\n{}", spelled(&objective), lines.collect::<String>());
        assert_optima(&*read(&text).unwrap(), 4, |row| {
            let holds = constraints.iter().all(|(sum, comparison, bound)| match value(sum, row).cmp(bound) {
                std::cmp::Ordering::Less => *comparison == "<=",
                std::cmp::Ordering::Equal => true,
                std::cmp::Ordering::Greater => *comparison == ">=",
            });
            holds.then(|| value(&objective, row))
        });
    });
}

#[test]
fn answers_are_judged_as_solvers_write_them() {
    let puzzle = read("* old form\n+2*x1 - 1 x2\n>=2; * 1 x2 >= 1;").unwrap();
    assert_eq!(verdict(&*puzzle, "s SATISFIABLE\nv x1 -x2"), "valid");
    assert_eq!(verdict(&*puzzle, "x1 x2"), "the sum on line 2 is 1, which is less than 2");
    assert_eq!(verdict(&*puzzle, "x1"), "x2 has no value");
}

#[test]
fn bad_files_are_refused_at_their_place() {
    for (text, words, place) in [
        ("1 x1 >= 1", "end of the file", "1:10"),
        ("1 x1 > 0;", "`>=`", "1:6"),
        ("1.5 x1 >= 1;", "whole number", "1:1"),
        ("1 y >= 1;", "from `x1` on", "1:3"),
        ("* #variable= 1 #constraint= 2\n1 x1 >= 1;", "strict=false", "1:29"),
        ("1 x20000001 >= 1;", "limit", "1:3"),
        ("99999999999999999999 x1 >= 1;", "limit", "1:1"),
    ] {
        let error = read(text).err().unwrap_or_else(|| panic!("{text} was read")).to_string();
        assert!(error.contains(words) && error.contains(&format!("test:{place}")), "{text}\n{error}");
    }
}
