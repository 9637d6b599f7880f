//! A fault in a query is named and underlined.

use super::try_program;

/// Asserts the underlined text, and some words of the report.
#[track_caller]
pub fn assert_refused(text: &str, underlined: &str, words: &str) {
    let report = try_program(text).err().expect("the query is refused").to_string();
    let lines = Vec::from_iter(report.lines());
    let marks = lines.iter().position(|line| line.ends_with('^')).expect("something is underlined");
    let marked = lines[marks - 1].chars().zip(lines[marks].chars()).filter(|&(_, mark)| mark == '^');
    assert!(marked.map(|(letter, _)| letter).eq(underlined.chars()) && report.contains(words), "{report}");
}

#[test]
fn a_slip_gets_the_name_that_was_meant() {
    assert_refused("from total in 1..9 where totl > 3", "totl", "did you mean `total`?");
    assert_refused("from x, y in 1..9 where distnct(x, y)", "distnct", "did you mean `distinct`?");
    assert_refused("from x in 1..9\nwher x > 3", "wher", "did you mean `where`?");
}

#[test]
fn bad_syntax_says_what_would_be_right() {
    assert_refused("from x in 1..9 where x = 3", "=", "write `==`");
    assert_refused("from x in 1..9 where 1 < x < 3", "1 < x < 3", "`a < b and b < c`");
    assert_refused("from x in 1..9 where x <> 3", "<>", "write `!=`");
    assert_refused("from x in 1..9 where y > x from y in 1..9", "y", "declare it first");
    assert_refused("from x in 1..9 where 2x > 3", "2x", "`2 * x`");
    assert_refused("from x in 1..9 where x > 1.5", "1.5", "whole numbers");
    assert_refused("from x in 1..9 where (x > 1", "1", "expected `)`");
    assert_refused("from x in 1..9 from x in 1..2", "x", "already declared");
    assert_refused("param n from x in 1..n", "n", "n=…");
}

#[test]
fn a_value_of_the_wrong_sort_is_refused() {
    assert_refused("from x in 1..9 where (x > 1) + 1 == 2", "(x > 1)", "expected a number, found a truth value");
    assert_refused("from x in 1..9 where x + 1", "x + 1", "expected a truth value");
    assert_refused("from q[1..2] in 1..9 where q > 1", "q", "found a list");
    assert_refused("from x in 1..9 from q[1..x] in 1..2", "1..x", "depend on an unknown");
}

#[test]
fn a_constant_index_out_of_range_or_divisor_of_zero_is_refused() {
    assert_refused("from q[1..3] in 1..9 where all(q[i + 1] > 0 for i in 1..3)", "i + 1", "index 4 is outside 1..3");
    assert_refused("from x in 1..9 where x / (2 - 2) == 1", "(2 - 2)", "divisor is 0");
    assert_refused("from x in 1..9 where x > 5 or (if x > 1 then 1 else 1 % 0) == 1", "0", "divisor is 0");
}

#[test]
fn arithmetic_that_could_wrap_is_refused() {
    assert_refused("from x in 0..9999999 where x * x * x + 1 > 5", "x * x * x", "exact arithmetic");
    assert_refused("from x in 0..99999999999999999999", "99999999999999999999", "exact arithmetic");
}

#[test]
fn help_proposes_no_operator_of_another_meaning() {
    for slip in ["nor", "nand", "mod", "orr"] {
        let report = try_program(&format!("from a, b in bool where a {slip} b")).err().unwrap().to_string();
        assert!(!report.contains("did you mean"), "{report}");
    }
}

#[test]
fn a_false_symmetry_is_caught() {
    assert_refused("from g[1..2, 1..2] in 1..4 where g[1, 1] < g[2, 2] symmetry turns(g)", "turns(g)", "no symmetry");
    assert_refused("from q[1..3] in 1..3 symmetry transpose(q)", "transpose(q)", "share a column");
    assert_refused("from q[1..3] in 1..3 minimize q[1] symmetry values(q)", "values(q)", "objective differs");
    assert_refused("from g[1..3, 1..3] in bool where connected(g) symmetry rows(g)", "rows(g)", "2 pieces");
}

#[test]
fn a_call_that_never_ends_is_refused() {
    assert_refused("let f(n) = f(n + 1) from x in 1..f(0)", "f(n + 1)", "nested deeper");
}
