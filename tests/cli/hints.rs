//! `forced`, `hint` and unfinished answers, against what the full list of solutions says.

use itertools::Itertools;
use serde_json::{Value as Json, json};

use crate::run::gordian;

fn run(command: &str, instance: &[&str], options: &[&str]) -> crate::run::Run {
    gordian(&[&[command], instance, options, &["--json"]].concat())
}

/// Every number or letter of a solution, or null, in order.
fn values(json: &Json) -> Vec<Json> {
    match json {
        Json::Array(items) => items.iter().flat_map(values).collect(),
        Json::Object(fields) => fields.values().flat_map(values).collect(),
        Json::String(text) => text.chars().map(|letter| letter.to_string().into()).collect(),
        value => vec![value.clone()],
    }
}

#[test]
fn forced_values_are_those_that_every_listed_solution_has() {
    for instance in [
        &["queens", "size=8", "placed=[[1,4],[2,7]]"][..],
        &["queens", "size=6"],
        &["queens", "size=6", "placed=[[1,2]]"],
        &["squares", r#"given=["XX.X","X...","..X.","X..."]"#],
        &["mobile", "instances/mobile/thirteen.json", "weights=1..14", "distinct=false"],
        &["cnf", "text=p cnf 4 3 1 2 0 1 -2 0 -1 -3 0"],
        &["query", "text=from a, b, c in 0..3 where a + b == 3 and c > 2 minimize a * b"],
    ] {
        let listing = if instance[0] == "query" { "--all-optimal" } else { "-a" };
        let all = run("solve", instance, &[listing]).exits(0).solutions().iter().map(values).collect_vec();
        let agreed = |at: usize| all.iter().map(|values| &values[at]).all_equal_value().cloned().unwrap_or_default();
        let forced = run("forced", instance, &[]).exits(0);
        assert_eq!(values(&forced.lines()[0]["forced"]), (0..all[0].len()).map(agreed).collect_vec(), "{instance:?}");
        assert_eq!(forced.summary()["status"], if all.len() == 1 { "unique" } else { "multiple" });
    }
    assert_eq!(run("forced", &["queens", "size=3"], &[]).exits(1).summary()["status"], "impossible");
}

#[test]
fn a_hint_names_a_smallest_set_of_clues() {
    // The first three clauses force variable 3, and none of them can be spared. The last two do it sooner.
    let formula = ["cnf", "text=p cnf 4 5 1 2 3 0 1 -2 3 0 -1 3 0 3 4 0 3 -4 0"];
    let hint = &run("hint", &formula, &[]).exits(0).summary()["hint"];
    let clues = ["clause 4", "clause 5"];
    assert_eq!(*hint, json!({"cell": "variable 3", "value": true, "clues": clues, "filled": [], "smallest": true}));
    assert_eq!(run("hint", &formula, &["--answer", "3"]).exits(1).summary()["status"], "none");
}

#[test]
fn a_hint_skips_givens_and_uses_the_work_so_far() {
    let hint = &run("hint", &["squares", r#"given=["XX","X."]"#], &[]).exits(0).summary()["hint"];
    assert_eq!((&hint["cell"], &hint["value"]), (&json!("row 2 column 2"), &json!("O")));
    assert_eq!(hint["clues"].as_array().unwrap().len(), 3);
    // Of the four solutions on six rows, only 2 4 6 1 3 5 starts with 2.
    let hint = &run("hint", &["queens", "size=6"], &["--answer", "2 4 6 1 3 ."]).exits(0).summary()["hint"];
    assert_eq!((&hint["cell"], &hint["value"]), (&json!("row 6"), &json!(5)));
    assert_eq!(hint["filled"].as_array().unwrap().len(), 1);
}

#[test]
fn unfinished_work_is_valid_if_it_can_be_finished() {
    let check = |instance: &[&str], answer| run("check", instance, &["--answer", answer]);
    assert_eq!(check(&["queens"], "2 . . . . 5").exits(0).summary()["complete"], false);
    assert_eq!(check(&["queens"], r#"{"queens":[2,null,1,null]}"#).exits(0).summary()["status"], "valid");
    assert_eq!(check(&["queens"], "2 . 1 . . .").exits(1).summary()["wrong"], json!(["row 1 = 2", "row 3 = 1"]));
    assert_eq!(check(&["squares", "size=3"], "XX./X../...").exits(0).summary()["status"], "valid");
    assert_eq!(check(&["squares", "size=3"], "XX./XX./O..").exits(1).summary()["wrong"].as_array().unwrap().len(), 4);
    let mobile = ["instances/mobile/thirteen.json"];
    assert_eq!(check(&mobile, "3 12 . . . . . . . . . . 6").exits(1).summary()["wrong"], json!(["M = 6"]));
    check(&mobile, "A=3").refuses("no value for");
}

#[test]
fn a_query_shows_forced_values_that_its_unknowns_do_not_have() {
    let query =
        ["query", r#"text=from a, b in 0..3 from pet in {"cat", "cow"} where a + b == 3 select sum = a + b, a, pet"#];
    assert_eq!(run("forced", &query, &[]).exits(0).lines()[0]["forced"], json!({"sum": 3, "a": null, "pet": null}));
}

#[test]
fn a_hint_for_a_query_names_cells_of_its_data() {
    let latin = "text=param clues = [[1, 0, 0], [0, 0, 0], [0, 2, 0]] from g[1..3, 1..3] in 1..3
        where all(g[r, c] == clues[r, c] for r, c in 1..3 if clues[r, c] != 0)
        where all(distinct(line) for line in g + columns(g))";
    let hint = &run("hint", &["query", latin], &[]).exits(0).summary()["hint"];
    assert_eq!((&hint["clues"], &hint["smallest"]), (&json!(["clues[1,1]", "clues[3,2]"]), &json!(true)));
    let check = |work| run("check", &["query", latin], &["--answer", work]);
    check("1 3 . . . . . . .").exits(0);
    assert_eq!(check("1 3 . 3 . . . . .").exits(1).summary()["wrong"], json!(["g[2,1] = 3"]));
}
