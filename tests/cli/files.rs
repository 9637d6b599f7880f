//! Output files: checked first, never over an input, and whole or not at all.

#![cfg(unix)]

use std::fs;

use itertools::Itertools;
use tempfile::TempDir;

use crate::run::{BACKENDS, file, shell};

const INSTANCE: &str = r#"{"puzzle": "queens", "size": 4}"#;

/// A folder with an instance and an earlier output.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    file(&folder, "in.json", INSTANCE);
    file(&folder, "old", "precious");
    folder
}

#[track_caller]
fn assert_untouched(folder: &TempDir) {
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!((&*read("in.json"), &*read("old")), (INSTANCE, "precious"));
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    assert_eq!(names.filter(|name| name.contains("gordian")).collect_vec(), [""; 0]);
}

#[test]
fn no_output_replaces_an_input_even_through_a_link() {
    let folder = folder();
    shell(&folder, "ln -s in.json soft; ln in.json hard").exits(0);
    let commands = [
        "export in.json -o",
        "export - <in.json -o",
        "solve in.json --svg",
        "solve in.json --proof",
        "unique in.json --svg",
        "check in.json --answer 2413 --svg",
        "bench in.json --csv",
        "bench . --svg",
    ];
    for (command, output) in commands.into_iter().cartesian_product(["./in.json", "soft", "hard"]) {
        shell(&folder, &format!("gordian {command} {output}")).refuses("is an input");
    }
    let export = "gordian export in.json -o in.cnf; echo s UNSATISFIABLE | gordian decode in.cnf --svg in.cnf";
    shell(&folder, export).refuses("is an input");
    shell(&folder, "gordian solve in.json --shard 1/1 --json >1; gordian merge 1 --svg 1").refuses("is an input");
    shell(&folder, "gordian bench in.json --csv new --svg ./new").refuses("the same file");
    assert_untouched(&folder);
}

#[test]
fn a_path_that_cannot_be_written_is_refused_before_an_endless_search() {
    let folder = folder();
    for (option, path) in ["--svg", "--proof"].into_iter().cartesian_product(["missing/new", ".", "old/new", "new/"]) {
        let run = shell(&folder, &format!("gordian solve squares size=40 minimize=true -t none {option} {path}"));
        assert_eq!(run.stdout, "");
        run.refuses("cannot write");
    }
}

#[test]
fn a_failure_leaves_the_old_file() {
    let folder = folder();
    shell(&folder, "gordian bench queens sise=3 --csv old").exits(2);
    shell(&folder, "gordian bench queens sise=3 --svg old").exits(2);
    shell(&folder, "gordian solve queens size=3 --svg old").exits(1);
    shell(&folder, "ulimit -f 4; gordian export queens size=30 -o old").refuses("cannot write old");
    shell(&folder, "ulimit -f 4; gordian solve queens size=200 --svg old").refuses("cannot write old");
    for backend in BACKENDS.iter().filter(|backend| matches!(**backend, "cadical" | "varisat")) {
        let refute = format!("gordian solve squares size=5 shape=rectangle --backend {backend} --proof");
        shell(&folder, &format!("ulimit -f 4; {refute} old")).refuses("cannot write old");
        if cfg!(target_os = "linux") {
            shell(&folder, &format!("{refute} /dev/full")).refuses("cannot write /dev/full");
        }
        let packed = shell(&folder, &format!("{refute} p; {refute} p.gz; gzip -dc p.gz | cmp - p && tail -n 1 p"));
        assert!(packed.exits(0).stdout.ends_with("\n0\n"));
    }
    assert_untouched(&folder);
}

#[test]
fn a_signal_leaves_no_draft_and_no_solver() {
    let folder = folder();
    for (signal, code) in [("TERM", 143), ("HUP", 129), ("INT", 130)] {
        let stop = |sign| format!("until {sign}; do sleep 0.02; done; kill -{signal} $!; wait $!");
        let has_draft = stop("find . -name '.gordian*' -size +0 | grep -q .");
        shell(&folder, &format!("gordian export queens size=400 --encoding amo=pairwise -o old & {has_draft}"))
            .exits(code);
        let solver = r#"TMPDIR=. gordian solve in.json --solver 'sh -c "echo $$ >pid; exec sleep 600"'"#;
        shell(&folder, &format!("rm -f pid; {solver} & {}", stop("test -s pid"))).exits(code);
        shell(&folder, "kill -0 $(cat pid)").exits(1);
        assert_untouched(&folder);
    }
}

#[test]
fn a_link_is_followed_and_standard_output_is_not_replaced() {
    let script = "ln -s new link; gordian export in.json -o link; gordian export in.json -o /dev/stdout >>old";
    let folder = folder();
    shell(&folder, &format!("{script}; test -L link && (printf precious; cat new) | cmp - old")).exits(0);
}
