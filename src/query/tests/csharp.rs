//! Pasted C# means what it does in C#, or is refused by its name. The expected values follow from the C# standard.

use itertools::Itertools;

use super::errors::assert_refused;
use crate::query::Query;

fn listed(text: &str) -> String {
    let all = Query::parse(text).unwrap().solutions().unwrap();
    let is_ordered = text.contains("orderby") || text.contains("First");
    let lines = all.iter().map(|solution| solution.to_string().replace('\n', ", "));
    if is_ordered { lines.format(" | ").to_string() } else { lines.sorted().join(" | ") }
}

#[test]
fn single_signs_bind_tighter_than_double_ones_and_words_as_ever() {
    for (condition, count) in [
        ("a == 1 | b == 1 && c == 1", 3_u8),
        ("a == 1 | b == 1 & c == 1", 5),
        ("a == 1 | b == 1 and c == 1", 5),
        ("a == 1 ^ b == 1 && c == 1", 2),
        ("a == 1 ^ b == 1 & c == 1", 4),
        ("a == 1 | b == 1 ^ c == 1", 6),
        ("not a == 1 & b == 1", 2),
    ] {
        let query = Query::parse(&format!("from a, b, c in 0..1 where {condition}")).unwrap();
        assert_eq!(query.count().unwrap(), count.into(), "{condition}");
    }
}

#[test]
fn declarations_and_methods_mean_what_they_do_there() {
    for (text, expected) in [
        ("int n = (from a in Enumerable.Range(1, 9) where a * a == 49 select a).Single();", "a = 7"),
        (
            "using System.Linq; int[] odd = { 1, 3, 5 }; const int Top = 4; var q = from a in odd where a < Top select a;",
            "a = 1 | a = 3",
        ),
        ("var p = new[] { 2, 3, 5 }; from i in Enumerable.Range(0, p.Length) where p[i] == 2 select i", "i = 0"),
        (
            "from a in Enumerable.Range(1, 9) where (int)Math.Pow(a, 2) / 2 == 12 select Tuple.Create(a, -a)",
            "a = 5, -a = -5",
        ),
        (
            "var r = Enumerable.Range(1, 2); from a in r from b in r.Except(new[] { a }) select new List<int> { a, b }",
            "a = 1, b = 2 | a = 2, b = 1",
        ),
        (
            "List<int> r = new List<int> { 4, 5 }; from a in r from b in r.Where(x => x > a) where r.Contains(b) select b",
            "b = 5",
        ),
        (
            "from a in 1..2 from b in 1..2 from c in 2..3 where new[] { a, b, c }.Distinct().Count() == 3 && a < b select c",
            "c = 3",
        ),
        (
            "bool Apart(int a, int b) => Math.Abs(a - b) > 1; from a in 1..3 from b in a..3 where Apart(a, b) select b",
            "b = 3",
        ),
        ("from a in new[] { 1, 1, 2 }.Distinct() where new[] { 2, 4 }.Select(x => x / 2).All(x => x <= a)", "a = 2"),
        (
            "from a in new[] { 2, 3, 1 } from b in 0..1 let p = a % 2 + b orderby p descending select 10 * a + b",
            "10 * a + b = 31 | 10 * a + b = 11 | 10 * a + b = 21 | 10 * a + b = 30 | 10 * a + b = 10 | 10 * a + b = 20",
        ),
    ] {
        assert_eq!(listed(text), expected, "{text}");
    }
}

#[test]
fn first_is_the_first_of_the_nested_loops() {
    let text =
        "var x = (from a in new[] { 9, 4, 6 } from b in Enumerable.Range(1, 9) where a % b == 2 select a + b).First();";
    assert_eq!(Query::parse(text).unwrap().solve().unwrap().unwrap()["a + b"].number(), Some(16));
}

#[test]
fn what_would_mean_something_else_is_refused() {
    assert_refused("from a in new[] {1, 1, 2}", "new[] {1, 1, 2}", "twice");
    assert_refused("from a, b in 1..2 from c in new[] {a, b}", "new[] {a, b}", "twice");
    assert_refused("from a in Enumerable.Range(1, -1)", "-1", "C# throws");
    assert_refused("from a in 1..9 where Math.Pow(a, 2) / 2 == 12", "Math.Pow(a, 2) / 2", "fractions");
    assert_refused("from a in 1..9 where (a & 1) == 1", "a", "bitwise");
    assert_refused("from a in 1..9 where a ^ 2 == 4", "a", "`pow(x, 2)`");
    assert_refused("from a in 1..9 where Math.Sqrt(a) == 2", "Math", "`Math.Sqrt`");
    assert_refused("from a in 1..9 where (double)a / 2 == 2", "double", "`double`");
    assert_refused("from a in 1..9 where a.ToString() == \"2\"", "ToString", "`.ToString`");
    assert_refused("from a in 1..9 group a by a % 2", "group", "`group`");
    assert_refused("var n = (from a in 1..9 select a).Count();", "Count", "gordian count");
    assert_refused("string s = \"ab\"; from a in 0..1 where s[a] == 'a'", "a", "from 0");
}
