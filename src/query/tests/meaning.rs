//! What the language means, on cases worked out by hand.

use super::solutions;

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
