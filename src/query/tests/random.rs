//! Random queries that use the whole language, over few enough values to try them all.
//!
//! The simplest choice comes first everywhere, so that a failure shrinks towards it.

use std::fmt;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::Union;

use crate::search::Value;

const PRELUDE: &str = r#"param p = [3, -2, 0, 1] param t = [[1, -1, 2], [0, 4]] param m = [[1, 0], [2, 2], [0, 1]]
param words = ["b", "ab", "ca"] let i = 1 from k[{"ab", "b"}] in 1..1
let twice(n) = n + n let down(n, v) = if n == 0 then v else v - down(n - 1, v + n)"#;

/// Each line that declares an unknown, with the values that an assignment may have for it.
type Line = (&'static str, &'static [Value]);
const X: [Line; 4] = [
    ("0..2", &[0, 1, 2]),
    ("-2..1", &[-2, -1, 0, 1]),
    ("{-1, 1, 4}", &[-1, 0, 1, 4]),
    ("{-70, 2, 200}", &[-70, 2, 200]),
];
const Y: [Line; 5] = [
    ("1..2", &[1, 2]),
    ("-1..3", &[-1, 0, 1, 2, 3]),
    ("max(x, 0)..2", &[0, 1, 2]),
    ("{0, min(2, max(0, 2 / x))}", &[0, 1, 2]),
    ("set(v for v in 0..2 if v != x)", &[0, 1, 2]),
];

/// In each form, `N` stands for a number, `T` for a truth value, `S` for text, `L` for a list of two numbers and `V`
/// for any list of numbers. A letter in lower case after `$` stands for the simplest of its sort.
#[rustfmt::skip]
const FORMS: [(char, &[&str], &[&str]); 5] = [
    ('N', &["x", "y", "1", "0", "2", "-3", "a[0]", "a[1]", "i", "u", "x", "y"], &[
        "(N + N)", "(N - N)", "(N * N)", "(N / N)", "(N % N)", "-(N)", "abs(N)", "(if T then N else N)", "a[N]", "p[N]",
        "t[1][N]", "t[$n, N]", "m[.., 2][N]", "L[N]", "sum(V)", "min(V)", "max(V)", "product(V)", "len(V)", "int(T)",
        "count(T, T, T)", "count(T for i in V)", "sum(N for i in 0..2 if T)", "(max(N, $n) + max(x, y, 99 * $n))",
        "pow(N, 2)", "pow($n, a[0] + 1)", "len(S)", "k[S]", "place(V, N)", "place(words, S)", "twice(N)", "down(2, N)",
        "areas([[T, $t], [$t, b]])[1, 1]", "sum(areas([[N, $n], [$n, 1]])[1])", "sum(i * j for (i, j) in [L, L])",
        "(N * 1073741824)", "(N + 576460752303423487)", "int([\"7\", \"x\"][N])", "count(i == \"a\" for i in [S])",
        "count(c == \"a\" for c in S)",
    ]),
    ('T', &["b", "(x < y)", "(x == 1)", "(a[0] != y)", "true", "false", "(i <= a[1])", "w"], &[
        "(N == N)", "(N != N)", "(N < N)", "(N <= N)", "(N > N)", "(N >= N)", "(not T)", "(T and T)", "(T or T)", "(T xor T)",
        "(T implies T)", "(T == T)", "(T != T)", "(if T then T else T)", "all(T for i in V)", "any(T for i in V if T)",
        "distinct(V)", "distinct(N, N, N)", "distinct(i for i in [1, 2, 1, 1] if T)", "distinct((N, $n), ($n, 1), (x, y))",
        "(count(T, T, T) == 1)", "(count(T, T) <= 1)", "(len(set(N, N, $n)) == 3)", "(N in V)", "(N not in V)", "(N in t)",
        "(L in m)", "((N, S) in [(1, \"b\"), (2, \"ab\"), (0, \"b\")])", "(L == L)", "(L != L)", "(L < L)", "(L >= L + [$n])",
        "([T, T] <= [$t, $t])", "[T, T][N]", "([T, b][N] == $t)", "all(not [T, T])", "(S == S)", "(S != S)", "(S < S)",
        "(S in words)", "distinct(S, S, $s)", "((if T then N else S) == \"b\")", "([1, \"b\", 2][N] == $n)",
        "(x != y and a[0] != y + 1 and a[0] != x + 1 and a[1] != x)", "(i > 1 and p[i - 1] > N)",
        "connected([[T, $t, b], [$t, T, $t]])", "connected([(1, 2, T), (2, 3, T), (1, 3, $t)])",
        "connected([T, $t, T], [(1, 2), (2, 3, $t)])", "loop([[T, $t], [$t, T]], [[$t, b, true]])",
        "loop([(1, 2, T), (2, 3, T), (3, 1, $t), (1, 2, $t)])", "circuit([N, N, $n])", "circuit(a)",
        "runs([T, $t, T, b], [1, 1])", "runs([T, T, $t], [0, 2])", "islands([[T, b], [$t, T]], [[2, 0], [0, \".\"]])",
        "islands([[T, b, $t]], [[\"?\", 0, 1]])", "automaton([N, $n, N], 0, [(0, 1, 1), (1, 0, 0), (1, 1, 1), (0, 1, 0)], [1])",
        "no_overlap([N, $n, 1], [$n, N, 1])", "no_overlap(L, [1, 2], L, [$n, 1])", "cumulative(L, [2, $n], [$n, 1], N)",
    ]),
    ('S', &["s", "\"b\"", "\"ab\"", "\"z\""], &["words[N]", "(if T then S else S)", "S[N]", "[S, S][N]"]),
    ('L', &["[x, y]", "[1, 0]", "a[..]", "t[2]"], &["[N, N]", "(N, N)", "m[N]", "(if T then [N, 1] else [x, N])", "reverse(L)", "[[N, 0], [1, N]][.., $n]"]),
    ('V', &["[x, y]", "0..2", "a", "t[2]"], &["L", "(L + L)", "[N, N, N]", "[N for i in 0..2 if T]", "(max(N, -1) % 3..min(N, 2))", "set(N, N, N)", "p[2..]", "flat(V, $n)"]),
];

/// The expressions of each sort in [`FORMS`] that are up to `depth` deep.
fn expressions(depth: u32) -> Vec<BoxedStrategy<String>> {
    let leaves: Vec<_> = FORMS.iter().map(|(_, leaves, _)| select(*leaves).prop_map(String::from).boxed()).collect();
    (0..depth).fold(leaves.clone(), |inner, _| {
        let filled = |form: &'static str| {
            let (mut parts, mut characters) = (Vec::new(), form.chars());
            while let Some(character) = characters.next() {
                let sort = |letter: char| FORMS.iter().position(|(sort, ..)| *sort == letter);
                parts.push(match sort(character) {
                    Some(sort) => inner[sort].clone(),
                    None if character == '$' => {
                        leaves[sort(characters.next().unwrap().to_ascii_uppercase()).unwrap()].clone()
                    }
                    None => Just(character.to_string()).boxed(),
                });
            }
            parts.prop_map(|parts| parts.concat()).boxed()
        };
        let sorts = FORMS.iter().zip(&leaves).map(|((_, _, forms), leaf)| {
            let compound = Union::new(forms.iter().copied().map(filled));
            prop_oneof![2 => leaf.clone(), 3 => compound].boxed()
        });
        sorts.collect()
    })
}

/// A query, and for each unknown some values that include all those it may take.
#[derive(Clone)]
pub struct Sample {
    pub text: String,
    pub candidates: Vec<Vec<Value>>,
    /// Whether the last unknown is declared with `exists`.
    pub has_witness: bool,
}

impl fmt::Debug for Sample {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// What a sample ends with.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Nothing,
    Objective,
    Order,
    Select,
}

pub fn samples(ending: Ending) -> impl Strategy<Value = Sample> {
    let [shallow, deep] = [2, 3].map(expressions);
    let (number, truth) = (shallow[0].clone(), shallow[1].clone());
    let lines = (
        select(&X[..]),
        select(&Y[..]),
        prop::bool::weighted(if matches!(ending, Ending::Nothing) { 0.2 } else { 0.0 }),
    );
    let lets = option::weighted(0.3, (number.clone(), truth.clone()));
    let last = (number, truth, shallow[2].clone(), shallow[4].clone(), any::<bool>());
    (lines, lets, vec(deep[1].clone(), 1..=2), last).prop_map(move |((x, y, has_witness), lets, conditions, last)| {
        let word = if has_witness { "exists" } else { "from" };
        let mut text = format!("{PRELUDE}\nfrom x in {} from a[j in 0..1] in 0..1 + 0 * j from b in bool\n", x.0);
        text += &format!("from s in {{\"ab\", \"b\"}} {word} y in {}\n", y.0);
        let (u, w) = lets.unwrap_or(("1".into(), "true".into()));
        let without_lets = |value: String| {
            value
                .split_inclusive(|c: char| !c.is_alphanumeric())
                .map(|part| match part.trim_end_matches(|c: char| !c.is_alphanumeric()) {
                    "u" => part.replacen('u', "x", 1),
                    "w" => part.replacen('w', "b", 1),
                    _ => part.into(),
                })
                .collect::<String>()
        };
        text += &format!("let u = {} let w = {}\n", without_lets(u), without_lets(w));
        text.extend(conditions.iter().map(|condition| format!("where {condition}\n")));
        let (number, truth, word, list, is_upward) = last;
        text += &match ending {
            Ending::Nothing => String::new(),
            Ending::Objective => format!("{} {number}", if is_upward { "maximize" } else { "minimize" }),
            Ending::Order => format!("orderby {number} {}", if is_upward { "ascending" } else { "descending" }),
            Ending::Select => {
                format!("select x, n = {number}, c = {truth}, d = {word}, e = {list}, f = text(s, \": \", y)")
            }
        };
        let candidates = [&[1][..], &[1], x.1, &[0, 1], &[0, 1], &[0, 1], &[1, 2], y.1].map(<[_]>::to_vec).into();
        Sample { text, candidates, has_witness }
    })
}
