//! `export`, `decode` and `--proof`.

use std::fs;

use serde_json::json;

use crate::run::{file, gordian, piped};

/// Four queens as `export` writes them by default: row r's column c is variable 4(r-1) + c.
const FOUR_QUEENS: &str = "2 8 9 15 0";

fn exported(args: &[&str]) -> String {
    gordian(&[&["export"], args].concat()).exits(0).stdout
}

fn clauses(dimacs: &str) -> Vec<Vec<i64>> {
    let lines = dimacs.lines().filter(|line| !line.starts_with(['c', 'p']));
    lines
        .map(|line| line.split(' ').map(|word| word.parse().unwrap()).take_while(|&literal| literal != 0).collect())
        .collect()
}

#[test]
fn the_header_counts_what_the_body_holds() {
    for encoding in ["default", "int=log", "int=order", "amo=product", "amo=commander"] {
        let dimacs = exported(&["queens", "size=9", "--encoding", encoding]);
        let body = clauses(&dimacs);
        let variables = body.iter().flatten().map(|literal| literal.abs()).max().unwrap();
        assert!(dimacs.contains(&format!("\np cnf {variables} {}\n", body.len())), "{encoding}");
    }
}

#[test]
fn the_bytes_depend_on_neither_the_run_nor_the_destination() {
    let folder = tempfile::tempdir().unwrap();
    for format in ["dimacs", "wcnf", "lp"] {
        let (path, args) = (file(&folder, format, "old"), ["instances/query/knapsack.query", "--format", format]);
        assert_eq!(exported(&[&args[..], &["-o", &path, "-p", "1"]].concat()), "");
        assert_eq!(fs::read_to_string(path).unwrap(), exported(&args));
    }
}

#[test]
fn a_refused_or_stopped_export_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = file(&folder, "out.cnf", "old");
    gordian(&["export", "queens", "size=100000", "-o", &path]).refuses("limit");
    gordian(&["export", "queens", "size=900", "--encoding", "amo=pairwise", "-o", &path])
        .refuses("300 million clauses");
    gordian(&["export", "queens", "size=400", "--encoding", "amo=pairwise", "-t", "50ms", "-o", &path]).exits(3);
    assert_eq!(fs::read_to_string(path).unwrap(), "old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn options_that_make_no_sense_are_refused() {
    gordian(&["export", "queens", "size=4", "--bound", "3"]).refuses("has none");
    gordian(&["export", "queens", "size=4", "--format", "lp", "--encoding", "int=log"]).refuses("has none");
    gordian(&["export", "queens", "size=4", "-o", "no/such/folder/out.cnf"]).refuses("cannot write");
    gordian(&["export", "query", "text=from x in 0..10000000000000000", "--format", "lp"]).refuses("2^53");
    gordian(&["solve", "queens", "size=3", "--break-symmetry"]).refuses("--proof");
    gordian(&["solve", "queens", "size=3", "--proof", "unused", "--backend", "ilp"]).refuses("SAT back end");
}

#[test]
fn each_instance_of_a_file_gets_its_own_export() {
    let folder = tempfile::tempdir().unwrap();
    let instances = file(&folder, "two.json", r#"[{"puzzle":"queens","size":4},{"puzzle":"queens","size":5}]"#);
    gordian(&["export", &instances]).refuses("-o");
    exported(&[&instances, "-o", folder.path().join("board.cnf").to_str().unwrap()]);
    assert_eq!(fs::read_to_string(folder.path().join("board-2.cnf")).unwrap(), exported(&["queens", "size=5"]));
}

#[test]
fn decode_reads_competition_output_and_minisat_results_however_they_were_saved() {
    let (folder, dimacs) = (tempfile::tempdir().unwrap(), exported(&["queens", "size=4"]));
    let on_windows = |text: &str| -> Vec<u8> {
        format!("\u{feff}{}", text.replace('\n', " \r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    for path in [file(&folder, "plain.cnf", &dimacs), file(&folder, "windows.cnf", on_windows(&dimacs))] {
        for reply in [format!("c hello\ns SATISFIABLE\nv {FOUR_QUEENS}\n"), format!("SAT\n{FOUR_QUEENS}")] {
            for bytes in [on_windows(&reply), reply.into_bytes()] {
                assert_eq!(
                    piped(bytes, &["decode", &path, "--json"]).exits(0).solutions(),
                    [json!({"queens": [2, 4, 1, 3]})]
                );
            }
        }
    }
}

#[test]
fn decode_believes_nothing_that_it_cannot_check() {
    let (folder, dimacs) = (tempfile::tempdir().unwrap(), exported(&["queens", "size=4"]));
    let path = file(&folder, "queens.cnf", &dimacs);
    let decode = |reply: &str| piped(reply, &["decode", &path, "--json"]);
    assert!(decode("SAT\n1 6 11 16 0").exits(4).stderr.contains("failed the checker"));
    assert!(decode("SAT\n1 2 8 9 15 0").exits(4).stderr.contains("`q1` no single value"));
    assert_eq!(decode("s UNSATISFIABLE").exits(1).summary()["verified"], false);
    assert_eq!(decode("s UNKNOWN").exits(3).summary()["status"], "unknown");
    decode("").refuses("said nothing");
    decode("SAT\n99 0").refuses("variable 99");
    piped("UNSAT", &["decode", &file(&folder, "foreign.cnf", "p cnf 1 1\n1 0\n")]).refuses("gordian export");
    let edited = file(&folder, "edited.cnf", dimacs.replace("direct 1..4", "direct 1..4000000000"));
    piped("UNSAT", &["decode", &edited]).refuses("not as `export` wrote it");
}

#[test]
fn decode_holds_an_answer_to_the_exported_bound() {
    let folder = tempfile::tempdir().unwrap();
    let path = file(&folder, "flag.cnf", exported(&["query", "text=from x in 0..1 maximize x", "--bound", "1"]));
    assert_eq!(piped("SAT\n1 0", &["decode", &path, "--json"]).exits(0).summary()["objective"], 1);
    assert!(piped("SAT\n-1 0", &["decode", &path]).exits(4).stderr.contains("misses the bound"));
}

#[test]
fn a_proof_is_written_only_when_something_is_refuted() {
    let folder = tempfile::tempdir().unwrap();
    let path = file(&folder, "proof.drat", "old");
    let prove = |args: &[&str]| gordian(&[&["solve", "--proof", &path], args].concat());
    assert!(prove(&["queens", "size=4"]).exits(0).stderr.contains("no proof was written"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    for backend in ["auto", "varisat"] {
        let plain = prove(&["squares", "size=5", "shape=rectangle", "--backend", backend]).exits(1);
        assert!(!plain.stdout.contains("symmetry"));
        assert!(fs::read_to_string(&path).unwrap().lines().any(|line| line == "0"), "the empty clause");
    }
    let broken = prove(&["squares", "size=5", "shape=rectangle", "--break-symmetry"]).exits(1);
    assert!(broken.stdout.contains("includes symmetry breaking"));
}
