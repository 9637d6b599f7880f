//! Files of several instances. Counts are from OEIS A000170.

use itertools::Itertools;

use crate::run::{file, gordian, piped};

fn queens(sizes: impl IntoIterator<Item = usize>) -> String {
    sizes.into_iter().map(|size| format!(r#"{{"puzzle":"queens","size":{size}}}"#)).join("\n")
}

#[test]
fn each_instance_has_a_numbered_line_even_if_it_is_refused() {
    let four = queens([3, 0]) + r#"{"puzzle":"kings"}"# + &queens([4]);
    let run = piped(&four, &["count", "-", "--json"]).exits(2);
    let lines = run.lines().iter().map(|line| format!("{} {}", line["instance"], line["status"])).collect_vec();
    assert_eq!(lines, [r#"1 "impossible""#, r#"2 "refused""#, r#"3 "refused""#, r#"4 "solved""#]);
    assert!(run.lines()[1]["error"].as_str().unwrap().contains("size 0"));

    let run = piped(&four, &["count", "-"]).exits(2);
    assert_eq!(run.stdout.lines().map(|line| line.split(':').next().unwrap()).join(" "), "0 refused refused 2");
    assert!(run.stderr.starts_with("error: instance 2: ") && !run.stderr.contains(" of 4"), "{}", run.stderr);
    assert_eq!(piped(queens([4]), &["count", "-", "--json"]).summary().get("instance"), None);
}

#[test]
fn instances_that_run_side_by_side_print_in_order() {
    let counts = ["1", "0", "0", "2", "10", "4", "40", "92", "352", "724", "2680"];
    let order = (0..200).map(|index| index * 7 % counts.len()).collect_vec();
    let run = piped(queens(order.iter().map(|index| index + 1)), &["count", "-", "-p", "5"]).exits(0);
    assert_eq!(run.stdout.lines().collect_vec(), order.iter().map(|&index| counts[index]).collect_vec());
}

#[test]
fn notes_are_in_the_summary_of_their_instance() {
    let two = queens([4]) + r#"{"puzzle":"query","text":"from x in 0..3 maximize x"}"#;
    let lines = piped(two, &["count", "-", "--json"]).exits(0).lines();
    assert_eq!(lines[0].get("notes"), None);
    assert!(lines[1]["notes"][0].as_str().unwrap().starts_with("counting the optima"));
}

#[test]
fn check_matches_each_answer_with_its_instance() {
    let folder = tempfile::tempdir().unwrap();
    let four = file(&folder, "four.json", queens([4, 0, 3, 5]));
    for style in [&[][..], &["--json"]] {
        let solved = gordian(&[&["solve", &four], style].concat()).exits(2);
        let lines = piped(solved.stdout, &["check", &four, "--json"]).exits(2).lines();
        assert_eq!(lines.iter().map(|line| &line["status"]).collect_vec(), ["valid", "refused", "refused", "valid"]);
    }
    gordian(&["check", &four, "--answer", "2 4 1 3"]).refuses("4 instances, but answers to 1");
}

#[test]
fn each_instance_gets_a_file_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let (two, path) = (file(&folder, "two.json", queens([4, 5])), |name| folder.path().join(name));
    gordian(&["solve", &two, "--svg", path("board.svg").to_str().unwrap()]).exits(0);
    gordian(&["export", &two, "-o", path("board.cnf.gz").to_str().unwrap()]).exits(0);
    assert!(path("board-1.svg").exists() && path("board-2.svg").exists());
    assert_eq!(gordian(&["count", path("board-2.cnf.gz").to_str().unwrap()]).stdout, "10\n");
}
