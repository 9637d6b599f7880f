//! What the language means, on cases worked out by hand.

use super::{program, solutions};
use crate::puzzle::Puzzle;

/// The value of a constant expression.
fn value(expression: &str) -> String {
    solutions(&format!("from z in 0..0 select v = {expression}")).replace("v = ", "")
}

#[test]
fn operators_bind_as_documented() {
    assert_eq!(value("2 + 3 * 4 - 10 / 5 % 3"), "12");
    assert_eq!(value("10 - 3 - 2"), "5");
    assert_eq!(value("1 + 1..2 * 2"), "[2, 3, 4]");
    assert_eq!(value("not 1 == 2 and false"), "false");
    assert_eq!(value("true or true and false"), "true");
    assert_eq!(value("!true == false"), "true");
    assert_eq!(value("if true then 1 else 2 + 3"), "1");
}

#[test]
fn division_truncates_towards_zero() {
    assert_eq!(value("[7 / 2, -7 / 2, 7 / -2, -7 / -2]"), "[3, -3, -3, 3]");
    assert_eq!(value("[7 % 2, -7 % 2, 7 % -2, -7 % -2]"), "[1, -1, 1, -1]");
}

#[test]
fn loops_nest_and_may_use_earlier_names() {
    assert_eq!(value("[10*i + j for i in 1..3 for j in i + 1..3]"), "[12, 13, 23]");
    assert_eq!(value("count(i < j for i, j in 1..4 if j != 4)"), "3");
    assert_eq!(value("[sum(i for i in 1..0), len([[1, 2], [3, 4], []]), max([[1, 7], [3, 4]])]"), "[0, 3, 7]");
}

#[test]
fn an_undefined_value_makes_the_nearest_comparison_false() {
    assert_eq!(solutions("from x in 0..1 where 1 / x == 1"), "x = 1");
    assert_eq!(solutions("from x in 0..1 where 1 / x != 1"), "");
    assert_eq!(solutions("from x in 0..1 where not (1 / x == 1)"), "x = 0");
    assert_eq!(solutions("from x in 0..1 where 0 * (1 / x) == 0"), "x = 1");
    assert_eq!(solutions("from x in 0..3 where not distinct([5, 6][x], 6)"), "x = 0 | x = 2 | x = 3");
}

#[test]
fn an_index_that_is_never_in_range_still_leads_to_a_value_of_its_sort() {
    assert_eq!(solutions(r#"from x in 5..5 where not (["a", "b"][x] == "a" or [true][x])"#), "x = 5");
}

#[test]
fn an_undefined_value_that_is_not_used_does_not_matter() {
    assert_eq!(solutions("from x in 0..1 where (if x == 0 then 1 else 1 / x) == 1"), "x = 0 | x = 1");
    assert_eq!(solutions("from x in 0..1 let d = 1 / x"), "x = 0 | x = 1");
    assert_eq!(solutions("from x in 0..1 where sum(1 / x for i in 1..1 if x > 0) >= 0"), "x = 0 | x = 1");
    assert_eq!(value("if 1 > 2 then [1][5] / 0 else 7"), "7");
}

#[test]
fn an_undefined_objective_or_selected_value_is_no_solution() {
    assert_eq!(solutions("from x in 0..1 select d = 1 / x"), "d = 1");
    assert_eq!(solutions("from x in 0..1 minimize 1 % x"), "x = 1");
}

#[test]
fn select_chooses_what_is_shown_and_not_what_is_counted() {
    assert_eq!(solutions("from x, y in 0..1 select x"), "x = 0 | x = 0 | x = 1 | x = 1");
    assert_eq!(solutions("from x in 2..2 select x*x, big = x > 1"), "x*x = 4, big = true");
}

#[test]
fn a_range_may_depend_on_earlier_unknowns() {
    assert_eq!(solutions("from x in 1..2 from y in x..2"), "x = 1, y = 1 | x = 1, y = 2 | x = 2, y = 2");
}

#[test]
fn the_length_of_a_list_of_unknowns_is_a_constant() {
    assert_eq!(solutions("from x in 7..7 let l = [x, x] from q[1..len(l)] in 0..0"), "x = 7, q = [0, 0]");
}

#[test]
fn function_names_are_not_reserved() {
    assert_eq!(solutions("from sum, max in 1..2 where sum(sum, max) == 4"), "sum = 2, max = 2");
}

#[test]
fn other_spellings_mean_the_same() {
    for text in [
        "FROM x IN 1..3 From y In 1..3 WHERE x + 1 == y AND NOT (x == 1 OR y == 1)",
        "from x, y in {1, 2, 3} where x + 1 == y ∧ ¬(x == 1 ∨ y ≤ 1)",
        "var q = from x in Enumerable.Range(1, 3) // C#
             join y in new[] { 1, 2, 3 } on x + 1 equals y
             where !(x == 1 || Math.Abs(y) == 1) && (x > 0 ? true : false) /* always */ select new { x, y };",
    ] {
        assert_eq!(solutions(text), "x = 2, y = 3", "{text}");
    }
}

#[test]
fn lists_are_sliced_and_rearranged() {
    let of_grid =
        |expression| solutions(&format!("let g = [[1, 2, 3], [4, 5, 6]] from z in 0..0 select v = {expression}"));
    for (expression, expected) in [
        ("g[.., 2]", "[2, 5]"),
        ("g[0..1, 2..]", "[[2, 3]]"),
        ("g[2..][1][..2]", "[4, 5]"),
        ("columns(g)", "[[1, 4], [2, 5], [3, 6]]"),
        ("neighbours(g)", "[[1, 2], [1, 4], [2, 3], [2, 5], [3, 6], [4, 5], [5, 6]]"),
        ("[neighbours(g, 1, 2), around(g, 2, 3)]", "[[1, 3, 5], [2, 3, 5]]"),
        ("blocks(g, 2, 2)", "[[1, 2, 4, 5], [2, 3, 5, 6]]"),
        ("groups(g, [[7, 0, 7], [0, 0, 9]])", "[[1, 3], [2, 4, 5], [6]]"),
        ("stretches(flat(g), [n % 3 != 0 for n in flat(g)])", "[[1, 2], [4, 5]]"),
        ("[edges([[1], [2]], [[3, 4]], r, c) for r, c in 1..2]", "[[1, 3], [1, 4], [3, 2], [4, 2]]"),
        ("[r * c for (r, c) in cells(g)] + reverse(indices(g))", "[1, 2, 3, 2, 4, 6, 2, 1]"),
        ("zip(g[1], sorted([9, 7, 8]))", "[[1, 7], [2, 8], [3, 9]]"),
        ("[set(3, [1, 3]), place(g[2], 5), product(g), pow(-2, 3)]", "[[3, 1], 2, 720, -8]"),
        ("areas([[1, 1, 2], [2, 1, 2]])", "[[3, 3, 2], [1, 3, 2]]"),
        ("[[1, 2] < [1, 2, 0], [2] > [1, 9], g[1] == 1..3, (4, 5, 6) in g, 5 in g]", "[true, true, true, true, true]"),
    ] {
        assert_eq!(of_grid(expression), format!("v = {expected}"), "{expression}");
    }
}

#[test]
fn text_is_cut_up_and_put_together() {
    assert_eq!(value(r#"[split("11,16", ","), split(",7", ","), split(0, ",")]"#), r#"[[11, 16], ["", 7], [0]]"#);
    assert_eq!(
        value(r#"[is_number("x"), "x" == 1, "x" in 0..4, "é" in "café", "ab" < "b"]"#),
        "[false, false, false, true, true]"
    );
    assert_eq!(value(r#"text("naïve"[3], "naïve"[4..] + "!", int("-12") + len("é"))"#), "ïve!-11");
}

#[test]
fn a_constant_condition_guards_an_index_on_either_side() {
    let rising = |guarded| solutions(&format!("from q[1..2] in 1..2 where all({guarded} for i in 1..2)"));
    for guarded in ["i == 1 or q[i - 1] < q[i]", "q[i - 1] < q[i] or i == 1", "i > 1 implies q[i - 1] < q[i]"] {
        assert_eq!(rising(guarded), "q = [1, 2]");
    }
}

#[test]
fn ranges_may_depend_on_the_index() {
    assert_eq!(solutions("from t[i in 1..2, 1..i] in i..i"), "t = [[1], [2, 2]]");
    assert_eq!(solutions("from n in 0..9 where sum(i for i in 1..n) == 10"), "n = 4");
}

#[test]
fn unknowns_of_exists_tell_no_solutions_apart() {
    assert_eq!(solutions("from n in 4..7 exists a, b in 2..9 where a * b == n"), "n = 4 | n = 6");
}

#[test]
fn new_words_are_free_to_be_names() {
    let names = "exists, implies, xor, bool, implied, draw, symmetry, generate, loop, orderby, text, int, table";
    let text = format!("from {names} in 1..1 where xor == 1 xor implies == bool implies (int) < loop select generate");
    assert_eq!(solutions(&text), "generate = 1");
}

#[test]
fn an_implied_line_is_used_by_the_solver_and_skipped_by_the_checker() {
    let text = "from x in 1..3 exists d in 1..3 implied x > d + 1";
    assert_eq!((solutions(text).as_str(), program(text).check(&[1])), ("x = 3", Ok(())));
}
