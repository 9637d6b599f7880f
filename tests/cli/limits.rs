//! Time limits, signals and memory, in phases that look at no control.

use std::process::Stdio;

use crate::run::{command, piped};

#[test]
fn the_time_limit_covers_input_that_never_ends() {
    for args in [&["count", "-"][..], &["check", "queens"], &["merge", "-"], &["export", "-"]] {
        let mut child = command(&[args, &["-t", "50ms"]].concat()).spawn().unwrap();
        let _open = child.stdin.take();
        assert_eq!(child.wait().unwrap().code(), Some(3), "{args:?}");
    }
}

#[test]
fn an_instance_that_is_left_behind_does_not_hold_up_the_next() {
    let two = r#"{"puzzle":"hanging","rule":"10 of 20"} {"puzzle":"queens","size":1}"#;
    let run = piped(two, &["solve", "-", "-t", "400ms", "--json"]);
    let summaries: Vec<_> = run.lines().into_iter().filter(|line| line["status"].is_string()).collect();
    assert_eq!((summaries.len(), &summaries[1]["instance"]), (2, &2.into()));
}

#[test]
fn a_verdict_outlives_a_closed_pipe() {
    for (args, code) in [(["check", "queens", "--answer=1 2 3 4"], 1), (["solve", "queens", "size=3"], 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(command(&args).stdin(Stdio::null()).stdout(writer).status().unwrap().code(), Some(code));
    }
}

#[cfg(target_os = "linux")]
mod memory {
    use crate::run::{BACKENDS, shell};

    #[test]
    fn running_short_is_unknown_and_never_an_abort() {
        for backend in BACKENDS.iter().filter(|&&backend| backend != "ilp") {
            let solve = format!("gordian unique cnf text='p cnf 20000000 1 1 2 0' --json --backend {backend}");
            let summary = shell(".", &format!("ulimit -v 300000; {solve}")).exits(3).summary();
            assert!(summary["notes"].to_string().contains("memory ran short"), "{summary}");
        }
    }

    #[test]
    fn threads_are_held_to_what_the_address_space_has_room_for() {
        let run = shell(".", "ulimit -v 4000000; gordian count queens size=8 -p 1024 --backend backtrack").exits(0);
        assert!(run.stdout == "92\n" && run.stderr.contains("room for only"), "{run:?}");
    }
}
