use serde_json::json;

use crate::run::{BACKENDS, file, gordian, piped};

const THIRTEEN: &str = "instances/mobile/thirteen.json";
const DRAWING: &str = "   |\n+--+--+--+\nA        B\n";

#[test]
fn every_backend_finds_the_published_weights_and_no_others() {
    let weights = json!({"A":3,"B":12,"C":2,"D":10,"E":6,"F":9,"G":8,"H":11,"I":1,"J":4,"K":13,"L":7,"M":5});
    for backend in BACKENDS {
        let run = gordian(&["unique", THIRTEEN, "--backend", backend, "--json"]).exits(0);
        assert_eq!(run.solutions(), [json!({"weights": weights})], "{backend}");
    }
}

#[test]
fn wider_ranges_have_the_known_counts() {
    for (weights, with_repeats, without) in [("1..14", "3", "1"), ("1..20", "29", "1"), ("1..26", "103", "4")] {
        for backend in ["auto", "backtrack"] {
            for (distinct, count) in [("distinct=false", with_repeats), ("distinct=true", without)] {
                let run = gordian(&["count", THIRTEEN, &format!("weights={weights}"), distinct, "--backend", backend]);
                assert_eq!(run.exits(0).stdout.trim(), count);
            }
        }
    }
}

#[test]
fn a_huge_range_is_solved() {
    let run = gordian(&["solve", THIRTEEN, "weights=1..1000000000000", "-t", "20s"]).exits(0);
    piped(run.stdout, &["check", THIRTEEN, "weights=1..1000000000000"]).exits(0);
}

#[test]
fn solve_fills_in_the_users_drawing_and_says_what_it_assumed() {
    let run = piped(DRAWING, &["solve", "mobile", "-", "-s"]).exits(0);
    assert!(run.stdout.starts_with("   |\n+--+--+--+\n2        1\n\nA=2 B=1\n"), "{}", run.stdout);
    assert!(run.stderr.contains("weights 1..2, each once") && run.stderr.contains("A = 2B"), "{}", run.stderr);
}

#[test]
fn a_file_of_several_mobiles_gives_a_result_for_each() {
    let statuses = |text: &str| {
        let lines = piped(text, &["solve", "mobile", "-", "--json"]).exits(1).lines();
        Vec::from_iter(lines.into_iter().filter_map(|line| line.get("status").cloned()))
    };
    let drawings = format!("First\n{DRAWING}\nSecond\n{}", DRAWING.replace('A', "1"));
    for text in [&drawings, "(-1,2)\n(-1,3)\n", "2\n\n2 1 1 2\n\n0 1 2 1\n1 1 1 2\n"] {
        assert_eq!(statuses(text), ["solved", "impossible"], "{text}");
    }
}

#[test]
fn check_names_the_bar_and_tilts_it() {
    let folder = tempfile::tempdir().unwrap();
    let picture = file(&folder, "mobile.svg", "");
    let run = gordian(&["check", THIRTEEN, "--answer", "12 3 2 10 6 9 8 11 1 4 13 7 5", "--svg", &picture]).exits(1);
    assert!(run.stdout.contains("the bar over A, B is too heavy on the left by 45"), "{}", run.stdout);
    assert_eq!(std::fs::read_to_string(picture).unwrap().matches("tilted").count(), 1);
}

#[test]
fn odd_names_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    let picture = file(&folder, "mobile.svg", "");
    let bar = r#"bar=[{"at":-1,"weight":"<b> = \"x\""},{"at":2,"weight":"a&b"}]"#;
    let run = gordian(&["solve", "mobile", bar, "--svg", &picture]).exits(0);
    piped(run.stdout, &["check", "mobile", bar]).exits(0);
    assert!(std::fs::read_to_string(picture).unwrap().contains("&lt;b&gt;"));
}

#[test]
fn a_generated_mobile_is_unique() {
    let made = gordian(&["generate", "mobile", "size=20", "-r", "3"]).exits(0);
    piped(made.stdout, &["unique", "-", "--backend", "varisat"]).exits(0);
    gordian(&["generate", "mobile", "size=0"]).refuses("from 1 to");
}

#[test]
fn bad_fields_are_refused() {
    gordian(&["solve", "mobile", r#"bar=[{"at":1,"bar":[]}]"#]).refuses("nothing on it");
    gordian(&["solve", THIRTEEN, "weights=1-13"]).refuses("write a range");
    gordian(&["solve", THIRTEEN, "weights=[1,2,2]"]).refuses("listed twice");
    gordian(&["solve", THIRTEEN, "total=90"]).exits(1);
}

#[test]
fn a_hundred_thousand_nested_bars_are_refused_in_every_form() {
    let times = |text: &str| text.repeat(100_000);
    for text in [
        format!("{}(-1,1){}", times("(-1,1"), times(")")),
        format!("1\n\n{}1 1 1 1\n", times("0 1 1 1\n")),
        format!("{}  |\n+-+-+\nA   B\n", times("  |\n+-+-+\nA   |\n  +-+-+\n  |   B\n")),
        format!(r#"{{"bar":{}[]{}}}"#, times(r#"[{"at":1,"bar":"#), times("}]")),
    ] {
        piped(text, &["solve", "mobile", "-"]).refuses("nested deeper than the limit");
    }
}
