//! Inputs that other solvers have got wrong, on every back end.

use serde_json::{Value as Json, json};

use crate::run::{BACKENDS, Run, gordian, piped};

/// Lists the solutions on each back end.
fn listings(family: &str, text: &str) -> impl Iterator<Item = (&'static str, Run)> {
    BACKENDS
        .iter()
        .map(move |&backend| (backend, piped(text, &["solve", family, "-", "-a", "--json", "--backend", backend])))
}

#[track_caller]
fn assert_solutions(family: &str, text: &str, expected: &[Json]) {
    let sorted = |mut solutions: Vec<Json>| {
        solutions.sort_by_key(Json::to_string);
        solutions
    };
    for (backend, run) in listings(family, text) {
        let run = run.exits(expected.is_empty().into());
        assert_eq!(sorted(run.solutions()), sorted(expected.to_vec()), "{backend}");
        let counted = piped(text, &["count", family, "-", "--backend", backend]).exits(0);
        assert_eq!(counted.stdout, format!("{}\n", expected.len()), "{backend}");
    }
}

/// The assignments of this many variables that pass a test.
fn assignments(variables: i64, test: impl Fn(&[i64]) -> bool) -> Vec<Json> {
    let signed = |bits: i64| {
        (1..=variables).map(move |variable| if bits >> (variable - 1) & 1 == 1 { variable } else { -variable })
    };
    let all = (0..1 << variables).map(|bits| signed(bits).collect::<Vec<_>>());
    all.filter(|literals| test(literals)).map(|literals| json!({"literals": literals})).collect()
}

#[test]
fn the_zero_after_a_percent_line_is_no_clause() {
    assert_solutions("cnf", "p cnf 2 1\n1 -2 0\n%\n0\n", &assignments(2, |l| l[0] > 0 || l[1] < 0));
}

#[test]
fn a_clause_goes_on_past_a_comment() {
    assert_solutions(
        "cnf",
        "p cnf 3 2\n1\nc note\n-3 0 2 0\n",
        &assignments(3, |l| (l[0] > 0 || l[2] < 0) && l[1] > 0),
    );
}

#[test]
fn the_empty_clause_is_false() {
    assert_solutions("cnf", "p cnf 1 2\n-1 0\n0\n", &[]);
}

#[test]
fn a_clause_past_the_header_s_count_is_kept_with_a_warning() {
    for (backend, run) in listings("cnf", "p cnf 1 1\n1 0\n-1 0\n") {
        assert!(run.exits(1).stderr.contains("header"), "{backend}");
    }
}

#[test]
fn declared_variables_that_are_in_no_clause_still_get_values() {
    assert_solutions("cnf", "p cnf 5 1\n-2 0\n", &assignments(5, |l| l[1] < 0));
}

#[test]
fn a_solution_of_both_sides_of_an_or_comes_once() {
    let expected = [(0, 0), (0, 1), (0, 2), (1, 0), (2, 0)].map(|(x, y)| json!({"x": x, "y": y}));
    assert_solutions("query", "from x, y in 0..2 where x == 0 or y == 0", &expected);
}

#[test]
fn a_product_that_would_wrap_gives_no_solution() {
    for (backend, run) in listings("query", "from x in 0..3 where 4611686018427387904 * x <= -1") {
        assert!(matches!(run.code, 1 | 2) && run.solutions().is_empty(), "{backend}");
    }
}

#[test]
fn nearly_equal_coefficients_are_not_equal() {
    for (backend, run) in listings("query", "from x, y in 0..1 where 10000000*x == 10000001*y and x + y >= 1") {
        assert!((run.code == 1 || (run.code, backend) == (2, "ilp")) && run.solutions().is_empty(), "{backend}");
    }
}

#[test]
fn a_wide_range_needs_no_table() {
    let query = "from x in 0..1073741826 from y in 0..1 where 7*x + 4*y == 11";
    assert_solutions("query", query, &[json!({"x": 1, "y": 1})]);
}

#[test]
fn division_truncates_towards_zero() {
    let query = "from q, r in -9..9 from x in -7..-7 where q == x / 2 and r == x % 2";
    assert_solutions("query", query, &[json!({"q": -3, "r": -1, "x": -7})]);
}

#[test]
fn an_empty_range_has_no_solution() {
    assert_solutions("query", "from x in 5..4", &[]);
}

#[test]
fn nothing_is_proved_about_an_integer_that_has_no_bounds() {
    let run = |command, rest: &str| {
        let text = format!("text=var 99999..100000: a :: output_var; var int: x :: output_var; {rest}");
        gordian(&[command, "flatzinc", &text, "--json"])
    };
    // Both squares lie beyond the values that are searched.
    assert_eq!(run("solve", "constraint int_times(a, a, x); solve satisfy;").exits(3).summary()["status"], "unknown");
    assert_eq!(run("solve", "solve minimize x;").exits(0).summary()["status"], "solved");
    assert_eq!(run("count", "solve satisfy;").exits(3).summary()["count"], Json::Null);
    run("export", "solve satisfy;").exits(2);
}
