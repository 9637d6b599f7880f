//! Queries, as a user runs them.

use serde_json::{Value as Json, json};

use crate::run::{BACKENDS, Run, file, gordian, piped};

fn classic(command: &str, name: &str, more: &[&str]) -> Run {
    gordian(&[&[command, &format!("instances/query/{name}.query"), "--json"], more].concat())
}

fn query(command: &str, text: &str, more: &[&str]) -> Run {
    piped(text, &[&[command, "query", "-"], more].concat())
}

#[track_caller]
fn only_solution(name: &str) -> Json {
    let [solution] = classic("solve", name, &["-a"]).exits(0).solutions().try_into().unwrap();
    solution
}

#[track_caller]
fn assert_counts(name: &str, first_size: usize, counts: &[u32]) {
    for (n, count) in (first_size..).zip(counts) {
        assert_eq!(classic("count", name, &[&format!("n={n}")]).summary()["count"], count.to_string(), "n = {n}");
    }
}

#[track_caller]
fn optimum(name: &str, more: &[&str]) -> Json {
    let summary = classic("solve", name, more).exits(0).summary();
    assert_eq!(summary["status"], "optimal");
    summary["objective"].clone()
}

#[test]
fn puzzles_with_one_solution_have_the_published_one() {
    assert_eq!(only_solution("send-more-money"), json!({"send": 9567, "more": 1085, "money": 10652}));
    let houses = only_solution("zebra");
    assert_eq!([&houses["water"], &houses["zebra"]], [&houses["norwegian"], &houses["japanese"]]);
    let digits = only_solution("sudoku")["g"].to_string().replace(['[', ']', ','], "");
    assert_eq!(digits, "812753649943682175675491283154237896369845721287169534521974368438526917796318452");
}

#[test]
fn both_linq_spellings_of_the_mobile_have_its_one_solution() {
    let weights = json!({"a": 3, "b": 12, "c": 2, "d": 10, "e": 6, "f": 9, "g": 8,
        "h": 11, "i": 1, "j": 4, "k": 13, "l": 7, "m": 5, "Total": 91});
    assert_eq!([&only_solution("mobile"), &only_solution("mobile-joins")], [&weights; 2]);
}

#[test]
fn counts_are_the_published_ones() {
    assert_counts("magic-square", 1, &[1, 0, 8, 7040]);
    assert_counts("langford", 3, &[1, 1, 0, 0, 26, 150]); // OEIS A014552
    assert_counts("costas", 1, &[1, 2, 4, 12, 40, 116, 200, 444]); // A008404
    assert_counts("all-interval", 1, &[1, 2, 4, 4, 8, 24, 32, 40, 120]); // A006967
    assert_counts("queens", 1, &[1, 0, 0, 2, 10, 4, 40, 92]); // A000170
}

#[test]
fn optima_are_the_published_ones() {
    for (n, length) in (1..).zip([0, 1, 3, 6, 11, 17, 25]) {
        assert_eq!(optimum("golomb", &[&format!("n={n}")]), length); // A003022
    }
    assert_eq!(optimum("knapsack", &[]), 1458);
    assert_eq!(optimum("coloring", &[]), 4);
    assert_eq!(optimum("coloring", &["n=5", "edges=[[1,2],[2,3],[3,4],[4,5],[5,1]]"]), 3);
}

#[test]
fn every_back_end_gets_the_awkward_cases_right() {
    for backend in BACKENDS {
        let all = |text| query("solve", text, &["-a", "--json", "--backend", backend]);
        let mut either = all("from x, y in 0..2 where x == 0 or y == 0").exits(0).solutions();
        either.sort_by_key(Json::to_string);
        assert_eq!(either, [(0, 0), (0, 1), (0, 2), (1, 0), (2, 0)].map(|(x, y)| json!({"x": x, "y": y})));
        all("from x in 0..3 where 4611686018427387904 * x <= -1").refuses("exact arithmetic");
        let near_miss = all("from x, y in 0..1 where 10000000*x == 10000001*y and x + y >= 1");
        assert!(near_miss.code == 1 || (near_miss.code == 2 && *backend == "ilp"), "{near_miss:?}");
        let wide = all("from x in 0..1073741826 from y in 0..1 where 7*x + 4*y == 11");
        assert_eq!(wide.exits(0).solutions(), [json!({"x": 1, "y": 1})]);
        let negative = all("from q, r in -9..9 from x in -7..-7 where q == x / 2 and r == x % 2");
        assert_eq!(negative.exits(0).solutions(), [json!({"q": -3, "r": -1, "x": -7})]);
        assert_eq!(all("from x in 5..4").exits(1).summary()["status"], "impossible");
    }
}

#[test]
fn an_impossible_query_names_a_minimal_set_of_lines() {
    let reason = |text| query("solve", text, &["--json"]).exits(1).summary()["reason"].clone();
    assert_eq!(
        reason("from a, b, c in 1..9\nwhere a < b\nwhere a != 4\nwhere b < c\nwhere b > 1\nwhere c < a"),
        "these conflict, and each is needed for that: line 2 `where a < b`, line 4 `where b < c`, line 6 `where c < a`"
    );
    assert_eq!(reason("from x in 5..4\nwhere x == 5"), "nothing satisfies line 1 `from x in 5..4`");
}

#[test]
fn check_reads_what_solve_prints() {
    for name in ["sudoku", "send-more-money", "langford", "golomb", "knapsack", "mobile"] {
        let path = format!("instances/query/{name}.query");
        for form in [&[][..], &["--json"], &["-n", "3"]] {
            let printed = gordian(&[&["solve", &path], form].concat()).exits(0).stdout;
            piped(printed, &["check", &path]).exits(0);
        }
    }
}

#[test]
fn check_reads_what_people_type_and_names_the_fault() {
    let check = |answer| classic("check", "queens", &["n=4", "--answer", answer]);
    for answer in
        ["2 4 1 3", "2413", "[2, 4, 1, 3]", "{2,4,1,3}", "q = 2 4 1 3", "{ q: (2, 4, 1, 3) }", r#"{"q":[2,4,1,3]}"#]
    {
        check(answer).exits(0);
    }
    let fault = |answer| check(answer).exits(1).summary()["fault"].clone();
    assert_eq!(
        fault("2 4 3 1"),
        "line 5: `distinct(q[i] + i for i in 1..n)` is false: 6 occurs more than once, at q[2] and q[3]"
    );
    assert_eq!(fault("2 4 1 7"), "line 3: q holds 7, which is not in `1..n`");
    assert_eq!(fault("2 4 1"), "`q` is given 3 values, but has 4");
    check("Q = 2 4 1 3").refuses("did you mean `q`?");
    check("2 4 one 3").refuses("found `one`");
}

#[test]
fn check_searches_for_hidden_unknowns() {
    let check = |answer| query("check", "from a, b in 2..20 select n = a * b minimize a", &["--answer", answer]);
    assert_eq!(check("n = 91").exits(0).stdout, "valid: objective 7\n");
    assert_eq!(check("97").exits(1).stdout, "invalid: no solution shows these values\n");
    assert_eq!(check("a = 13, b = 7").exits(0).stdout, "valid: objective 13\n");
    check("n = 91, a = 5").exits(1);
    let check = |answer| query("check", "from a, b in 2..20 select a, b, a * b", &["--answer", answer]);
    check("a = 2, b = 3").exits(0);
    assert_eq!(check("a = 2, b = 3, a * b = 7").exits(1).stdout, "invalid: `a * b` comes to 6, not 7\n");
}

#[test]
fn a_param_is_set_by_a_field_and_a_slip_is_not_ignored() {
    let folder = tempfile::tempdir().unwrap();
    let path = file(&folder, "a.json", r#"{"puzzle": "query", "text": "param top = 2 from x in 1..top", "top": 5}"#);
    assert_eq!(gordian(&["count", &path, "--json"]).summary()["count"], "5");
    assert_eq!(gordian(&["count", &path, "top=7", "--json"]).summary()["count"], "7");
    gordian(&["count", &path, "tpo=7"]).refuses("did you mean `top`?");
    gordian(&["count", &path, "top=[7]"]).refuses("is a number in this query");
}

#[test]
fn a_query_past_a_limit_is_refused() {
    for (open, close) in [("(", ")"), ("[", "]"), ("abs(", ")"), ("-", ""), ("not ", ""), ("if true then 1 else ", "")]
    {
        let text = format!("from x in 1..2 where {}x{}", open.repeat(100_000), close.repeat(100_000));
        query("solve", &text, &[]).refuses("limit of 100 levels");
    }
    query("solve", "from x in 1..2 where all(x != i for i in 1..1000000000000)", &[]).refuses("million steps");
    query("solve", "from x in 1..2 where all(x != i for i, j, k in 1..10000)", &[]).refuses("million steps");
    query("solve", "from g[1..100000, 1..100000] in 1..2", &[]).refuses("limit of 1000000 unknowns");
}

#[test]
fn everyday_puzzles_have_their_known_answers() {
    assert_eq!(only_solution("alphametic")["table"][2], json!({"word": "MONEY", "number": 10652}));
    let houses = &only_solution("zebra-table")["houses"];
    assert_eq!(
        [&houses[0]["drink"], &houses[0]["owner"], &houses[4]["pet"], &houses[4]["owner"]],
        ["water", "Norwegian", "zebra", "Japanese"]
    );
    // By hand: Ann's claim defeats itself, and if Ben lies then Cat is the one knight, which makes Ben right.
    assert_eq!(only_solution("knights-and-knaves")["kind"], json!({"Ann": "knave", "Ben": "knight", "Cat": "knave"}));
    // The clues of these two were read off their grids.
    assert_eq!(only_solution("killer-sudoku"), only_solution("sudoku"));
    assert_eq!(only_solution("skyscrapers")["height"][0], json!([4, 1, 3, 5, 2]));
    assert_eq!(optimum("job-shop", &[]), 55); // Fisher and Thompson, 1963
    assert_eq!(optimum("cities", &[]), 46); // By trying all 5,040 orders
    classic("solve", "knights-tour", &["n=5"]).exits(1);
    assert_eq!(classic("count", "magic-square-symmetric", &["--up-to-symmetry"]).summary()["count"], "880");
}

#[test]
fn check_reads_text_tables_and_sums_as_solve_prints_them() {
    let countdown = ["tiles=[2,3,7]", "target=35"];
    for (name, params) in [
        ("alphametic", &[][..]),
        ("zebra-table", &[]),
        ("knights-and-knaves", &[]),
        ("knights-tour", &[]),
        ("countdown", &countdown),
    ] {
        let path = format!("instances/query/{name}.query");
        for form in [&[][..], &["--json"], &["-n", "1"]] {
            let printed = gordian(&[&["solve", &path], params, form].concat()).exits(0).stdout;
            piped(printed, &[&["check", &path], params].concat()).exits(0);
        }
    }
}

#[test]
fn a_conflict_names_the_data_and_repeats_exactly() {
    let mut clues = [[0; 9]; 9];
    (clues[0][0], clues[0][1], clues[4][4]) = (5, 5, 1);
    let reason =
        || classic("solve", "sudoku", &[&format!("clues={clues:?}"), "-p", "1"]).exits(1).summary()["reason"].clone();
    assert!(reason().as_str().unwrap().ends_with("given clues[1,1] and clues[1,2]"), "{}", reason());
    assert_eq!(reason(), reason());
}

#[test]
fn unique_says_why_two_solutions_look_alike() {
    let said = query("unique", "from a in 1..1 from b in 1..2 select a", &[]).exits(1).stdout;
    assert!(said.contains("differ in b") && said.contains("`exists`"), "{said}");
}

#[test]
fn exports_of_global_constraints_have_the_same_projected_counts() {
    // OEIS A140517, A059525 and A000142, and the 64 - 41 sets in a grid of 2 by 3 that are not connected.
    for (text, count) in [
        ("from a[1..3, 1..2], d[1..2, 1..3] in bool where loop(a, d)", "13\n"),
        ("from g[1..3, 1..3] in bool where connected(g)", "219\n"),
        ("from next[1..5] in 1..5 where circuit(next)", "24\n"),
        ("from g[1..2, 1..3] in bool where not connected(g)", "23\n"),
    ] {
        assert_eq!(piped(query("export", text, &[]).exits(0).stdout, &["count", "cnf", "-"]).stdout, count, "{text}");
    }
}
