//! Params from files: `key=@FILE`, and data after a query.

use serde_json::{Value as Json, json};

use crate::run::{Run, file, gordian, piped};

/// Runs a query that shows its params, with this data after it.
fn echo(params: &str, data: &str) -> Run {
    let names: Vec<_> = params.split("param ").skip(1).filter_map(|param| param.split_whitespace().next()).collect();
    piped(
        data,
        &["solve", "query", &format!("text={params} from x in 1..1 select {}", names.join(", ")), "-", "--json"],
    )
}

fn values(params: &str, data: &str) -> Vec<Json> {
    echo(params, data).exits(0).solutions().iter().map(|solution| solution["p"].clone()).collect()
}

#[test]
fn a_grid_is_the_same_however_it_is_saved() {
    for data in [
        "1 0 3\n0 5 0\n",
        "1.3\n.5.",
        "103\n050",
        "1,,3\r\n,5,\r\n",
        "1;-;3\n-;5;-",
        "1\t\t3\n\t5\t\n",
        "Monday's puzzle\n2 3\n1 _ 3\n_ 5 _\n",
        "a,b,c\n1,0,3\n0,5,0\n,,\n",
        "[[1, 0, 3],\n [0, 5, 0]]",
        r#"{"p": [[1, 0, 3], [0, 5, 0]]}"#,
    ] {
        assert_eq!(values("param p", data), [json!([[1, 0, 3], [0, 5, 0]])], "{data}");
    }
}

#[test]
fn a_row_or_a_column_is_a_list_unless_the_query_takes_a_table() {
    for data in ["10,20,30", "10\n20\n30\n", "weight\n10\n20\n30", "[10, 20, 30]"] {
        assert_eq!(values("param p", data), [json!([10, 20, 30])], "{data}");
    }
    assert_eq!(values("param p = [[1]]", "12\n34"), [json!([[1, 2], [3, 4]])]);
    assert_eq!(values("param p let corner = p[1, 1]", "12\n34"), [json!([[1, 2], [3, 4]])]);
    assert_eq!(values("param p", "#.#\n..#"), [json!([["#", ".", "#"], [".", ".", "#"]])]);
    assert_eq!(values("param p", ",2,3\n4,5,6\n7,8,9"), [json!([[0, 2, 3], [4, 5, 6], [7, 8, 9]])]);
    assert_eq!(values("param p", "cat\nmouse"), [json!(["cat", "mouse"])]);
}

#[test]
fn several_data_sets_are_several_instances() {
    assert_eq!(values("param p", "1 2\n3 4\n\n5 6\n7 8"), [json!([[1, 2], [3, 4]]), json!([[5, 6], [7, 8]])]);
    for data in ["{\"p\": 4}\n{\"p\": 5}", "[{\"p\": 4}, {\"p\": 5}]", "4\n5", "name,p\nfirst,4\nsecond,5"] {
        assert_eq!(values("param p = 1", data), [4, 5], "{data}");
    }
    let line = format!("{}7", ".".repeat(80));
    let sudokus = values("param p", &format!("{line}\n{}\n", line.replace('.', "0")));
    assert!(sudokus.len() == 2 && sudokus.iter().all(|grid| grid[8] == json!([0, 0, 0, 0, 0, 0, 0, 0, 7])));
}

#[test]
fn headings_name_the_params() {
    let solutions = echo("param weight param value", "item;Weight;value\ntent;5;10\nrope;4;40").exits(0).solutions();
    assert_eq!(solutions, [json!({"weight": [5, 4], "value": [10, 40]})]);
}

#[test]
fn a_field_of_any_family_may_come_from_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let placed = format!("placed=@{}", file(&folder, "placed.csv", "row,column\n1,2\n"));
    assert_eq!(gordian(&["count", "queens", "size=4", &placed]).exits(0).stdout, "1\n");
    let text = format!("text=@{}", file(&folder, "q.txt", "param w = \"\" from x in 1..1 select w"));
    assert_eq!(gordian(&["solve", "query", &text, "w=@@home", "--json"]).solutions(), [json!({"w": "@home"})]);
    gordian(&["solve", "query", &text, "w=@home"]).refuses("`@@`");
    gordian(&["export", "query", &text, "-o", &text[6..]]).exits(2);
}

#[test]
fn a_setting_overrides_the_data() {
    let run =
        piped(r#"{"a": 1, "b": 2}"#, &["solve", "query", "text=param a param b from x in a..b", "-", "a=2", "--json"]);
    assert_eq!(run.exits(0).solutions(), [json!({"x": 2})]);
}

#[test]
fn what_could_be_misread_is_refused() {
    echo("param p", "0 . 1\n2 . 3").refuses("zeros of its own");
    echo("param p", "1 . 3\n. 5\n7 8 9").refuses("standard input:2:1");
    echo("param p", "1,2.5,3").refuses("not a whole number");
    echo("param p", "1,2,3\n4,n/a,6").refuses("`n/a` is not a whole number");
    echo("param p", "item,p\na,1\nb,2\nTotal,3").refuses("row of totals");
    echo("param p param q", "1 2 3").refuses("could be for `p` or `q`");
    echo("param p", " \n").refuses("holds no data");
}
