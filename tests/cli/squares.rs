//! The `squares` family.

use serde_json::{Value as Json, json};

use crate::run::{BACKENDS, Run, file, gordian, piped};

/// Runs a command on `squares` with `--json` and these words.
fn squares(command: &str, words: &str) -> Run {
    gordian(&[command, "squares", "--json"].into_iter().chain(words.split(' ')).collect::<Vec<_>>())
}

fn count(words: &str) -> Json {
    squares("count", words).exits(0).summary()["count"].clone()
}

#[test]
fn every_back_end_counts_the_published_276() {
    for backend in BACKENDS {
        assert_eq!(count(&format!("size=3 --backend {backend}")), "276", "{backend}");
    }
}

#[test]
fn counts_reach_past_what_can_be_listed() {
    assert_eq!(count("size=6"), "58339148");
    assert_eq!(count("rows=1 cols=100"), (1u128 << 100).to_string());
}

fn shard_total(instance: &str, total: usize) -> Json {
    let shard = |index| squares("count", &format!("{instance} --shard {index}/{total}")).exits(0).stdout;
    let folder = tempfile::tempdir().unwrap();
    let results = file(&folder, "shards.json", (1..=total).map(shard).collect::<String>());
    gordian(&["merge", &results, "--json"]).exits(0).summary()["count"].clone()
}

#[test]
fn shards_merge_to_the_published_count() {
    assert_eq!(shard_total("size=5", 5), "781712");
}

#[test]
fn the_largest_grids_are_solved_and_pass_the_check() {
    for instance in ["size=13", "size=14", "size=10 colors=3 shape=rectangle", "rows=8 cols=40", "size=25 colors=3"] {
        let solved = squares("solve", instance).exits(0);
        piped(&solved.stdout, &["check", "squares"].into_iter().chain(instance.split(' ')).collect::<Vec<_>>())
            .exits(0);
    }
}

#[test]
fn one_thread_repeats_its_answer() {
    let answer = || squares("solve", "size=14 -p 1 -r 9").exits(0).solutions();
    assert_eq!(answer(), answer());
}

#[test]
fn impossible_rectangles_are_refuted_at_any_size() {
    for instance in ["size=5", "rows=3 cols=7", "size=11 colors=3", "size=1000"] {
        assert_eq!(squares("solve", &format!("{instance} shape=rectangle")).exits(1).summary()["status"], "impossible");
    }
}

#[test]
fn a_large_grid_is_refuted_through_a_part() {
    let mut rows = vec![".".repeat(60); 50];
    // The middle cell is the last corner of a square of X and of a square of O.
    for (row, cells) in (30..).zip(["XX.", "X.O", ".OO"]) {
        rows[row].replace_range(40..43, cells);
    }
    let run = gordian(&["solve", "squares", &format!("given={}", rows.join("/"))]).exits(1);
    assert!(run.stderr.contains("cannot be filled"), "{run:?}");
}

#[test]
fn a_stopped_search_gives_no_verdict() {
    for (command, instance) in
        [("solve", "size=15"), ("count", "size=10"), ("count", "size=500"), ("count", "rows=5 cols=99")]
    {
        let summary = squares(command, &format!("{instance} -t 50ms")).exits(3).summary();
        assert_eq!((&summary["status"], &summary["count"]), (&json!("unknown"), &Json::Null));
    }
}

#[test]
fn small_minima_are_proved_and_large_ones_are_not_claimed() {
    for (instance, fewest) in [("size=12", 0), ("given=XX./XX./...", 1), ("rows=3 cols=7 shape=rectangle", 1)] {
        let summary = squares("solve", &format!("{instance} minimize=true")).exits(0).summary();
        assert_eq!((&summary["status"], &summary["objective"]), (&json!("optimal"), &json!(fewest)), "{instance}");
    }
    assert_eq!(squares("solve", "size=20 minimize=true -t 500ms").exits(0).summary()["status"], "solved");
}

#[test]
fn check_names_and_draws_the_offending_square() {
    let folder = tempfile::tempdir().unwrap();
    let picture = file(&folder, "grid.svg", "");
    let run = gordian(&["check", "squares", "--answer", "XOX/OOX/XXX", "--svg", &picture]).exits(1);
    assert!(run.stdout.contains("rows 1 and 3, columns 1 and 3"), "{run:?}");
    assert_eq!(std::fs::read_to_string(picture).unwrap().matches("<circle").count(), 4);
}

#[test]
fn a_generated_grid_is_unique_and_has_no_spare_given() {
    let instance: Json =
        serde_json::from_str(&gordian(&["generate", "squares", "size=5", "-r", "3"]).exits(0).stdout).unwrap();
    let rows: Vec<_> = instance["given"].as_array().unwrap().iter().map(|row| row.as_str().unwrap()).collect();
    let given = rows.join("/");
    squares("unique", &format!("given={given}")).exits(0);
    for (at, _) in given.match_indices(['X', 'O']) {
        squares("unique", &format!("given={}.{}", &given[..at], &given[at + 1..])).exits(1);
    }
}

#[test]
fn a_grid_reads_the_same_however_it_is_saved() {
    let expected = count("given=X.O/.../O..");
    for text in ["\u{feff}x . o\r\n. . .\r\no . .", "My first grid\n\nX.O  \n...\n\tO..\n\n", "[X,.,O],[.,.,.],[O,.,.]"]
    {
        assert_eq!(piped(text, &["count", "squares", "-", "--json"]).exits(0).summary()["count"], expected, "{text}");
    }
}

#[test]
fn an_empty_cell_is_open() {
    let expected = count("given=X..X/..../..../X..O");
    for mark in [",", "\t", ";"] {
        let run = piped("X,,,X\n,,,\n,,,\nX,,,O\n".replace(',', mark), &["count", "squares", "-", "--json"]);
        assert_eq!(run.exits(0).summary()["count"], expected, "{mark}");
    }
}

#[test]
fn labels_are_never_taken_for_givens() {
    let (grid, count) = ("X...\n.O..\n..X.\n...O\n", |text: String| piped(text, &["count", "squares", "-"]));
    assert_eq!(count(format!("1 2 3 4\n{grid}")).exits(0).stdout, "642\n");
    for text in [format!("a b c d\n{grid}"), format!("{grid}done"), "a X..\nb .O.\nc ...".into()] {
        count(text).refuses("may be labels");
    }
    count("My grid,\n,\nX,\n,O\n".into()).refuses("may be a gap");
    count("X,.,note\n.,O,done\n".into()).refuses("`note` is not a symbol");
}

#[test]
fn bad_input_is_refused_with_what_would_be_right() {
    squares("solve", "size=0").refuses("from 1 to 1000");
    squares("solve", "size=1000000000000").refuses("from 1 to 1000");
    squares("solve", "rows=3").refuses("cols");
    squares("solve", "size=3 colors=27").refuses("from 1 to 26");
    squares("solve", "given=XO/X").refuses("same length");
    squares("solve", "given=XO/XA").refuses("colors=3");
    squares("solve", "size=3 given=XO/OX").refuses("`given` makes it 2");
    squares("solve", "size=1000 shape=rectangle minimize=true").refuses("the limit is");
}
