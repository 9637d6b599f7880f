//! Naming an instance, and the files that people save.

use crate::run::{file, gordian, piped};

const SIX: &str = "{\n  \"puzzle\": \"queens\",\n  \"size\": 6\n}\n";

#[test]
fn a_setting_overrides_the_file() {
    assert_eq!(piped(SIX, &["count", "-", "size=5"]).exits(0).stdout, "10\n");
}

#[test]
fn windows_encodings_give_the_same_result() {
    let marked = format!("\u{feff}{}", SIX.replace('\n', "\r\n"));
    let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [marked.into_bytes(), little, big] {
        assert_eq!(piped(bytes, &["count", "-"]).exits(0).stdout, "4\n");
    }
}

#[test]
fn errors_point_at_the_place() {
    piped(SIX.replace("6", "6,"), &["solve", "-"]).refuses("standard input:4:1");
    piped(SIX.replace("6", "\"six\""), &["solve", "-"]).refuses("standard input:3:11");
    piped(SIX.replace("size", "sise"), &["solve", "-"]).refuses("did you mean `size`?");
    piped(SIX.replace("6", "6, \"size\": 7"), &["solve", "-"]).refuses("`size` is given twice");
    piped(SIX.replace("queens", "qeens"), &["solve", "-"]).refuses("did you mean `queens`?");
    piped(SIX, &["solve", "squares", "-"]).refuses("this is a queens instance");
    piped(b"{\"puzzle\": \"caf\xe9\"}", &["solve", "-"]).refuses("not UTF-8");
    piped("[".repeat(100_000) + "{", &["solve", "-"]).refuses("JSON");
    gordian(&["solve", "quens", "size=8"]).refuses("did you mean `queens`?");
    gordian(&["solve", "queens", "size=1000000000000"]).refuses("size");
    gordian(&["solve", "missing.json"]).refuses("cannot read missing.json");
}

#[test]
fn keywords_may_be_in_any_case() {
    gordian(&["solve", "squares", "size=5", "shape=Rectangle"]).exits(1);
    assert!(gordian(&["solve", "hanging", "rule=A or B", "construction=CNF"]).exits(0).stdout.starts_with("ABab"));
}

#[test]
fn check_reads_answers_as_people_type_and_copy_them() {
    for answer in ["2413", "(1,2), (3,1), (2,4), (4,3)", "[[1,2],[2,4],[3,1],[4,3]]", "note: copied\n2 4 1 3\nsolved"] {
        gordian(&["check", "queens", "--answer", answer]).exits(0);
    }
    gordian(&["check", "queens", "--answer", "(0,1) (1,3) (2,0) (3,2)"]).refuses("counting from 1");
    gordian(&["check", "necklace-words", r#"words=["abc","bca","cab"]"#, "--answer", "abc bca cab"]).exits(0);
}

#[test]
fn a_title_is_no_row_and_two_grids_are_not_one() {
    let (grid, count) = ("X..\n.O.\n...\n", |text: String| piped(text, &["count", "squares", "-"]));
    assert_eq!(count(format!("Box\n{grid}")).exits(0).stdout, count(grid.into()).stdout);
    count(format!("{grid}\n{grid}")).refuses("second grid");
}

#[test]
fn a_shard_is_of_one_instance() {
    piped(SIX.repeat(2), &["count", "-", "--shard", "1/2"]).refuses("holds 2");
}

#[test]
fn settings_may_come_first_and_a_list_needs_no_brackets() {
    assert_eq!(gordian(&["count", "content=3,2", "beads"]).exits(0).stdout, "2\n");
}

#[test]
fn an_output_file_is_what_its_name_says() {
    let folder = tempfile::tempdir().unwrap();
    let export = |name| {
        let path = file(&folder, name, "");
        (gordian(&["export", "queens", "size=6", "-o", &path]), path)
    };
    for (name, magic) in [("six.cnf.gz", &b"\x1f\x8b"[..]), ("six.cnf.xz", b"\xfd7zXZ"), ("six.cnf.bz2", b"BZh")] {
        let path = export(name).1;
        assert!(std::fs::read(&path).unwrap().starts_with(magic), "{name}");
        assert_eq!(gordian(&["count", &path]).exits(0).stdout, "4\n");
    }
    let as_lp = gordian(&["export", "queens", "size=6", "--format", "lp"]).stdout;
    assert_eq!(std::fs::read_to_string(export("six.lp").1).unwrap(), as_lp);
}
