//! What every command promises, whatever the family. Counts are from OEIS A000170, A002562 and A018803.

use std::io::{BufRead, BufReader};

use itertools::Itertools;

use crate::run::{BACKENDS, command, gordian, piped};

#[test]
fn every_back_end_counts_six_queens_and_is_really_used() {
    for &backend in BACKENDS {
        let summary = gordian(&["count", "queens", "size=6", "--backend", backend, "--json"]).exits(0).summary();
        assert_eq!(summary["count"], "4", "{backend}");
        assert!(backend == "auto" || summary["backend"] == backend);
        assert_eq!(gordian(&["count", "queens", "size=6", "--up-to-symmetry", "--backend", backend]).stdout, "1\n");
    }
}

#[test]
fn a_count_of_zero_succeeds_where_solve_says_no() {
    let summary = gordian(&["count", "queens", "size=3", "--json"]).exits(0).summary();
    assert_eq!((&summary["status"], &summary["count"]), (&"impossible".into(), &"0".into()));
    assert_eq!(gordian(&["solve", "queens", "size=3"]).exits(1).stdout, "impossible\n");
    gordian(&["solve", "queens", "size=3", "-a"]).exits(1);
    gordian(&["unique", "queens", "size=3"]).exits(1);
}

#[test]
fn a_list_has_a_count_only_when_it_is_whole() {
    let all = gordian(&["solve", "squares", "size=3", "-a", "--json"]).exits(0);
    assert_eq!((all.solutions().iter().unique().count(), &all.summary()["count"]), (276, &"276".into()));
    let some = gordian(&["solve", "squares", "size=4", "-n", "5", "--json"]).exits(0);
    assert_eq!((some.solutions().len(), some.summary().get("count")), (5, None));
    let too_many = gordian(&["solve", "queens", "size=7", "-n", "50", "--json"]).exits(0);
    assert_eq!((too_many.solutions().iter().unique().count(), &too_many.summary()["count"]), (40, &"40".into()));
}

#[test]
fn unique_shows_two_solutions_and_where_they_differ() {
    let run = gordian(&["unique", "queens", "size=4", "--json"]).exits(1);
    assert_eq!((run.solutions().iter().unique().count(), &run.summary()["status"]), (2, &"multiple".into()));
    assert_eq!(run.summary()["differ"].as_array().unwrap().len(), 4);
    assert_eq!(
        gordian(&["unique", "queens", "size=4", "placed=[[1,2]]", "--json"]).exits(0).summary()["status"],
        "unique"
    );
}

#[test]
fn check_reads_whatever_solve_prints_for_each_familys_example() {
    let list = gordian(&["list", "--json"]).exits(0).summary();
    for family in list["families"].as_array().unwrap() {
        let words = shlex::split(family["example"].as_str().unwrap()).unwrap();
        let instance = words[2..].iter().map(String::as_str).collect_vec();
        for options in [&[][..], &["--json"], &["-n", "3"], &["-n", "3", "--json"]] {
            let solved = gordian(&[&["solve"], &instance[..], options].concat()).exits(0);
            let checked = piped(&solved.stdout, &[&["check"], &instance[..]].concat());
            assert_eq!(
                checked.code, 0,
                "{instance:?} {options:?}\n{}{}{}",
                solved.stdout, checked.stdout, checked.stderr
            );
        }
    }
}

#[test]
fn a_time_limit_gives_no_verdict_and_no_count() {
    for &backend in BACKENDS {
        let summary =
            gordian(&["count", "queens", "size=24", "-t", "100ms", "--backend", backend, "--json"]).exits(3).summary();
        assert_eq!((&summary["status"], summary.get("count")), (&"unknown".into(), None), "{backend}");
        assert!(summary["at_least"].is_string());
    }
}

#[test]
fn a_closed_pipe_ends_the_search_in_silence() {
    let mut child = command(&["solve", "queens", "size=24", "-a"]).spawn().unwrap();
    assert!(BufReader::new(child.stdout.take().unwrap()).lines().next().is_some());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_what_is_known_and_exits_130() {
    let mut child =
        command(&["solve", "squares", "size=30", "minimize=true", "-t", "none", "-a", "--json"]).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.next().unwrap().unwrap().contains("solution"));
    assert!(
        std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    assert!(lines.last().unwrap().unwrap().starts_with(r#"{"status":"solved","objective":"#));
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn one_thread_repeats_its_output() {
    for instance in [["squares", "size=11"], ["queens", "size=40"]] {
        let run = || gordian(&[&["solve", "-p", "1", "-r", "7"], &instance[..]].concat()).exits(0).stdout;
        assert_eq!(run(), run());
    }
}

#[test]
fn options_that_cannot_be_obeyed_are_refused() {
    gordian(&["solve", "queens", "size=8", "-t", "10"]).refuses("unit");
    gordian(&["solve", "queens", "size=8", "--backend", "ilp", "--encoding", "amo=binary"]).refuses("SAT back end");
    gordian(&["solve", "queens", "size=8", "--competition"]).refuses("cnf");
    gordian(&["count", "queens", "size=8", "--shard", "5/4"]).refuses("I/N");
}
