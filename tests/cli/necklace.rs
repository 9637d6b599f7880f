//! `necklace`, `necklace-words` and `beads`.

use num_bigint::BigUint;
use num_integer::Integer;
use serde_json::json;

use crate::run::{file, gordian, piped};

const INSTANCES: [&str; 4] = ["nicole", "caesar", "pesto", "bracelets"];

#[test]
fn every_back_end_agrees_on_the_instances() {
    for name in INSTANCES {
        gordian(&["crosscheck", &format!("instances/necklace/{name}.json")]).exits(0);
    }
    gordian(&["crosscheck", "beads", "length=4", "colors=3", "--up-to-symmetry"]).exits(0);
}

#[test]
fn check_reads_what_solve_prints() {
    for path in INSTANCES.map(|name| format!("instances/necklace/{name}.json")) {
        for options in [&[][..], &["-a"], &["-a", "--json"]] {
            piped(gordian(&[&["solve", &path], options].concat()).exits(0).stdout, &["check", &path]).exits(0);
        }
    }
    gordian(&["check", "beads", "--answer", "aab"]).exits(0);
    gordian(&["check", "beads", "--answer", "aba"]).exits(1);
}

#[test]
fn strings_are_taken_as_typed() {
    let solve = |a: &str, b: &str| gordian(&["solve", "necklace", a, b, "-a", "--json"]).exits(0).solutions();
    assert_eq!(solve("a=0012", "b=1200"), [json!({"shift": 2})]);
    assert_eq!(solve("a=", "b="), [json!({"shift": 0})]);
    assert_eq!(solve("a=e\u{301}", "b=\u{e9}"), [json!({"shift": 0})]);
}

#[test]
fn a_word_list_may_be_saved_by_windows() {
    let folder = tempfile::tempdir().unwrap();
    let text = "\u{feff}\u{e9}t \r\n\r\nspot\r\n\tt\u{e9}";
    let path = file(&folder, "words.txt", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let run = gordian(&["solve", "necklace-words", &path, "--json"]).exits(0);
    assert_eq!(run.solutions(), [json!({"words": ["\u{e9}t", "t\u{e9}"]})]);
}

#[test]
fn a_thousand_beads_are_counted_exactly() {
    let fixed: BigUint = (0..1000_u32).map(|turn| BigUint::from(3_u8).pow(turn.gcd(&1000))).sum();
    assert_eq!(
        gordian(&["count", "beads", "length=1000", "colors=3"]).exits(0).stdout,
        format!("{}\n", fixed / 1000_u32)
    );
}

#[test]
fn markup_in_a_string_stays_text_in_the_picture() {
    let folder = tempfile::tempdir().unwrap();
    let path = file(&folder, "rings.svg", "");
    gordian(&["solve", "necklace-words", r#"words=["<b>&", "&<b>"]"#, "--svg", &path]).exits(0);
    let picture = std::fs::read_to_string(path).unwrap();
    assert!(picture.contains("&lt;b&gt;&amp;") && !picture.contains("<b>"), "{picture}");
}
