//! DIMACS files.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::run::{BACKENDS, file, gordian, piped};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn files_that_trip_other_solvers_come_out_right_on_every_back_end() {
    let cases = [
        ("p cnf 2 1\n1 -2 0\n%\n0\n", 3, 2),
        ("p cnf 3 2\n1\nc note\n-3 0 2 0\n", 3, 3),
        ("p cnf 1 2\n-1 0\n0\n", 0, 1),
        ("p cnf 1 1\n1 0\n-1 0\n", 0, 1),
        ("p cnf 5 1\n-2 0\n", 16, 5),
    ];
    for backend in BACKENDS {
        for (text, count, variables) in cases {
            let run =
                piped(text, &["solve", "cnf", "-", "-a", "--json", "--backend", backend]).exits((count == 0).into());
            let solutions = run.solutions();
            assert_eq!(solutions.len(), count, "{text} on {backend}");
            assert!(solutions.iter().all(|solution| solution["literals"].as_array().unwrap().len() == variables));
            assert_eq!(run.stderr.contains("header"), text.starts_with("p cnf 1 1"), "{}", run.stderr);
        }
        let unused = piped("p cnf 70 0", &["count", "cnf", "-", "--backend", backend, "-t", "60s"]);
        assert_eq!(unused.exits(0).stdout, format!("{}\n", 1_u128 << 70), "{backend}");
    }
}

#[test]
fn a_file_that_lacks_clauses_is_read_only_on_request() {
    let text = "p cnf 2 3\n1 2 0\n-1 0\n";
    piped(text, &["count", "cnf", "-"]).refuses("cut short");
    assert_eq!(piped(text, &["count", "cnf", "-", "strict=false"]).exits(0).stdout, "1\n");
}

#[test]
fn a_weighted_file_is_solved_but_not_given_a_plain_count() {
    for line in ["c p weight 1 0.5 0", "w 1 0.5", "c MUST MULTIPLY BY 8"] {
        let text = format!("p cnf 2 1\n{line}\n1 2 0\n");
        for backend in ["auto", "backtrack"] {
            piped(&text, &["count", "cnf", "-", "--backend", backend]).refuses("weights=false");
        }
        assert_eq!(piped(&text, &["count", "cnf", "-", "weights=false"]).exits(0).stdout, "3\n");
        piped(&text, &["solve", "cnf", "-"]).exits(0);
    }
}

#[test]
fn competition_output_has_its_own_exit_codes() {
    let solved = piped("p cnf 2 2\n1 0\n-2 0\n", &["solve", "cnf", "-", "--competition"]).exits(10);
    assert_eq!(solved.stdout, "s SATISFIABLE\nv 1 -2 0\n");
    assert_eq!(gordian(&["solve", "instances/cnf/pigeons.cnf", "--competition"]).exits(20).stdout, "s UNSATISFIABLE\n");
    let projected = piped("c p show 1 0\np cnf 2 2\n1 0\n-2 0\n", &["solve", "cnf", "-", "--competition"]);
    assert_eq!(projected.exits(10).stdout, solved.stdout);
    gordian(&["solve", "beads", "length=3", "--competition"]).refuses("cnf");
}

#[test]
fn check_reads_what_solve_prints() {
    let path = "instances/cnf/majority.cnf";
    for options in [&[][..], &["-a"], &["--json"], &["--competition"]] {
        piped(gordian(&[&["solve", path], options].concat()).stdout, &["check", path]).exits(0);
    }
    gordian(&["check", path, "--answer", "-1 -2 3"]).exits(1);
}

#[test]
fn a_packed_file_is_read_unless_it_is_cut_short() {
    let folder = tempfile::tempdir().unwrap();
    let packed = gzip(b"p cnf 3 2\r\n1 -2 0\r\n2 3 0");
    assert_eq!(gordian(&["count", &file(&folder, "a.CNF.gz", &packed)]).exits(0).stdout, "4\n");
    gordian(&["count", &file(&folder, "b.cnf.gz", &packed[..packed.len() - 9])]).refuses("cannot read");
}

#[test]
fn a_file_that_unpacks_past_the_limit_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    gordian(&["solve", &file(&folder, "a.cnf.gz", gzip(&[b' '; 1 << 20]).repeat(5000))]).refuses("limit");
}

#[test]
fn shards_of_a_count_merge() {
    let (folder, text) = (tempfile::tempdir().unwrap(), "text=p cnf 9 3  1 2 0  -2 3 4 0  5 -6 0");
    let shard = |shard: &str| {
        file(&folder, &shard[..1], gordian(&["count", "cnf", text, "--json", "--shard", shard]).exits(0).stdout)
    };
    let merged = gordian(&["merge", &shard("1/3"), &shard("2/3"), &shard("3/3"), "--json"]).exits(0);
    // The first two clauses leave 10 of 16 ways and the third 3 of 4. Three variables are free.
    assert_eq!(merged.summary()["count"], "240");
}

#[test]
fn a_format_that_no_family_reads_is_named() {
    let folder = tempfile::tempdir().unwrap();
    gordian(&["solve", &file(&folder, "graph.txt", "c a path\np edge 3 2\ne 1 2\ne 2 3\n")]).refuses("`p edge` format");
    gordian(&["solve", &file(&folder, "model.mzn", "var 1..3: x;")]).refuses("not read");
}

#[test]
fn an_export_of_the_first_release_keeps_its_meaning() {
    let export = r#"c gordian 0.1.0
c instance {"puzzle":"cnf","text":"p cnf 2 2\nc ind 1 0\n1 2 0"}
c variables 2
c answer x1 in 0..1 as log 1..1
c answer x2 in 0..1 as log 2..2
"#;
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(
        piped("SAT\n-1 2 0", &["decode", &file(&folder, "old.cnf", export)]).exits(0).stdout,
        "-1 2 0\nsolved\n"
    );
}
